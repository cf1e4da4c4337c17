//! A queue to put under an agenda, which counts the work that it is given.

use std::cell::Cell;

use soonest_agenda::{AddError, Event, EventQueue, Ticket};

pub(crate) const LATEST: u64 = 1 << 40;
pub(crate) const LOWEST: u32 = 9;

/// The most tickets that one call may add and remove, as the manual and the rustdoc give it.
pub(crate) const BOUND: usize = 360;

/// A queue with narrow limits, which counts the tickets that it adds, removes or filters.
#[derive(Default)]
pub(crate) struct Counted<Q> {
    queue: Q,
    pub(crate) work: Cell<usize>,
}

impl<Q: EventQueue<Payload = Ticket, Time = u64>> EventQueue for Counted<Q> {
    type Time = u64;
    type Payload = Ticket;

    fn len(&self) -> usize {
        self.queue.len()
    }

    fn max_time(&self) -> u64 {
        LATEST
    }

    fn max_priority(&self) -> u32 {
        LOWEST
    }

    fn try_add(&mut self, event: Event<Ticket>) -> Result<(), AddError<Ticket>> {
        *self.work.get_mut() += 1;
        self.queue.try_add(event)
    }

    fn remove_first(&mut self) -> Option<Event<Ticket>> {
        *self.work.get_mut() += 1;
        self.queue.remove_first()
    }

    fn peek(&self) -> Option<Event<&Ticket>> {
        self.queue.peek()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&Ticket>> {
        self.queue.iter_in_order()
    }

    fn retain(&mut self, keep: impl FnMut(Event<&Ticket>) -> bool) {
        *self.work.get_mut() += self.queue.len();
        self.queue.retain(keep);
    }

    fn upcoming(&self) -> impl Iterator<Item = Event<&Ticket>> {
        self.queue.upcoming()
    }

    fn shrink_to_fit(&mut self) {
        self.queue.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.queue.allocated_bytes()
    }
}
