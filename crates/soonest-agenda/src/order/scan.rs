//! Moving the horizon: choosing where to, and finding the far events that it passes.

use soonest_core::{Event, EventQueue, threshold};

use super::Order;
use super::horizon::{NARROW, Phase};
use super::settle::BATCH;
use crate::generator::spread;
use crate::position::Place;
use crate::slots::Slots;
use crate::ticket::{State, Ticket};

/// The most events that a sample has before the horizon. The work that is allowed for a scan
/// covers the error of such a sample.
const SAMPLED: usize = threshold!(24, [2, 3, 4]);

/// The slots that are scanned in one go, each with a bit in one word.
const STRIDE: usize = threshold!(64, [2, 8, 5]);

/// What a stride or a sample counts for, in steps such as a removal from the queue.
const STRIDE_STEPS: usize = 2;

/// A number whose high bits look random, however regular the numbers are that this is called with.
#[inline]
fn scramble(number: u64) -> u64 {
    let fold = |bits: u64| bits ^ bits >> 32;
    spread(fold(spread(fold(spread(number)))))
}

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    /// A place behind the front that has the wanted fraction of the slots' events before it, by a sample.
    /// If there are not so many events, it is the end.
    #[inline(never)]
    pub(super) fn choose_horizon<T>(&self, slots: &Slots<T>) -> Place {
        let end = slots.end() as usize;
        let one_in = self.horizon.reach.one_in();
        if one_in == 1 {
            return Place::END;
        }
        // The sample is of `wanted × one_in` slots, and its `wanted` earliest events are kept in `least`.
        let wanted = (end / (16 * NARROW)).clamp(2, SAMPLED);
        // The slots are cut in that many equal parts. This is the length of one, with 32 bits of fraction.
        let part = ((end as u64) << 32) / (wanted * one_in) as u64;
        let (mut least, seed) = ([Place::END; SAMPLED], scramble(self.next_seq));
        for index in 0..(wanted * one_in) as u64 {
            // One slot from each part, at random. Any pattern in the offsets could be in step with one in
            // the times.
            let offset = (part >> 32) * (scramble(seed.wrapping_add(index)) >> 32);
            let slot = ((index * part + offset) >> 32) as u32;
            let (place, mark) = (slots.position(slot).place(slot), slots.position(slot).mark);
            if place.is_before(&least[wanted - 1])
                && !mark.is(State::IDLE)
                && !mark.is(State::FRONT)
            {
                let mut hole = wanted - 1;
                while hole > 0 && place.is_before(&least[hole - 1]) {
                    least[hole] = least[hole - 1];
                    hole -= 1;
                }
                least[hole] = place;
            }
        }
        least[wanted - 1]
    }

    /// Moves the horizon on. Like the next two, it says how many steps it took.
    #[inline(never)]
    pub(super) fn start_scan<T>(&mut self, slots: &Slots<T>) -> usize {
        let end = slots.end() as usize;
        // Tickets from before the horizon was set would otherwise keep their memory until they are due.
        if self.queue.len() > end / 4 && self.try_start_emptying(slots) {
            return 1;
        }
        self.horizon.reach.move_on(self.next_seq, end, self.affordable_backlog());
        self.horizon.set(self.choose_horizon(slots), Phase::Scanning { next: 0 });
        self.update_scan_work(slots);
        STRIDE_STEPS
    }

    /// Gives tickets to the far events that the horizon has passed, in a few slots from `next` on.
    #[inline(never)]
    pub(super) fn scan_some<T>(&mut self, slots: &mut Slots<T>, next: u32) -> usize {
        let (last, mut steps) = (self.horizon.last, STRIDE_STEPS);
        let positions = slots.positions_from(next, STRIDE);
        let count = positions.len() as u32;
        // Whether an event is near is a toss-up, so this loop only gathers a bit for each.
        let mut near = positions.rfold(0, |near, it| 2 * near + u64::from(it.key() <= last.key));
        while near != 0 {
            let slot = next + near.trailing_zeros();
            near &= near - 1;
            let position = slots.position_mut(slot);
            if position.mark.is(State::FAR) && position.place(slot) <= last {
                self.issue_ticket(slot, position, State::UNORDERED);
                steps += 1;
            }
        }
        if next + count < slots.end() {
            self.horizon.phase = Phase::Scanning { next: next + count };
        } else {
            self.horizon.set(last, Phase::Serving);
            self.update_scan_work(slots);
            // The scan's own tickets have grown the backlog, so the next review cannot judge by it.
            self.horizon.wasteful_backlog = usize::MAX;
        }
        steps
    }

    /// Makes far a few of the events in the queue or the overflow list. Once both are empty, it starts a
    /// scan.
    #[inline(never)]
    pub(super) fn empty_some<T>(&mut self, slots: &mut Slots<T>) -> usize {
        let steps = (0..BATCH).take_while(|_| self.empty_one(slots)).count();
        if steps > 0 { steps } else { self.start_scan(slots) }
    }

    #[inline]
    fn empty_one<T>(&mut self, slots: &mut Slots<T>) -> bool {
        if let Some(Event { payload: &ticket, .. }) = self.queue.peek() {
            self.queue.remove_first();
            self.look_ahead(slots);
            let state = slots.position_mut(ticket.slot()).mark.redeem(ticket, State::FAR);
            self.backlog -= usize::from(state != State::ORDERED);
        } else if let Some(Place { slot, .. }) = self.overflow.pop_first() {
            slots.position_mut(slot).mark.set_state(State::FAR);
            self.backlog -= 1;
        } else {
            return false;
        }
        true
    }
}
