//! The work that cancels and moves leave for later, done a bounded amount at a time.

use soonest_core::backend::key_of;
use soonest_core::{Event, EventQueue, threshold};

use super::horizon::Phase;
use super::{Order, rank_of, state_of};
use crate::position::Place;
use crate::slots::Slots;
use crate::ticket::{State, Ticket};

/// The steps of the backlog that each call is counted on to do. A step is about one removal from the
/// queue. With 256, a call on the heap took 250 µs.
pub(super) const WORK_BUDGET: usize = threshold!(192, [2, 24, 5]);

/// The most steps in a call. They are more than [`WORK_BUDGET`], so that a front which has fallen short
/// catches up.
const MOST_STEPS: usize = WORK_BUDGET * 3 / 2;

/// The most tickets that are taken from the queue in one go. They fit in one chunk of a list.
pub(super) const BATCH: usize = threshold!(16, [2, 4, 7]);

/// The front may have this many events more than the backlog calls for. Then its last goes back.
const FRONT_SLACK: usize = BATCH + threshold!(8, [2, 3, 11]);

/// Fewer slots than this stay in the cache, and prefetching them costs time.
pub(super) const CACHED_SLOTS: u32 = threshold!(16_384, [4, 2048, 50]);

/// So many slots are prefetched in one go, when no more than so many are left of the last lot.
const PREFETCH_BATCH: usize = 16;

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    /// Makes sure again that the first event is known, and that the front will outlast the backlog, after
    /// one event was filed, cancelled or removed.
    #[inline(always)]
    pub(crate) fn settle<T>(&mut self, slots: &mut Slots<T>) {
        // A shortfall wraps around, so one comparison finds both that and too long a front.
        if (WORK_BUDGET * self.front.len()).wrapping_sub(self.backlog) > WORK_BUDGET * FRONT_SLACK {
            self.settle_fully(slots);
        }
    }

    #[inline(never)]
    fn settle_fully<T>(&mut self, slots: &mut Slots<T>) {
        // A backlog that fits in one call needs no front. Tombstones are just dropped as they come up.
        while self.front.is_empty()
            && self.backlog <= WORK_BUDGET
            && self.horizon.is_none()
            && self.overflow.is_empty()
        {
            let Some(Event { payload: &ticket, .. }) = self.queue.peek() else { return };
            let mark = &mut slots.position_mut(ticket.slot()).mark;
            match mark.state_of(ticket) {
                Some(State::ORDERED) => return,
                Some(_) => break,
                None => mark.release(ticket),
            }
            self.queue.remove_first();
            self.backlog -= 1;
            self.look_ahead(slots);
        }
        self.work(slots);
    }

    /// Shortens a front that is too long, or else works on the backlog.
    #[inline(never)]
    fn work<T>(&mut self, slots: &mut Slots<T>) {
        if WORK_BUDGET * self.front.len() > self.backlog + WORK_BUDGET * FRONT_SLACK {
            return self.shorten_front(slots);
        }
        let mut steps = 0;
        while !self.knows_first(slots)
            || steps < MOST_STEPS && self.backlog > WORK_BUDGET * self.front.len().max(1)
        {
            steps += match self.horizon.phase {
                Phase::Serving => match self.advance(slots) {
                    0 => self.start_scan(slots),
                    steps => steps,
                },
                Phase::Emptying => self.empty_some(slots),
                Phase::Scanning { next } => self.scan_some(slots, next),
            };
        }
    }

    /// Whether the first event is at the head of the front or, if that is empty, of the queue.
    #[inline]
    pub(super) fn knows_first<T>(&self, slots: &Slots<T>) -> bool {
        let is_ordered =
            |first: Event<&Ticket, _>| state_of(*first.payload, slots) == Some(State::ORDERED);
        !self.front.is_empty()
            || self.horizon.is_none()
                && self.overflow.is_empty()
                && self.queue.peek().is_none_or(is_ordered)
    }

    /// Takes a few tickets from the queue, drops the tombstones, and adds the live events to the front.
    /// It says how many steps that took, which is none if the horizon is reached.
    #[inline(always)]
    fn advance<T>(&mut self, slots: &mut Slots<T>) -> usize {
        if !self.overflow.is_empty()
            && let steps @ 1.. = self.advance_from_overflow(slots)
        {
            return steps;
        }
        // In a small agenda, a long front would catch most of the adds and cancels.
        let most = (slots.len() / 32).clamp(1, BATCH);
        let first_in_overflow = self.overflow.first().copied();
        let (mut places, mut live, mut unordered, mut steps) = ([Place::START; BATCH], 0, 0, 0);
        while steps < most
            && let Some(first) = self.queue.peek()
            && self.horizon.includes(rank_of(first))
        {
            let (ticket, slot) = (*first.payload, first.payload.slot());
            let position = slots.position_mut(slot);
            // While an ordered ticket is first, it proves that the overflow's earlier events are next. If it
            // were taken, they would wait on, and each later tie would have to join them.
            if let Some(waiting) = first_in_overflow
                && position.mark.state_of(ticket) == Some(State::ORDERED)
                && waiting.is_before(&position.place(slot))
            {
                break;
            }
            // Whether the ticket is live is a toss-up, so nothing here branches on that: a tombstone's
            // place is written too, and then overwritten. The remainder only spares a bounds check.
            let state = position.mark.redeem(ticket, State::FRONT);
            places[live % BATCH] = position.place(slot);
            live += usize::from(state.has_ticket());
            unordered += usize::from(state == State::UNORDERED);
            self.queue.remove_first();
            self.look_ahead(slots);
            steps += 1;
        }
        let tombstones = steps - live;
        self.backlog -= tombstones + unordered;

        // Only the first `known` of these places are sure to be next. The rest go in the overflow list.
        let (places, mut known) = (&mut places[..live], live);
        if unordered > 0 {
            places.sort_unstable();
            // A tie that is still in the queue may be older.
            while known > 0 && !self.is_before_queue(places[known - 1]) {
                known -= 1;
            }
        }
        if let Some(waiting) = first_in_overflow {
            known = places[..known].partition_point(|&place| place < waiting);
        }
        let (next, later) = places.split_at(known);
        // An unordered ticket took a scan's work too, and what overflows must be sorted in and out.
        self.horizon.reach.charge(steps + unordered + 2 * later.len());
        self.extend_front(next);
        later
            .iter()
            .for_each(|place| self.put_in_overflow(place.slot, slots.position_mut(place.slot)));
        steps
    }

    /// Moves the overflow's first few events to the front if they are sure to be next, and counts them.
    #[inline(never)]
    fn advance_from_overflow<T>(&mut self, slots: &mut Slots<T>) -> usize {
        // No event in the queue comes before this place. Unless the first ticket is an ordered one, any
        // of its ties may be the oldest.
        let bound = self.queue.peek().map_or(Place::END, |first| {
            let (ticket, key) = (*first.payload, key_of(rank_of(first)));
            match state_of(ticket, slots) {
                Some(State::ORDERED) => slots.position(ticket.slot()).place(ticket.slot()),
                _ => Place { key, priority: first.priority, ..Place::START },
            }
        });
        for moved in 0..BATCH {
            let is_next = |it: &&Place| it.is_before(&bound) && self.horizon.includes(it.rank());
            let Some(&place) = self.overflow.first().filter(is_next) else { return moved };
            self.overflow.pop_first();
            self.backlog -= 1;
            self.extend_front(&[place]);
            slots.position_mut(place.slot).mark.set_state(State::FRONT);
        }
        BATCH
    }

    /// Whether a place is of a lower rank than every ticket.
    #[inline]
    fn is_before_queue(&self, place: Place) -> bool {
        self.queue.peek().is_none_or(|first| place.rank() < rank_of(first))
    }

    #[inline]
    fn extend_front(&mut self, places: &[Place]) {
        if let Some(last) = places.last() {
            self.boundary = last.rank();
            self.front.extend(places);
        }
    }

    /// Sends the front's last event back, so that adds go on to the queue, which is faster.
    fn shorten_front<T>(&mut self, slots: &mut Slots<T>) {
        let Some(&place @ Place { slot, .. }) = self.front.last() else { return };
        let position = slots.position_mut(slot);
        self.unlist(slot, position);
        // A ticket goes behind its ties, which is right only if the queue has none.
        if self.is_before_queue(place) {
            self.issue_ticket(slot, position, State::ORDERED);
        } else {
            self.put_in_overflow(slot, position);
        }
    }

    /// Takes note that a ticket has left the queue, and prefetches the slots of the next few.
    #[inline(always)]
    pub(super) fn look_ahead<T>(&mut self, slots: &Slots<T>) {
        if slots.end() >= CACHED_SLOTS {
            self.prefetched = self.prefetched.saturating_sub(1);
            if self.prefetched < PREFETCH_BATCH {
                self.prefetch_slots(slots);
            }
        }
    }

    #[inline(never)]
    fn prefetch_slots<T>(&mut self, slots: &Slots<T>) {
        for next in self.queue.upcoming().skip(self.prefetched).take(PREFETCH_BATCH) {
            slots.prefetch(next.payload.slot());
            self.prefetched += 1;
        }
    }
}
