//! Where payloads are: in their entries, or if large in boxes, which stay put while entries move.

#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::ManuallyDrop;

use soonest_core::TryReserveError;
use soonest_core::backend::{Entry, prefetch};

use crate::iter::RadixEntries;
use crate::radix::Radix;
use crate::sort::Kernel;
use crate::tuning::{INLINE_MAX, PREFETCH_AHEAD};

use self::Either::{Boxed, Inline};

/// Full in an entry, and empty as a spare.
type BoxedPayload<T> = Box<Option<T>>;

/// A queue of boxes, and the spare ones.
type BoxedStore<T> = (Radix<BoxedPayload<T>>, Vec<BoxedPayload<T>>);

const FULL: &str = "an entry's box is full";

/// One queue, of one kind or the other. The size of `T` decides which, so choosing costs nothing.
pub(crate) union Store<T> {
    inline: ManuallyDrop<Radix<T>>,
    boxed: ManuallyDrop<BoxedStore<T>>,
}

enum Either<I, B> {
    Inline(I),
    Boxed(B),
}

/// Evaluates the body with the queue, whichever kind it is.
macro_rules! with_radix {
    ($store:expr, $radix:ident => $body:expr) => {
        match $store {
            Inline($radix) => $body,
            Boxed(($radix, _)) => $body,
        }
    };
}

/// The entries that the body gives from the queue, with their payloads borrowed.
macro_rules! entries_of {
    ($store:expr, $radix:ident => $body:expr) => {
        Unboxed(match $store.get() {
            Inline($radix) => Inline($body),
            Boxed(($radix, _)) => Boxed($body),
        })
    };
}

impl<T> Store<T> {
    const IS_BOXED: bool = size_of::<T>() > INLINE_MAX;

    pub(crate) const fn new(kernel: Option<Kernel>) -> Self {
        if Self::IS_BOXED {
            Self { boxed: ManuallyDrop::new((Radix::new(kernel), Vec::new())) }
        } else {
            Self { inline: ManuallyDrop::new(Radix::new(kernel)) }
        }
    }

    #[inline(always)]
    fn get(&self) -> Either<&Radix<T>, &BoxedStore<T>> {
        // SAFETY: a store is made with the field that this constant names.
        unsafe { if Self::IS_BOXED { Boxed(&self.boxed) } else { Inline(&self.inline) } }
    }

    #[inline(always)]
    fn get_mut(&mut self) -> Either<&mut Radix<T>, &mut BoxedStore<T>> {
        // SAFETY: as above.
        unsafe { if Self::IS_BOXED { Boxed(&mut self.boxed) } else { Inline(&mut self.inline) } }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        with_radix!(self.get(), radix => radix.len())
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<Entry<&T>> {
        match self.get() {
            Inline(radix) => radix.first(),
            Boxed((radix, _)) => radix.first().map(unbox),
        }
    }

    #[inline]
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = Entry<&T>> {
        entries_of!(self, radix => radix.upcoming())
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        Some(match self.get_mut() {
            Inline(radix) => radix.first_mut()?,
            Boxed((radix, _)) => {
                radix.first_mut()?.map(|boxed| boxed.as_mut().as_mut().expect(FULL))
            }
        })
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        match self.get_mut() {
            Inline(radix) => radix.push(entry),
            Boxed((radix, spares)) => {
                let mut boxed = spares.pop().unwrap_or_default();
                radix.push(entry.map(|payload| {
                    *boxed = Some(payload);
                    boxed
                }));
            }
        }
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        let (radix, spares) = match self.get_mut() {
            Inline(radix) => return radix.pop(),
            Boxed(store) => store,
        };
        let refills = radix.run.active().len() == 1;
        let first = radix.pop()?;
        let active = radix.run.active();
        if refills {
            active.iter().take(PREFETCH_AHEAD).for_each(prefetch_payload);
        }
        active.get(PREFETCH_AHEAD).into_iter().for_each(prefetch_payload);
        Some(first.map(|mut boxed| {
            let payload = boxed.take().expect(FULL);
            spares.push(boxed);
            payload
        }))
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        Entries(entries_of!(self, radix => radix.iter()))
    }

    pub(crate) fn iter_in_order(&self) -> impl Iterator<Item = Entry<&T>> {
        entries_of!(self, radix => radix.iter_in_order())
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        match self.get_mut() {
            Inline(radix) => radix.retain(keep),
            Boxed((radix, _)) => radix.retain(|entry| keep(unbox(entry))),
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        with_radix!(self.get_mut(), radix => radix.clear());
    }

    pub(crate) fn append(&mut self, other: &mut Self) {
        match (self.get_mut(), other.get_mut()) {
            (Inline(radix), Inline(other)) => radix.append(other),
            (Boxed((radix, _)), Boxed((other, _))) => radix.append(other),
            _ => unreachable!("two stores of one type are of one kind"),
        }
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        TryReserveError::check(self.len(), additional, u64::MAX, size_of::<Entry<T>>())?;
        if let Boxed((_, spares)) = self.get_mut() {
            spares.try_reserve(additional.saturating_sub(spares.len()))?;
            spares.resize_with(additional.max(spares.len()), Box::default);
        }
        with_radix!(self.get_mut(), radix => radix.try_reserve(additional))
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        if let Boxed((_, spares)) = self.get_mut() {
            *spares = Vec::new();
        }
        with_radix!(self.get_mut(), radix => radix.shrink_to_fit());
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        match self.get() {
            Inline(radix) => radix.allocated_bytes(),
            Boxed((radix, spares)) => {
                radix.allocated_bytes()
                    + (radix.len() + spares.len()) * size_of::<Option<T>>()
                    + spares.capacity() * size_of::<BoxedPayload<T>>()
            }
        }
    }

    pub(crate) fn check_invariants(&self) {
        with_radix!(self.get(), radix => radix.check_invariants());
    }
}

#[inline]
fn unbox<T>(entry: Entry<&BoxedPayload<T>>) -> Entry<&T> {
    entry.map(|boxed| boxed.as_ref().as_ref().expect(FULL))
}

/// Asks for a payload's first few cache lines. The processor sees for itself that a copy goes on.
#[inline]
fn prefetch_payload<T>(entry: &Entry<BoxedPayload<T>>) {
    let start = &raw const *entry.payload;
    for offset in (0..size_of::<Option<T>>().min(256) + 48).step_by(64) {
        prefetch(start.wrapping_byte_add(offset));
    }
}

impl<T: Clone> Clone for Store<T> {
    fn clone(&self) -> Self {
        match self.get() {
            Inline(radix) => Self { inline: ManuallyDrop::new(radix.clone()) },
            Boxed((radix, _)) => Self { boxed: ManuallyDrop::new((radix.clone(), Vec::new())) },
        }
    }
}

impl<T> Drop for Store<T> {
    fn drop(&mut self) {
        // SAFETY: the field in use is dropped once, and the store is not used again.
        unsafe {
            match self.get_mut() {
                Inline(radix) => core::ptr::drop_in_place(radix),
                Boxed(store) => core::ptr::drop_in_place(store),
            }
        }
    }
}

/// The entries of a queue, in any order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T>(Unboxed<RadixEntries<'a, T>, RadixEntries<'a, BoxedPayload<T>>>);

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.next()
    }

    #[inline]
    fn fold<A, F: FnMut(A, Entry<&'a T>) -> A>(self, start: A, step: F) -> A {
        self.0.fold(start, step)
    }
}

/// Entries with their payloads borrowed, from an iterator over either kind.
struct Unboxed<I, B>(Either<I, B>);

impl<'a, T: 'a, I, B> Iterator for Unboxed<I, B>
where
    I: Iterator<Item = Entry<&'a T>>,
    B: Iterator<Item = Entry<&'a BoxedPayload<T>>>,
{
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        match &mut self.0 {
            Inline(entries) => entries.next(),
            Boxed(entries) => entries.next().map(unbox),
        }
    }

    /// This runs over a slice at a time.
    #[inline]
    fn fold<A, F: FnMut(A, Entry<&'a T>) -> A>(self, start: A, step: F) -> A {
        match self.0 {
            Inline(entries) => entries.fold(start, step),
            Boxed(entries) => entries.map(unbox).fold(start, step),
        }
    }
}
