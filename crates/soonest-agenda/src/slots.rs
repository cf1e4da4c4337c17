//! Where the events are: a slab, in which a handle finds its event without a search.
//!
//! A slot knows its event's whole handle, and no handle is made twice, so a stale or foreign one
//! matches nothing. To keep the slot small, it holds only what the agenda's own generator cannot
//! tell. The handles that an agenda *inherits*, by a clone, a checkpoint or packing, are in a table.
//!
//! An event leaves the slot that its handle names only when the slab is packed, as it is by
//! `shrink_to_fit` and by loading a checkpoint. It is then found through a sorted index.

use alloc::vec::Vec;
use core::mem;
use core::num::NonZeroU32;
use core::ptr::from_ref;

use soonest_core::backend::{Entry, prefetch};
use soonest_core::{Event, Time, TryReserveError};

use crate::Handle;
use crate::chunks::{self, Chunks};
use crate::generator::HandleGenerator;
use crate::position::Position;

const TAKEN: &str = "the slot is taken";

/// With a payload of four bytes, this takes 32.
#[derive(Clone)]
struct Slot<T> {
    position: Position,
    content: Content<T>,
}

#[derive(Clone)]
enum Content<T> {
    Taken { stamp: Stamp, serial: u32, payload: T },
    Vacant { next: u32 },
}

/// What a slot keeps of its handle's origin: the low 31 bits, and a one below them.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp(NonZeroU32);

impl Stamp {
    /// Says that the handle is in the table of inherited ones.
    const INHERITED: Self = Self(NonZeroU32::new(2).unwrap());

    #[inline]
    fn of(handle: Handle) -> Self {
        Self(NonZeroU32::MIN | (handle.origin.get() as u32) << 1)
    }

    #[inline]
    fn origin_bits(self) -> u32 {
        self.0.get() >> 1
    }
}

impl<T> Slot<T> {
    /// Whether the event here has this handle, which was made lately.
    #[inline]
    fn was_given(&self, handle: Handle) -> bool {
        matches!(self.content, Content::Taken { stamp, serial, .. }
            if stamp == Stamp::of(handle) && serial == handle.serial())
    }

    #[inline]
    fn entry(&self) -> Option<Entry<&T>> {
        match &self.content {
            Content::Taken { payload, .. } => Some(self.position.entry(payload)),
            Content::Vacant { .. } => None,
        }
    }
}

pub(crate) struct Slots<T> {
    slots: Chunks<Slot<T>>,
    len: usize,
    /// The head of the list of vacant slots, which ends at `slots.len()`.
    vacant: u32,
    /// By slot, the handles that were inherited. Some of their events have since gone.
    inherited: Vec<Handle>,
    /// The slots that were packed, sorted by their inherited handles.
    packed: Vec<u32>,
    pub(crate) generator: HandleGenerator,
}

impl<T> Slots<T> {
    pub(crate) fn new(generator: HandleGenerator) -> Self {
        let (inherited, packed) = (Vec::new(), Vec::new());
        Self { slots: Chunks::new(), len: 0, vacant: 0, inherited, packed, generator }
    }

    /// Puts the payloads in slots 0, 1, 2 and so on. `generator` must not have made any of their
    /// handles lately.
    pub(crate) fn packed(
        handles: Vec<Handle>,
        payloads: impl Iterator<Item = T>,
        generator: HandleGenerator,
    ) -> Self {
        let mut slots = Self::new(generator);
        for payload in payloads {
            slots.take_vacant(|| Content::Taken { stamp: Stamp::INHERITED, serial: 0, payload });
        }
        let mut sorted: Vec<_> = handles.iter().copied().zip(0..slots.end()).collect();
        sorted.sort_unstable();
        let packed = sorted.iter().map(|&(_, slot)| slot).collect();
        Self { inherited: handles, packed, ..slots }
    }

    /// Whether two of the events that were packed had the same handle.
    #[cfg(feature = "serde")]
    pub(crate) fn repeats_a_handle(&self) -> bool {
        !self.packed.iter().map(|&slot| self.inherited[slot as usize]).is_sorted_by(|a, b| a < b)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The number of slots, taken or vacant.
    #[inline]
    pub(crate) fn end(&self) -> u32 {
        self.slots.len()
    }

    /// Stores the payload that is made for a new handle. The caller has yet to bring the position up
    /// to date.
    #[inline(always)]
    pub(crate) fn insert(&mut self, make: impl FnOnce(Handle) -> T) -> (Handle, &mut Position) {
        let handle = self.generator.issue(self.vacant);
        let (stamp, serial) = (Stamp::of(handle), handle.serial());
        (handle, self.take_vacant(|| Content::Taken { stamp, serial, payload: make(handle) }))
    }

    /// The content is made after all that can panic, so that it is built in the slot. To build it on
    /// the stack and copy it would stall the processor.
    #[inline(always)]
    fn take_vacant(&mut self, make: impl FnOnce() -> Content<T>) -> &mut Position {
        if self.vacant == self.end() {
            self.grow();
        }
        let slot = &mut self.slots[self.vacant];
        let Content::Vacant { next } = slot.content else { unreachable!("the slot is vacant") };
        mem::forget(mem::replace(&mut slot.content, make()));
        self.vacant = next;
        self.len += 1;
        &mut slot.position
    }

    #[inline(never)]
    fn grow(&mut self) {
        let next = self.end().checked_add(1).expect("an agenda holds fewer than 2^32 events");
        self.slots.push(Slot { position: Position::default(), content: Content::Vacant { next } });
    }

    /// Takes out an event that is no longer in the order.
    #[inline(always)]
    pub(crate) fn remove(&mut self, slot: u32) -> Entry<T> {
        let Slot { position, content } = &mut self.slots[slot];
        let vacant = Content::Vacant { next: self.vacant };
        let Content::Taken { payload, .. } = mem::replace(content, vacant) else {
            unreachable!("{TAKEN}")
        };
        self.vacant = slot;
        self.len -= 1;
        position.vacate(payload)
    }

    #[inline]
    pub(crate) fn position(&self, slot: u32) -> &Position {
        &self.slots[slot].position
    }

    #[inline]
    pub(crate) fn position_mut(&mut self, slot: u32) -> &mut Position {
        &mut self.slots[slot].position
    }

    /// At most so many positions from a slot on, and at least one.
    #[inline]
    pub(crate) fn positions_from(
        &self,
        slot: u32,
        most: usize,
    ) -> impl ExactSizeIterator<Item = &Position> + DoubleEndedIterator {
        let rest = self.slots.rest_of_chunk(slot);
        rest[..rest.len().min(most)].iter().map(|slot| &slot.position)
    }

    /// The event in a slot, if there is one.
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<Entry<&T>> {
        self.slots.get(slot)?.entry()
    }

    /// The event in a slot that is taken.
    #[inline]
    pub(crate) fn event<K: Time>(&self, slot: u32) -> Event<&T, K> {
        self.get(slot).expect(TAKEN).into_event()
    }

    #[inline]
    pub(crate) fn event_mut<K: Time>(&mut self, slot: u32) -> Event<&mut T, K> {
        match &mut self.slots[slot] {
            Slot { position, content: Content::Taken { payload, .. } } => {
                position.entry(payload).into_event()
            }
            Slot { content: Content::Vacant { .. }, .. } => unreachable!("{TAKEN}"),
        }
    }

    /// The handle of the event in a slot, if there is one.
    #[inline(always)]
    pub(crate) fn handle(&self, slot: u32) -> Option<Handle> {
        match self.slots.get(slot)?.content {
            Content::Taken { stamp: Stamp::INHERITED, .. } => {
                self.inherited.get(slot as usize).copied()
            }
            Content::Taken { stamp, serial, .. } => {
                Some(Handle::new(self.generator.recent_origin(stamp.origin_bits())?, serial, slot))
            }
            Content::Vacant { .. } => None,
        }
    }

    /// The handle and the event in a slot that is taken.
    #[inline]
    pub(crate) fn pair<K: Time>(&self, slot: u32) -> (Handle, Event<&T, K>) {
        (self.handle(slot).expect(TAKEN), self.event(slot))
    }

    /// The slot of the handle's event, if that is still here.
    #[inline(always)]
    pub(crate) fn find(&self, handle: Handle) -> Option<u32> {
        if self.generator.made_lately(handle) {
            self.slots.get(handle.slot())?.was_given(handle).then_some(handle.slot())
        } else {
            self.find_older(handle)
        }
    }

    /// As [`find`](Self::find), with the position.
    #[inline(always)]
    pub(crate) fn find_mut(&mut self, handle: Handle) -> Option<(u32, &mut Position)> {
        if self.generator.made_lately(handle) {
            let slot = self.slots.get_mut(handle.slot()).filter(|slot| slot.was_given(handle))?;
            Some((handle.slot(), &mut slot.position))
        } else {
            self.find_older(handle).map(|slot| (slot, self.position_mut(slot)))
        }
    }

    #[cold]
    fn find_older(&self, handle: Handle) -> Option<u32> {
        let holds = |&slot: &u32| self.handle(slot) == Some(handle);
        Some(handle.slot()).filter(holds).or_else(|| {
            let at = self.packed.binary_search_by_key(&handle, |&it| self.inherited[it as usize]);
            Some(self.packed[at.ok()?]).filter(holds)
        })
    }

    /// Starts to fetch a slot, which may lie across two cache lines.
    #[inline]
    pub(crate) fn prefetch(&self, slot: u32) {
        if let Some(slot) = self.slots.get(slot) {
            prefetch(slot);
            prefetch(from_ref(slot).cast::<u8>().wrapping_add(size_of::<Slot<T>>() - 1));
        }
    }

    /// The slots that are taken. It cannot panic, so a loop that does nothing is optimized away.
    pub(crate) fn taken(&self) -> impl Iterator<Item = u32> {
        (0..self.end()).filter(|&slot| self.get(slot).is_some())
    }

    pub(crate) fn entries(&self) -> Entries<'_, T> {
        Entries(self.slots.iter())
    }

    pub(crate) fn clear(&mut self) {
        (self.len, self.vacant) = (0, 0);
        self.inherited.clear();
        self.packed.clear();
        // Last, because a payload's `Drop` may panic.
        self.slots.clear();
    }

    pub(crate) fn capacity(&self) -> usize {
        self.slots.capacity()
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        TryReserveError::check(self.len, additional, u32::MAX.into(), size_of::<Slot<T>>())?;
        Ok(self.slots.try_reserve(self.len + additional)?)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
        self.inherited.shrink_to_fit();
        self.packed.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.slots.allocated_bytes()
            + self.inherited.capacity() * size_of::<Handle>()
            + self.packed.capacity() * size_of::<u32>()
    }

    pub(crate) fn check_invariants(&self) {
        assert_eq!(self.taken().count(), self.len, "the count of events");
        for slot in self.taken() {
            let found = self.handle(slot).and_then(|handle| self.find(handle));
            assert_eq!(found, Some(slot), "a handle finds its event");
        }
        let mut slot = self.vacant;
        for _ in self.len..self.end() as usize {
            let Content::Vacant { next } = self.slots[slot].content else {
                panic!("slot {slot} is taken, yet listed as vacant")
            };
            slot = next;
        }
        assert_eq!(slot, self.end(), "every vacant slot is listed once");
    }
}

/// The clone has a generator of its own, so it inherits every handle.
impl<T: Clone> Clone for Slots<T> {
    fn clone(&self) -> Self {
        let mut slots = self.slots.clone();
        for slot in 0..self.end() {
            if let Content::Taken { stamp, .. } = &mut slots[slot].content {
                *stamp = Stamp::INHERITED;
            }
        }
        let inherited = (0..self.end()).map(|slot| self.handle(slot).unwrap_or(Handle::UNUSED));
        let stays = |&slot: &u32| self.handle(slot) == Some(self.inherited[slot as usize]);
        Self {
            slots,
            inherited: inherited.collect(),
            packed: self.packed.iter().copied().filter(stays).collect(),
            generator: self.generator.fork(),
            ..*self
        }
    }
}

/// The entries of an agenda, in any order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T>(chunks::Iter<'a, Slot<T>>);

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.find_map(Slot::entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_with_a_small_payload_is_half_a_cache_line() {
        assert_eq!(size_of::<Slot<u32>>(), 32);
    }

    #[test]
    fn a_handle_finds_only_its_own_event_after_the_serial_wraps() {
        let mut slots = Slots::new(HandleGenerator::random(0));
        let [stays, goes] = ['a', 'b'].map(|payload| slots.insert(|_| payload).0);
        slots.generator.serial = u32::MAX;
        slots.insert(|_| 'c');
        slots.remove(goes.slot());
        slots.generator.serial = goes.serial();
        let successor = slots.insert(|_| 'd').0;
        let found = [stays, goes, successor].map(|handle| slots.find(handle));
        assert_eq!(found, [Some(0), None, Some(1)]);
        assert_eq!(slots.handle(0), Some(stays));
    }
}
