//! The horizon, beyond which events get no tickets: when there is one, and what it adds to the debt.
//!
//! ```text
//!                 tombstones pile up                 nothing is left before the horizon
//!   no horizon ─────────────────────▶ serving ─────────────────────────────────────────▶ scanning
//!       ▲                              │   ▲                                             │  ▲  │
//!       │                              │   └─────────────────────────────────────────────┘  │  │
//!       │                              └─ they pile up all the same ─▶ emptying ────────────┘  │
//!       └─────────────────────────── the scan was for all far events ──────────────────────────┘
//! ```
//!
//! A horizon is set where a sample says that it has a certain [share](super::reach) of the events
//! before it, usually a sixteenth. A [scan](super::scan) then reads sixteen slots, one after the other,
//! for each ticket that it issues. That costs less than the ticket.
//!
//! The invariant, while serving: **no far event comes before any other whose rank the horizon
//! includes.** Tickets that were issued while there was no horizon may lie beyond it, and stay good.
//! They are older than any far event of their rank, so they are rightly ahead of its late ticket.

use soonest_core::backend::Rank;
use soonest_core::{EventQueue, threshold};

use super::reach::{Reach, scan_debt};
use super::settle::PACE;
use super::{Order, Place, State, Ticket};
use crate::slots::Slots;

/// The reviews in as many adds and moves as there are slots. Until the second of them, tombstones pile
/// up unchecked: with 16, a delay queue of a million took 3% more memory.
const REVIEWS: usize = 32;

/// Fewer tombstones than this are not worth a change of plan.
const FEW: usize = threshold!(48, [2, 6, 9]);

/// A debt that no front answers for, so that each call does all the work that it may.
const URGENT: usize = usize::MAX / 2;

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
    pub(super) last: Place,
    /// A smaller key is before the horizon, and may have an exact ticket. Zero unless serving.
    exact_below: u64,
    pub(super) phase: Phase,
    /// The part of the debt that stands for the next scan.
    pub(super) reserve: usize,
    /// If the debt is over this at the next review, most tickets are being wasted.
    pub(super) wasteful_debt: usize,
    pub(super) reach: Reach,
}

impl Horizon {
    pub(super) const NONE: Self = Self {
        last: Place::END,
        exact_below: u64::MAX,
        phase: Phase::Serving,
        reserve: 0,
        wasteful_debt: usize::MAX,
        reach: Reach::narrow(0),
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

    pub(super) fn set(&mut self, last: Place, phase: Phase) {
        (self.last, self.phase) = (last, phase);
        self.exact_below = if phase == Phase::Serving { last.key } else { 0 };
    }
}

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    /// Sets a horizon, or draws it in, if tombstones pile up. Empties the queue if it has too many all
    /// the same. This is in place of [`settle`](Self::settle).
    #[inline(never)]
    pub(crate) fn review<T>(&mut self, slots: &mut Slots<T>) {
        let is_wasteful = self.debt > self.horizon.wasteful_debt;
        if self.review_seats(slots, is_wasteful || !self.horizon.is_none()) {
            return;
        }
        let end = slots.end() as usize;
        let (interval, is_crowded) = (end / REVIEWS + FEW, self.queue.len() >= 2 * end + FEW);
        if self.horizon.is_none() && (is_wasteful || is_crowded) {
            self.horizon.reach = Reach::narrow(self.next_seq);
            self.horizon.set(self.choose_horizon(slots), Phase::Serving);
        } else if is_wasteful && self.horizon.phase == Phase::Serving {
            self.horizon.set(self.choose_horizon(slots).min(self.horizon.last), Phase::Serving);
        }
        self.update_reserve(slots);
        if is_crowded && self.horizon.phase == Phase::Serving {
            self.try_start_emptying(slots);
        }
        self.settle(slots);
        self.horizon.wasteful_debt = self.debt + interval * 2 / 3;
        self.review_at = self.end_seq.min(self.next_seq + interval as u64);
    }

    /// Starts to empty the queue, if it is mostly tombstones and the front will last through that.
    pub(super) fn try_start_emptying<T>(&mut self, slots: &Slots<T>) -> bool {
        let is_stale = self.debt - self.horizon.reserve >= self.queue.len() * 2 / 3 + FEW / 2;
        let starts = is_stale && self.debt <= self.affordable_debt();
        if starts {
            self.horizon.set(self.front.last().copied().unwrap_or(Place::START), Phase::Emptying);
            self.update_reserve(slots);
        }
        starts
    }

    /// The debt that the front answers for, together with the present call.
    pub(super) fn affordable_debt(&self) -> usize {
        PACE * (self.front.len() + 1)
    }

    /// While serving, the reserve has the front grow long enough to last through the next scan. The
    /// front cannot grow again until that ends, and its events may all be in the last slots. So once
    /// it has begun, it goes as fast as it may.
    pub(super) fn update_reserve<T>(&mut self, slots: &Slots<T>) {
        let reserve = match self.horizon.phase {
            _ if self.horizon.is_none() => 0,
            Phase::Serving => scan_debt(slots.end() as usize, self.horizon.reach.next_share()),
            Phase::Emptying | Phase::Scanning { .. } => URGENT,
        };
        self.debt = self.debt - self.horizon.reserve + reserve;
        self.horizon.reserve = reserve;
    }
}
