//! Where payloads are: in their entries, or if large in boxes, which stay put while entries move.

use alloc::boxed::Box;
use alloc::vec::Vec;

use soonest_core::backend::{Entry, prefetch};

use crate::radix::{self, Radix};
use crate::sort::Kernel;
use crate::tuning::{INLINE_MAX, PREFETCH_AHEAD};

/// Full in an entry, and empty as a spare.
type Carton<T> = Box<Option<T>>;

const FULL: &str = "an entry's box is full";

/// The size of `T` decides at compile time which of the two queues is used. The other stays empty.
pub(crate) struct Store<T> {
    inline: Radix<T>,
    boxed: Radix<Carton<T>>,
    spares: Vec<Carton<T>>,
}

impl<T> Store<T> {
    const IS_BOXED: bool = size_of::<T>() > INLINE_MAX;

    pub(crate) const fn new(kernel: Kernel) -> Self {
        Self { inline: Radix::new(kernel), boxed: Radix::new(kernel), spares: Vec::new() }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        if Self::IS_BOXED { self.boxed.len() } else { self.inline.len() }
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<Entry<&T>> {
        if Self::IS_BOXED {
            self.boxed.front().first().map(unbox)
        } else {
            self.inline.front().first().map(Entry::as_ref)
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        if !Self::IS_BOXED {
            return self.inline.push(entry);
        }
        let mut carton = self.spares.pop().unwrap_or_default();
        self.boxed.push(entry.map(|payload| {
            *carton = Some(payload);
            carton
        }));
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        if !Self::IS_BOXED {
            return self.inline.pop();
        }
        let refills = self.boxed.front().len() == 1;
        let first = self.boxed.pop()?;
        let front = self.boxed.front();
        if refills {
            front.iter().take(PREFETCH_AHEAD).for_each(prefetch_payload);
        }
        front.get(PREFETCH_AHEAD).into_iter().for_each(prefetch_payload);
        Some(first.map(|mut carton| {
            let payload = carton.take().expect(FULL);
            self.spares.push(carton);
            payload
        }))
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        if Self::IS_BOXED {
            Some(
                self.boxed
                    .first_mut()?
                    .as_mut()
                    .map(|carton| carton.as_mut().as_mut().expect(FULL)),
            )
        } else {
            self.inline.first_mut().map(Entry::as_mut)
        }
    }

    #[inline]
    pub(crate) fn front(&self) -> impl Iterator<Item = Entry<&T>> {
        self.inline.front().iter().map(Entry::as_ref).chain(self.boxed.front().iter().map(unbox))
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        Entries { inline: self.inline.iter(), boxed: self.boxed.iter() }
    }

    /// Entries of equal rank come in order.
    pub(crate) fn oldest_first(&self) -> impl Iterator<Item = Entry<&T>> {
        self.inline.oldest_first().map(Entry::as_ref).chain(self.boxed.oldest_first().map(unbox))
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        if Self::IS_BOXED {
            self.boxed.reserve(additional);
            self.spares.resize_with(additional.max(self.spares.len()), Box::default);
        } else {
            self.inline.reserve(additional);
        }
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        if Self::IS_BOXED {
            self.boxed.retain(|entry| keep(unbox(entry)));
        } else {
            self.inline.retain(|entry| keep(entry.as_ref()));
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.spares = Vec::new();
        if Self::IS_BOXED { self.boxed.shrink_to_fit() } else { self.inline.shrink_to_fit() }
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.inline.allocated_bytes()
            + self.boxed.allocated_bytes()
            + (self.boxed.len() + self.spares.len()) * size_of::<Option<T>>()
            + self.spares.capacity() * size_of::<Carton<T>>()
    }

    pub(crate) fn check_invariants(&self) {
        if Self::IS_BOXED { self.boxed.check_invariants() } else { self.inline.check_invariants() }
    }
}

#[inline]
fn unbox<T>(entry: &Entry<Carton<T>>) -> Entry<&T> {
    entry.as_ref().map(|carton| carton.as_ref().as_ref().expect(FULL))
}

/// Asks for a payload's first few cache lines. The processor sees for itself that a copy goes on.
#[inline]
fn prefetch_payload<T>(entry: &Entry<Carton<T>>) {
    let start = &raw const *entry.payload;
    for offset in (0..size_of::<Option<T>>().min(256) + 48).step_by(64) {
        prefetch(start.wrapping_byte_add(offset));
    }
}

impl<T: Clone> Clone for Store<T> {
    fn clone(&self) -> Self {
        Self { inline: self.inline.clone(), boxed: self.boxed.clone(), spares: Vec::new() }
    }
}

/// The entries of a queue, in any order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T> {
    inline: radix::Entries<'a, T>,
    boxed: radix::Entries<'a, Carton<T>>,
}

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        if Store::<T>::IS_BOXED {
            self.boxed.next().map(unbox)
        } else {
            self.inline.next().map(Entry::as_ref)
        }
    }
}
