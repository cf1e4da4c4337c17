//! The order of the events: a queue of tickets, each of which names a slot.
//!
//! ```text
//! queue      (slot 2, v0)  (slot 0, v4)  (slot 1, v7)  (slot 0, v5)
//!                live        tombstone       live          live
//! versions   slot 0: v5    slot 1: v7    slot 2: v0
//! ```
//!
//! A ticket is live while its version is its slot's. So to cancel an event is to step its slot's
//! version, and the queue is not searched. The old ticket stays behind as a *tombstone*, which
//! leaves when it reaches the front, or in a sweep.
//!
//! Invariant: each event has one live ticket, and the first ticket is live.

use alloc::vec::Vec;

use soonest_core::{Event, EventQueue, Priority, Refusal, TryReserveError, threshold};

/// Fewer tombstones than this are not worth a sweep.
const MIN_SWEEP: u32 = threshold!(32, [2, 4, 9]);

/// What an [`Agenda`](crate::Agenda) keeps in its queue, in place of a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    slot: u32,
    version: u32,
}

impl Ticket {
    #[inline]
    fn is_live(self, versions: &[u32]) -> bool {
        versions[self.slot as usize] == self.version
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tickets<Q> {
    queue: Q,
    versions: Vec<u32>,
    /// Tombstones made since the last sweep. As this fits a `u32`, no version comes round again
    /// while a ticket still bears it.
    cancels: u32,
}

impl<Q: EventQueue<Payload = Ticket>> Tickets<Q> {
    pub(crate) fn new(queue: Q) -> Self {
        Self { queue, versions: Vec::new(), cancels: 0 }
    }

    pub(crate) fn queue(&self) -> &Q {
        &self.queue
    }

    /// Gives a ticket to a slot that has none, and is at most one past those that have had one.
    #[inline]
    pub(crate) fn issue(
        &mut self,
        slot: u32,
        time: Q::Time,
        priority: Priority,
    ) -> Result<(), Refusal<Q::Time>> {
        if slot as usize == self.versions.len() {
            self.versions.push(0);
        }
        let payload = Ticket { slot, version: self.versions[slot as usize] };
        self.queue.try_add(Event { time, priority, payload }).map_err(|error| error.reason)
    }

    /// Gives a slot a new ticket in place of its present one, which it keeps on an error.
    #[inline]
    pub(crate) fn replace(
        &mut self,
        slot: u32,
        time: Q::Time,
        priority: Priority,
        live: usize,
    ) -> Result<(), Refusal<Q::Time>> {
        let payload = Ticket { slot, version: self.versions[slot as usize].wrapping_add(1) };
        self.queue.try_add(Event { time, priority, payload }).map_err(|error| error.reason)?;
        self.cancel(slot, live);
        Ok(())
    }

    /// Makes a tombstone of a slot's ticket, which leaves `live` live ones.
    #[inline]
    pub(crate) fn cancel(&mut self, slot: u32, live: usize) {
        let version = &mut self.versions[slot as usize];
        *version = version.wrapping_add(1);
        self.cancels += 1;
        if self.cancels >= MIN_SWEEP.max(live as u32) {
            self.sweep();
        } else if self.first() == Some(slot) {
            self.skip_tombstones();
        }
    }

    /// The slot of the first event.
    #[inline]
    pub(crate) fn first(&self) -> Option<u32> {
        self.queue.peek().map(|event| event.payload.slot)
    }

    #[inline]
    pub(crate) fn remove_first(&mut self) -> Option<u32> {
        let slot = self.queue.remove_first()?.payload.slot;
        if self.cancels > 0 {
            self.skip_tombstones();
        }
        Some(slot)
    }

    #[inline]
    fn skip_tombstones(&mut self) {
        let versions = &self.versions;
        while self.queue.peek().is_some_and(|event| !event.payload.is_live(versions)) {
            self.queue.discard_first();
        }
    }

    #[inline(never)]
    fn sweep(&mut self) {
        let versions = self.versions.as_slice();
        self.queue.retain(|event| event.payload.is_live(versions));
        self.cancels = 0;
    }

    /// The slots of the first few events.
    #[inline]
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = u32> {
        let tickets = self.queue.upcoming().map(|event| *event.payload);
        tickets.filter(|ticket| ticket.is_live(&self.versions)).map(|ticket| ticket.slot)
    }

    /// The live tickets, first to last, each with its slot as the payload.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = Event<u32, Q::Time>> {
        let live = self.queue.iter_in_order().filter(|event| event.payload.is_live(&self.versions));
        live.map(|event| event.map(|ticket| ticket.slot))
    }

    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.versions.clear();
        self.cancels = 0;
    }

    pub(crate) fn try_reserve(
        &mut self,
        live: usize,
        additional: usize,
    ) -> Result<(), TryReserveError> {
        self.versions.try_reserve((live + additional).saturating_sub(self.versions.len()))?;
        self.queue.try_reserve(additional)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.sweep();
        self.queue.shrink_to_fit();
        self.versions.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.queue.allocated_bytes() + self.versions.capacity() * size_of::<u32>()
    }

    pub(crate) fn check_invariants(&self, live: usize) {
        let first = self.queue.peek();
        assert!(
            first.is_none_or(|event| event.payload.is_live(&self.versions)),
            "the first is live"
        );
        assert!(self.queue.len() - live <= self.cancels as usize, "tombstones are counted");
        assert!(self.cancels as usize <= self.versions.len().max(MIN_SWEEP as usize), "a sweep");
    }
}
