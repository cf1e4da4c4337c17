//! The horizon, beyond which events get no tickets: when there is one, and how far out.
//!
//! # An example
//!
//! A server has 16,000 timeouts, due evenly over the next 32 seconds. It moves each one 32 seconds ahead
//! whenever its connection has traffic, so nearly none comes due.
//!
//! 1. At first there is no horizon, and each move leaves a tombstone. A *review*, which comes every
//!    548 moves at this size, sees that more than two thirds of them did.
//! 2. So it sets a horizon with about one event in 16 before it. It samples 384 slots, and takes the
//!    24th earliest, which is due in about 2 seconds.
//! 3. A move to 32 seconds ahead is now far. It writes to the event's slot, and that is all.
//! 4. When nothing is left before the horizon, a new sample moves it on. A scan reads all 16,000 slots
//!    in a row, and gives tickets to the far events that are now before it, about a thousand.
//!    Reading 16 slots costs less than one ticket.
//! 5. That scan is reckoned at 4,384 steps, and a call does about 192. So 23 events were put in the front
//!    list beforehand, and callers are served from those while the scan goes on.
//!
//! # The phases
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
//! The invariant, while serving: **no far event comes before any other whose rank the horizon
//! includes.** Tickets that were issued while there was no horizon may lie beyond it, and stay good.
//! They are older than any far event of their rank, so they are rightly ahead of the ticket that it gets.

use soonest_core::backend::Rank;
use soonest_core::{EventQueue, threshold};

use super::Order;
use super::settle::WORK_BUDGET;
use crate::position::Place;
use crate::slots::Slots;
use crate::ticket::{State, Ticket};

/// An agenda of n slots is reviewed this often in n adds and moves. Until the second review, tombstones
/// pile up unchecked: with 16, a delay queue of a million took 3% more memory.
const REVIEWS: usize = 32;

/// Fewer tombstones than this are not worth a change of plan.
const FEW: usize = threshold!(48, [2, 6, 9]);

/// More steps than any front can last through. With this backlog, each call does all the work that it may.
const ENDLESS: usize = usize::MAX / 2;

/// The nearest horizon has one event in this many before it. At 8, timeouts were 5% slower.
pub(super) const NARROW: usize = threshold!(16, [3, 16, 5]);
const WIDE: usize = threshold!(4, [2, 4, 2]);

/// For each level of [`Reach`], the horizon has one event in this many before it. The last level is no
/// horizon at all.
///
/// A wider horizon takes a longer scan, and the front must grow beforehand to last through that. So
/// each width has two levels: at the second, the front grows for the next width.
const ONE_IN: [usize; 5] = [NARROW, NARROW, WIDE, WIDE, 1];

/// So many slots are scanned in the time that it takes to issue a ticket and take it back.
const SLOTS_FOR_A_TICKET: usize = 32;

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
    /// A smaller key is before the horizon, and may have an ordered ticket. Zero unless serving.
    ordered_below: u64,
    pub(super) phase: Phase,
    /// The steps that are allowed for the next scan.
    pub(super) scan_work: usize,
    /// If the backlog is over this at the next review, most tickets are being wasted.
    pub(super) wasteful_backlog: usize,
    pub(super) reach: Reach,
}

impl Horizon {
    pub(super) const NONE: Self = Self {
        last: Place::END,
        ordered_below: u64::MAX,
        phase: Phase::Serving,
        scan_work: 0,
        wasteful_backlog: usize::MAX,
        reach: Reach::narrow(0),
    };

    /// Whether there is no horizon, and no far event is left either.
    #[inline]
    pub(super) fn is_none(&self) -> bool {
        self.last.seq == Place::END.seq && self.phase == Phase::Serving
    }

    /// The quick test for a far event. One that has the horizon's own key fails it, but may be far too.
    #[inline(always)]
    pub(super) fn is_surely_far(&self, key: u64) -> bool {
        key > self.last.key
    }

    /// The quick test for whether an event that is filed now may have an ordered ticket.
    #[inline(always)]
    pub(super) fn takes_ordered_ticket(&self, key: u64) -> bool {
        key < self.ordered_below
    }

    #[inline]
    pub(super) fn includes(&self, rank: Rank) -> bool {
        rank <= self.last.rank()
    }

    /// The state for an event that is being filed, and is not for the front.
    #[inline]
    pub(super) fn state_for(&self, place: Place) -> State {
        match self.phase {
            Phase::Serving if place <= self.last => State::ORDERED,
            Phase::Scanning { .. } if place <= self.last => State::UNORDERED,
            _ => State::FAR,
        }
    }

    /// Counts a move that found its slot out of tickets. It leaves no tombstone for the next review to
    /// see, but is as much a sign of waste, so the bar is lowered instead.
    pub(super) fn note_lack_of_ticket(&mut self) {
        self.wasteful_backlog = self.wasteful_backlog.saturating_sub(1);
    }

    pub(super) fn set(&mut self, last: Place, phase: Phase) {
        (self.last, self.phase) = (last, phase);
        self.ordered_below = if phase == Phase::Serving { last.key } else { 0 };
    }
}

/// How far out the horizon is set, by how well the last one has paid for itself.
///
/// A horizon spares the tickets of the events that are cancelled or moved while they are beyond it. It
/// costs a scan, and an unordered ticket is about twice the work of an ordered one. A horizon that is too
/// near spares few, so then the next is set further out, and in the end there is none.
#[derive(Clone)]
pub(super) struct Reach {
    /// An index into [`ONE_IN`].
    level: usize,
    /// The sequence number when this horizon was set.
    since: u64,
    /// What it has been [charged](Self::charge) since then.
    cost: u64,
}

impl Reach {
    const fn narrow(seq: u64) -> Self {
        Self { level: 0, since: seq, cost: 0 }
    }

    /// This horizon has about one event in so many before it.
    pub(super) fn one_in(&self) -> usize {
        ONE_IN[self.level]
    }

    /// The same for the next level, which the front is made ready for.
    #[inline]
    fn next_one_in(&self) -> usize {
        ONE_IN.get(self.level + 1).map_or(1, |&one_in| one_in)
    }

    /// Takes note of work that this horizon has not spared, in tickets.
    #[inline]
    pub(super) fn charge(&mut self, cost: usize) {
        self.cost += cost as u64;
    }

    /// Chooses the level of the next horizon, in an agenda of `end` slots whose front lasts through
    /// `affordable` steps.
    pub(super) fn move_on(&mut self, seq: u64, end: usize, affordable: usize) {
        // Without a horizon, each event that was filed would have cost one ticket.
        let (filed, cost) = (seq - self.since, self.cost + (end / SLOTS_FOR_A_TICKET) as u64);
        let mut level = if filed > 2 * cost {
            0
        } else if filed > cost {
            // The horizon has paid for itself, so it goes back to the first level of its width.
            self.level & !1
        } else if filed > cost / 4 {
            self.level + 1
        } else {
            ONE_IN.len() - 1
        };
        while level > 1 && scan_work(end, ONE_IN[level]) > affordable {
            level -= 1;
        }
        *self = Self { level, ..Self::narrow(seq) };
    }
}

/// The steps to allow for a scan of `end` slots, which is to find the events of one in `one_in` of them.
///
/// Each event that it finds takes two steps: one into the queue, and one out. But the horizon comes from
/// a sample, so it may find more. This allows for twice as many, and for a few hundred steps more, since
/// a small agenda takes a small sample. With what a call may do beyond its [`WORK_BUDGET`], that falls
/// short in less than one scan in a hundred million.
fn scan_work(end: usize, one_in: usize) -> usize {
    (4 * (end / one_in) + 2 * WORK_BUDGET).min(2 * end + 1)
}

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    /// Sets a horizon, or draws it in, if tombstones pile up. Empties the queue if it has too many all
    /// the same. It also [settles](Self::settle), so the caller need not.
    #[inline(never)]
    pub(crate) fn review<T>(&mut self, slots: &mut Slots<T>) {
        let is_wasteful = self.backlog > self.horizon.wasteful_backlog;
        if self.review_seats(slots, is_wasteful || !self.horizon.is_none()) {
            return;
        }
        let end = slots.end() as usize;
        // Tombstones that pile up slowly pass every review, but not this limit on their memory.
        let is_crowded = self.queue.len() >= 2 * end + FEW;
        if self.horizon.is_none() && (is_wasteful || is_crowded) {
            self.horizon.reach = Reach::narrow(self.next_seq);
            self.horizon.set(self.choose_horizon(slots), Phase::Serving);
        } else if is_wasteful && self.horizon.phase == Phase::Serving {
            self.horizon.set(self.choose_horizon(slots).min(self.horizon.last), Phase::Serving);
        }
        self.update_scan_work(slots);
        if is_crowded && self.horizon.phase == Phase::Serving {
            self.try_start_emptying(slots);
        }
        self.settle(slots);
        // The next review finds waste if two in three of the adds and moves till then grow the backlog.
        let interval = end / REVIEWS + FEW;
        self.horizon.wasteful_backlog = self.backlog + interval * 2 / 3;
        self.review_at = self.end_seq.min(self.next_seq + interval as u64);
    }

    /// Starts to empty the queue, if it is mostly tombstones and the front will last through that.
    pub(super) fn try_start_emptying<T>(&mut self, slots: &Slots<T>) -> bool {
        // What is not the scan's part of the backlog is nearly all tombstones.
        let tombstones = self.backlog - self.horizon.scan_work;
        let is_mostly_tombstones = tombstones >= self.queue.len() * 2 / 3 + FEW / 2;
        let starts = is_mostly_tombstones && self.backlog <= self.affordable_backlog();
        if starts {
            // With the horizon right behind the front, every other event is far.
            self.horizon.set(self.front.last().copied().unwrap_or(Place::START), Phase::Emptying);
            self.update_scan_work(slots);
        }
        starts
    }

    /// The steps that can be done before the front runs out, those of the present call among them.
    pub(super) fn affordable_backlog(&self) -> usize {
        WORK_BUDGET * (self.front.len() + 1)
    }

    /// While serving, the next scan's work is in the backlog so that the front grows long enough to last
    /// through it. The front cannot grow again until the scan ends, since the next events may all be in
    /// the last slots. So once a scan has begun, it goes as fast as it may.
    pub(super) fn update_scan_work<T>(&mut self, slots: &Slots<T>) {
        self.backlog -= self.horizon.scan_work;
        self.horizon.scan_work = match self.horizon.phase {
            _ if self.horizon.is_none() => 0,
            Phase::Serving => scan_work(slots.end() as usize, self.horizon.reach.next_one_in()),
            Phase::Emptying | Phase::Scanning { .. } => ENDLESS,
        };
        self.backlog += self.horizon.scan_work;
    }
}
