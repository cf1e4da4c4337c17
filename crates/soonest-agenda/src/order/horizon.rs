//! The horizon, beyond which events get no tickets: when there is one, where it is, and how it moves.
//!
//! ```text
//!                  tombstones pile up               the queue has nothing before the horizon
//!   no horizon ───────────────────────▶ serving ──────────────────────────────────▶ scanning
//!       ▲                                │  ▲                                        │ ▲  │
//!       │              too many tickets  │  └────────────────────────────────────────┘ │  │
//!       │                                └─────────────▶ emptying ─────────────────────┘  │
//!       └──────────────────────────── the horizon has not paid for the scan ──────────────┘
//! ```
//!
//! A horizon is set where a sample says that it has an eighth of the events before it. So a scan reads
//! eight slots, one after the other, for each ticket that it issues. That costs less than the ticket.
//!
//! The invariant, while serving: **no far event comes before any other whose rank the horizon
//! includes.** Tickets that were issued while there was no horizon may lie beyond it, and stay good.
//! They are older than any far event of their rank, so they are rightly ahead of its late ticket.

use alloc::vec::Vec;

use soonest_core::backend::Rank;
use soonest_core::{Event, EventQueue, threshold};

use super::settle::PACE;
use super::{Order, Place, State, Ticket};
use crate::generator::spread;
use crate::slots::Slots;

/// A horizon has about one event in this many before it.
const SHARE: usize = threshold!(8, [2, 8, 3]);

/// The most slots in the sample by which a horizon is set.
const SAMPLE: usize = threshold!(256, [4, 32, 9]);

/// The slots that are scanned in one go, each with a bit in one word.
const STRIDE: usize = threshold!(64, [2, 8, 5]);

/// What a stride or a sample counts for, in steps such as a removal from the queue.
const STRIDE_STEPS: usize = 2;

/// Fewer tombstones than this are not worth a change of plan.
const FEW: usize = threshold!(48, [2, 6, 9]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// Events go from the queue to the front, up to the horizon if there is one.
    Serving,
    /// All tickets are being thrown away, to be rid of the tombstones. Their events become far.
    Emptying,
    /// The horizon has moved. In the slots before `next`, the events that it passed have tickets.
    Scanning { next: u32 },
}

#[derive(Clone)]
pub(super) struct Horizon {
    /// An event that is filed after this place is far. If there is no horizon, it is the end.
    last: Place,
    /// A smaller key is before the horizon, and may have an exact ticket. Zero unless serving.
    exact_below: u64,
    pub(super) phase: Phase,
    /// The part of the debt that stands for the scans to come.
    pub(super) reserve: usize,
    /// If the debt is over this at the next review, most tickets are being wasted.
    wasteful_debt: usize,
    /// If the sequence numbers have come this far when the horizon is reached, it has paid for itself.
    paid_at: u64,
    /// Whether the last horizon did not pay, so that there is to be none after this one.
    is_final: bool,
}

impl Horizon {
    pub(super) const NONE: Self = Self {
        last: Place::END,
        exact_below: u64::MAX,
        phase: Phase::Serving,
        reserve: 0,
        wasteful_debt: usize::MAX,
        paid_at: 0,
        is_final: false,
    };

    /// Whether there is no horizon, and no far event is left either.
    #[inline]
    pub(super) fn is_none(&self) -> bool {
        self.last.seq == Place::END.seq && self.phase == Phase::Serving
    }

    /// If true, an event with this key is far. If false, it still may be.
    #[inline(always)]
    pub(super) fn is_short_of(&self, key: u64) -> bool {
        key > self.last.key
    }

    /// If true, an event that is filed now with this key may have an exact ticket.
    #[inline(always)]
    pub(super) fn takes_exact_ticket(&self, key: u64) -> bool {
        key < self.exact_below
    }

    #[inline]
    pub(super) fn includes(&self, rank: Rank) -> bool {
        rank <= self.last.rank()
    }

    /// The state for an event that is being filed, and is not for the front.
    #[inline]
    pub(super) fn state_for(&self, place: Place) -> State {
        match self.phase {
            Phase::Serving if place <= self.last => State::EXACT,
            Phase::Scanning { .. } if place <= self.last => State::LATE,
            _ => State::FAR,
        }
    }

    /// A slot that has run out of tickets leaves no more tombstones, but shows the same waste.
    pub(super) fn note_lack_of_ticket(&mut self) {
        self.wasteful_debt = self.wasteful_debt.saturating_sub(1);
    }

    fn set(&mut self, last: Place, phase: Phase) {
        (self.last, self.phase) = (last, phase);
        self.exact_below = if phase == Phase::Serving { last.key } else { 0 };
    }
}

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    /// Sets a horizon if tombstones pile up, and empties the queue if it has too many all the same.
    #[inline(never)]
    pub(crate) fn review<T>(&mut self, slots: &mut Slots<T>) {
        let end = slots.end() as usize;
        let (interval, is_crowded) = (end / 32 + FEW, self.queue.len() >= 2 * end + FEW);
        let is_wasteful = self.debt > self.horizon.wasteful_debt;
        if self.horizon.is_none() && (is_wasteful || is_crowded) {
            self.horizon.set(self.choose_horizon(slots), Phase::Serving);
            (self.horizon.paid_at, self.horizon.is_final) = (self.next_seq, false);
        } else if is_wasteful && self.horizon.phase == Phase::Serving {
            self.horizon.set(self.choose_horizon(slots).min(self.horizon.last), Phase::Serving);
        }
        self.update_reserve(slots);
        self.settle(slots);
        if is_crowded && self.horizon.phase == Phase::Serving && self.try_start_emptying(slots) {
            self.settle(slots);
        }
        self.horizon.wasteful_debt = self.debt + interval * 2 / 3;
        self.review_at = self.end_seq.min(self.next_seq + interval as u64);
    }

    /// Starts to empty the queue, if it is mostly tombstones and the front will last through that.
    fn try_start_emptying<T>(&mut self, slots: &Slots<T>) -> bool {
        let is_stale = self.debt - self.horizon.reserve >= self.queue.len() * 2 / 3 + FEW / 2;
        let starts = is_stale && self.can_afford(self.debt);
        if starts {
            self.horizon.set(self.front.last().copied().unwrap_or(Place::START), Phase::Emptying);
            self.update_reserve(slots);
        }
        starts
    }

    /// Whether the front answers for such a debt, but for the little that one call can add.
    fn can_afford(&self, debt: usize) -> bool {
        debt <= PACE * (self.front.len() + 2)
    }

    /// A scan takes two steps for each event that it finds: one into the queue and one out. The
    /// reserve covers what is left of this scan, which spreads that over many calls. It also covers one
    /// more, in case all that this one finds is cancelled before it ends.
    fn update_reserve<T>(&mut self, slots: &Slots<T>) {
        let end = slots.end() as usize;
        let (unscanned, tickets) = match self.horizon.phase {
            Phase::Serving => (end, 0),
            Phase::Emptying => (end, self.queue.len()),
            Phase::Scanning { next } => (end - next as usize, 0),
        };
        let share = if self.horizon.is_final { 1 } else { SHARE };
        // In the rest of the debt are all tickets but the exact ones, and the events aside.
        let rest = self.debt - self.horizon.reserve;
        self.horizon.reserve = match self.horizon.is_none() {
            true => 0,
            false => 2 * (unscanned / share + end / SHARE) + tickets.saturating_sub(rest) + 1,
        };
        self.debt = rest + self.horizon.reserve;
    }

    /// A place behind the front, before which lie the events of about one slot in [`SHARE`]. If there
    /// are not so many events, it is the end.
    #[inline(never)]
    fn choose_horizon<T>(&self, slots: &Slots<T>) -> Place {
        let end = slots.end() as usize;
        let count = (end / 16).clamp(SHARE, SAMPLE) as u64;
        // One slot from each part, and not at the same offset, lest the times have that period.
        let sampled = (0..count).map(|part| {
            let offset = spread(self.next_seq + part) >> 32;
            let slot = (((part << 32 | offset) / count * end as u64) >> 32) as u32;
            let position = slots.position(slot);
            let is_behind = !position.mark.is(State::IDLE) && !position.mark.is(State::FRONT);
            if is_behind { position.place(slot) } else { Place::END }
        });
        *sampled.collect::<Vec<_>>().select_nth_unstable(count as usize / SHARE - 1).1
    }

    /// Moves the horizon on, or gives it up if it spared too few tickets to pay for a scan. Like the
    /// next two, it says how many steps it took.
    #[inline(never)]
    pub(super) fn start_scan<T>(&mut self, slots: &Slots<T>) -> usize {
        let end = slots.end() as usize;
        // Tickets from before the horizon was set would otherwise keep their memory until they are due.
        if self.queue.len() > end / 4 && self.try_start_emptying(slots) {
            return 1;
        }
        let has_paid = self.next_seq >= self.horizon.paid_at;
        let can_end = self.horizon.is_final && !has_paid && self.can_afford(2 * end);
        let last = if can_end { Place::END } else { self.choose_horizon(slots) };
        self.horizon.set(last, Phase::Scanning { next: 0 });
        self.horizon.is_final = !has_paid;
        self.horizon.paid_at = self.next_seq + end as u64 / 16;
        STRIDE_STEPS
    }

    /// Gives tickets to the far events that the horizon has passed, in a few slots from `next` on.
    #[inline(never)]
    pub(super) fn scan_some<T>(&mut self, slots: &mut Slots<T>, next: u32) -> usize {
        let (last, mut steps) = (self.horizon.last, STRIDE_STEPS);
        // Whether an event is near is a toss-up, so the branches are left until after this loop.
        let (mut near, mut count) = (0_u64, 0);
        for position in slots.positions_from(next).take(STRIDE) {
            near |= u64::from((position.key() <= last.key) & position.mark.is(State::FAR)) << count;
            count += 1;
        }
        while near != 0 {
            let slot = next + near.trailing_zeros();
            near &= near - 1;
            let position = slots.position_mut(slot);
            if position.place(slot) <= last {
                self.issue_ticket(slot, position, State::LATE);
                steps += 1;
            }
        }
        self.horizon.paid_at += 2 * (steps - STRIDE_STEPS) as u64;
        if next + count < slots.end() {
            self.horizon.phase = Phase::Scanning { next: next + count };
        } else {
            self.horizon.set(last, Phase::Serving);
        }
        self.update_reserve(slots);
        self.horizon.wasteful_debt = usize::MAX;
        steps
    }

    /// Throws one ticket away, or takes one event from aside. With none left, it starts a scan.
    #[inline(never)]
    pub(super) fn empty_some<T>(&mut self, slots: &mut Slots<T>) -> usize {
        if let Some(Event { payload: &ticket, .. }) = self.queue.peek() {
            self.queue.drop_first(true);
            self.look_ahead(slots);
            let position = slots.position_mut(ticket.slot());
            let state = position.mark.state_of(ticket);
            position.mark.release(ticket);
            self.debt -= usize::from(state != Some(State::EXACT));
            if state.is_some() {
                position.mark.set_state(State::FAR);
            }
        } else if let Some(Place { slot, .. }) = self.aside.pop_first() {
            slots.position_mut(slot).mark.set_state(State::FAR);
            self.debt -= 1;
        } else {
            return self.start_scan(slots);
        }
        self.update_reserve(slots);
        1
    }
}
