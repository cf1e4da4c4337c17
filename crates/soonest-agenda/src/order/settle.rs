//! The work that cancels and moves leave for later, done a bounded amount at a time.

use soonest_core::backend::prefetch;
use soonest_core::{Event, EventQueue, Time, threshold};

use super::{Mark, Order, Place, State, Ticket, rank_of};
use crate::pages::Pages;
use crate::slots::Slots;

/// The steps that one event in the front answers for. On a heap of millions, these take 60 µs.
const PACE: usize = threshold!(256, [2, 32, 5]);

/// The front may have this many events more than the debt calls for. Then its last goes back.
const FRONT_SLACK: usize = threshold!(8, [0, 1, 11]);

/// Fewer tombstones than this are not worth a sweep.
const MIN_SWEEP: usize = threshold!(32, [2, 4, 9]);

/// Fewer slots than this stay in the cache, and prefetching them costs time.
const CACHED_SLOTS: u32 = threshold!(16_384, [4, 2048, 50]);

/// So many slots are prefetched in one go, when no more than so many are left of the last lot.
const PREFETCH_BATCH: usize = 16;

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    /// Restores the invariant after one event was filed, cancelled or removed.
    #[inline(always)]
    pub(crate) fn settle<T>(&mut self, slots: &mut Slots<T>) {
        let surplus = (PACE * self.front.len()).wrapping_sub(self.debt + self.aside.len());
        // A shortfall wraps around, so one comparison finds both that and too long a front.
        if surplus > PACE * (FRONT_SLACK + 2) {
            self.settle_fully(slots);
        }
    }

    #[inline(never)]
    fn settle_fully<T>(&mut self, slots: &mut Slots<T>) {
        if self.queue.len() >= 2 * slots.len() + MIN_SWEEP {
            self.write_off(|it| it.queue.sweep(&mut it.cursor, keep_live(&mut it.marks)));
        }
        if PACE * self.front.len() > self.debt + PACE * (FRONT_SLACK + 2) {
            return self.shorten_front();
        }
        while !self.is_settled(slots) {
            self.step(slots);
        }
    }

    /// Runs a sweep, and takes the tombstones that it removes off the debt.
    #[inline(never)]
    pub(super) fn write_off(&mut self, sweep: impl FnOnce(&mut Self)) {
        let before = self.queue.len();
        sweep(self);
        self.debt -= before - self.queue.len();
    }

    #[inline]
    pub(super) fn is_settled<T>(&self, slots: &Slots<T>) -> bool {
        if !self.front.is_empty() {
            return self.debt <= PACE * self.front.len();
        }
        let is_exact = |first: Event<&Ticket, _>| self.is_exact(*first.payload, slots);
        self.debt <= PACE && self.aside.is_empty() && self.queue.peek().is_none_or(is_exact)
    }

    /// Pays off some of the debt, or adds the next event to the front.
    #[inline(always)]
    fn step<T>(&mut self, slots: &mut Slots<T>) {
        if !self.aside.is_empty() && self.advance_aside(slots) {
            return;
        }
        let ticket = *self.queue.peek().expect("a debt is of tickets").payload;
        let (slot, mark) = (ticket.slot(), &mut self.marks[ticket.slot()]);
        if mark.release_if_dead(ticket) {
            self.queue.discard_first();
            self.debt -= 1;
        } else if let position = slots.position_mut(slot)
            && position.is_postponed()
        {
            self.debt -= position.debt() + mark.state().debt() - State::REMINDED.debt();
            position.set_postponed(false);
            mark.set_state(State::REMINDED);
            self.queue.discard_first();
            self.remind(position.place(slot), ticket);
        } else {
            let (state, place) = (mark.state(), slots.position(slot).place(slot));
            mark.release(ticket);
            self.queue.remove_first();
            self.debt -= state.debt();
            // A reminder has come up ahead of its ties, which may be older.
            if self.aside.is_empty() && self.is_before_queue(&place) || state == State::EXACT {
                self.extend_front(place);
            } else {
                self.list(slot, slots.position(slot));
            }
        }
        self.look_ahead(slots);
    }

    /// Moves the first event aside to the front if it is known to be next, and says whether it did.
    #[inline(never)]
    fn advance_aside<T>(&mut self, slots: &Slots<T>) -> bool {
        let Some(&place) = self.aside.first() else { return false };
        let is_next = self.queue.peek().is_none_or(|first| {
            let ticket = *first.payload;
            place.rank() < rank_of(first)
                || place.rank() == rank_of(first)
                    && self.is_exact(ticket, slots)
                    && place < slots.position(ticket.slot()).place(ticket.slot())
        });
        if is_next {
            self.aside.pop_first();
            self.extend_front(place);
        }
        is_next
    }

    /// Whether a place is of a lower rank than every ticket.
    #[inline]
    fn is_before_queue(&self, place: &Place) -> bool {
        self.queue.peek().is_none_or(|first| place.rank() < rank_of(first))
    }

    #[inline]
    fn extend_front(&mut self, place: Place) {
        self.front.push(place);
        self.boundary = place.rank();
        self.marks[place.slot].set_state(State::FRONT);
    }

    #[inline(always)]
    fn remind(&mut self, place: Place, ticket: Ticket) {
        self.queue.add_with_priority(Time::from_key(place.key), place.priority - 1, ticket);
    }

    /// Sends the front's last event back, so that adds go on to the queue, which is faster.
    fn shorten_front(&mut self) {
        let Some(&place @ Place { key, priority, slot, .. }) = self.front.last() else { return };
        self.unlist(slot, &place.position());
        // An exact ticket goes behind its ties, which is right only if the queue has none.
        if self.is_before_queue(&place)
            && let Some(ticket) = self.marks[slot].issue(slot, State::EXACT)
        {
            self.queue.add_with_priority(Time::from_key(key), priority, ticket);
        } else if priority > 0
            && let Some(ticket) = self.marks[slot].issue(slot, State::REMINDED)
        {
            self.remind(place, ticket);
            self.debt += State::REMINDED.debt();
        } else {
            self.list(slot, &place.position());
        }
    }

    /// Takes note that a ticket has left the queue, and prefetches the slots of the next few.
    #[inline(always)]
    pub(super) fn look_ahead<T>(&mut self, slots: &Slots<T>) {
        if slots.end() >= CACHED_SLOTS {
            self.prefetched = self.prefetched.saturating_sub(1);
            if self.prefetched < PREFETCH_BATCH {
                self.prefetch(slots);
            }
        }
    }

    #[inline(never)]
    fn prefetch<T>(&mut self, slots: &Slots<T>) {
        let upcoming = self.queue.upcoming().skip(self.prefetched).take(PREFETCH_BATCH);
        for slot in upcoming.map(|next| next.payload.slot()) {
            slots.prefetch(slot);
            prefetch(&self.marks[slot]);
            self.prefetched += 1;
        }
    }
}

/// The test of a sweep. It also releases the tickets that it rejects.
#[inline]
pub(super) fn keep_live<K>(marks: &mut Pages<Mark>) -> impl FnMut(Event<&Ticket, K>) -> bool {
    move |Event { payload: &ticket, .. }| !marks[ticket.slot()].release_if_dead(ticket)
}
