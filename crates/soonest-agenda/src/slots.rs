//! Where the events are: a slab, in which a handle finds its event with one comparison.
//!
//! A slot holds its event's whole handle, and no handle is made twice, so a stale or foreign one
//! matches nothing. An event leaves the slot that its handle names only when the slab is packed
//! (by `shrink_to_fit`, or by loading a checkpoint). It is then found through a sorted index.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use core::{mem, slice};

use soonest_core::backend::{Entry, with_len};
use soonest_core::{Event, Time, TryReserveError};

use crate::Handle;
use crate::generator::HandleGenerator;

const FULL: &str = "an agenda holds fewer than 2^32 events";

/// An event and its handle.
#[derive(Clone, Debug)]
pub(crate) struct Pending<T> {
    pub(crate) handle: Handle,
    pub(crate) entry: Entry<T>,
}

impl<T> Pending<T> {
    pub(crate) fn as_pair<K: Time>(&self) -> (Handle, Event<&T, K>) {
        (self.handle, self.entry.as_event())
    }
}

#[derive(Clone, Debug)]
enum Slot<T> {
    Taken(Pending<T>),
    Vacant { next: u32 },
}

#[derive(Clone, Debug)]
pub(crate) struct Slots<T> {
    slots: Vec<Slot<T>>,
    len: usize,
    /// The head of the list of vacant slots, which ends at `slots.len()`.
    vacant: u32,
    /// The slot of each event that was packed, sorted by handle. Some have since been removed.
    packed: Vec<(u128, u32)>,
    pub(crate) generator: HandleGenerator,
}

impl<T> Slots<T> {
    pub(crate) fn new() -> Self {
        let generator = HandleGenerator::random(0);
        Self { slots: Vec::new(), len: 0, vacant: 0, packed: Vec::new(), generator }
    }

    /// Puts the events in slots 0, 1, 2 and so on. `generator` must not have made any of
    /// their handles lately.
    pub(crate) fn packed(events: Vec<Pending<T>>, generator: HandleGenerator) -> Self {
        let len = events.len();
        let vacant = u32::try_from(len).expect(FULL);
        let mut packed: Vec<_> =
            events.iter().map(|event| event.handle.to_bits()).zip(0..vacant).collect();
        packed.sort_unstable();
        let mut slots: Vec<_> = events.into_iter().map(Slot::Taken).collect();
        slots.shrink_to_fit();
        Self { slots, len, vacant, packed, generator }
    }

    /// Whether two of the events that were packed had the same handle.
    #[cfg(feature = "serde")]
    pub(crate) fn repeats_a_handle(&self) -> bool {
        self.packed.windows(2).any(|pair| pair[0].0 == pair[1].0)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The slot that the next [`insert`](Self::insert) takes.
    #[inline]
    pub(crate) fn next_vacant(&self) -> u32 {
        assert!(self.vacant < u32::MAX, "{FULL}");
        self.vacant
    }

    #[inline]
    pub(crate) fn insert(&mut self, entry: Entry<T>) -> Handle {
        let handle = self.generator.issue(self.vacant);
        let taken = Slot::Taken(Pending { handle, entry });
        match self.slots.get_mut(self.vacant as usize) {
            Some(slot @ &mut Slot::Vacant { next }) => {
                *slot = taken;
                self.vacant = next;
            }
            _ => {
                self.slots.push(taken);
                self.vacant += 1;
            }
        }
        self.len += 1;
        handle
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: u32) -> Pending<T> {
        let vacant = Slot::Vacant { next: self.vacant };
        let Slot::Taken(event) = mem::replace(&mut self.slots[slot as usize], vacant) else {
            unreachable!("the slot is taken")
        };
        self.vacant = slot;
        self.len -= 1;
        event
    }

    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&Pending<T>> {
        match self.slots.get(slot as usize)? {
            Slot::Taken(event) => Some(event),
            Slot::Vacant { .. } => None,
        }
    }

    /// The slot of the handle's event, if that is still here.
    #[inline]
    pub(crate) fn find(&self, handle: Handle) -> Option<u32> {
        if self.holds(handle.slot, handle) {
            Some(handle.slot)
        } else if self.generator.made_lately(handle) {
            None
        } else {
            self.find_packed(handle)
        }
    }

    #[cold]
    fn find_packed(&self, handle: Handle) -> Option<u32> {
        let at = self.packed.binary_search_by_key(&handle.to_bits(), |&(key, _)| key).ok()?;
        Some(self.packed[at].1).filter(|&slot| self.holds(slot, handle))
    }

    #[inline]
    fn holds(&self, slot: u32, handle: Handle) -> bool {
        self.get(slot).is_some_and(|event| event.handle == handle)
    }

    /// The number of slots, taken or vacant.
    pub(crate) fn end(&self) -> u32 {
        self.slots.len() as u32
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Pending<T>> {
        with_len(self.len, self.taken())
    }

    pub(crate) fn entries(&self) -> Entries<'_, T> {
        Entries(self.slots.iter())
    }

    /// As [`iter`](Self::iter), but it cannot panic, so a loop that does nothing is optimized away.
    pub(crate) fn taken(&self) -> impl Iterator<Item = &Pending<T>> {
        (0..self.end()).filter_map(|slot| self.get(slot))
    }

    /// The events in these slots. They lie all over memory, so each is fetched some steps ahead.
    #[cfg(feature = "serde")]
    pub(crate) fn visit(&self, slots: &[u32]) -> impl ExactSizeIterator<Item = &Pending<T>> {
        /// Enough steps of a serializer to cover a cache miss.
        const LOOKAHEAD: usize = 16;

        slots.iter().enumerate().map(move |(at, &slot)| {
            if let Some(&ahead) = slots.get(at + LOOKAHEAD) {
                soonest_core::backend::prefetch(&self.slots[ahead as usize]);
            }
            &self[slot]
        })
    }

    pub(crate) fn clear(&mut self) {
        (self.len, self.vacant) = (0, 0);
        self.packed.clear();
        // Last, because a payload's `Drop` may panic.
        self.slots.clear();
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        TryReserveError::check(self.len, additional, u32::MAX.into(), size_of::<Slot<T>>())?;
        Ok(self.slots.try_reserve(additional.saturating_sub(self.slots.len() - self.len))?)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
        self.packed.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<Slot<T>>()
            + self.packed.capacity() * size_of::<(u128, u32)>()
    }

    pub(crate) fn check_invariants(&self) {
        let taken = (0..self.end()).filter_map(|slot| Some((slot, self.get(slot)?.handle)));
        assert_eq!(taken.clone().count(), self.len, "the count of events");
        for (slot, handle) in taken {
            assert_eq!(self.find(handle), Some(slot), "a handle finds its event");
        }
        let mut slot = self.vacant;
        for _ in self.len..self.slots.len() {
            let Slot::Vacant { next } = self.slots[slot as usize] else {
                panic!("slot {slot} is taken, yet listed as vacant")
            };
            slot = next;
        }
        assert_eq!(slot, self.end(), "every vacant slot is listed once");
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = Pending<T>;

    #[inline]
    fn index(&self, slot: u32) -> &Pending<T> {
        self.get(slot).expect("the slot is taken")
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Pending<T> {
        match &mut self.slots[slot as usize] {
            Slot::Taken(event) => event,
            Slot::Vacant { .. } => unreachable!("the slot is taken"),
        }
    }
}

/// The entries of an agenda, in any order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T>(slice::Iter<'a, Slot<T>>);

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.find_map(|slot| match slot {
            Slot::Taken(event) => Some(event.entry.as_ref()),
            Slot::Vacant { .. } => None,
        })
    }
}
