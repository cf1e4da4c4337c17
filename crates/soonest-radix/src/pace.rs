//! What the queue has lately been doing, by which it chooses how long its runs should be.
//!
//! A refill has a fixed cost, so long runs are cheaper for each event. But the longer a run, the more
//! adds fall inside it, and the more entries each must shift: the cost of that grows with the square
//! of its length. The best length is that at which the two costs are equal.

use soonest_core::backend::{Rank, key_of};

use crate::tuning::{AIM_MAX, AIM_MIN, CUT_COST, DEEP_COST, PACE_SAMPLE, REFILL_COST};

#[derive(Clone, Copy)]
struct Tally {
    /// The events that have gone through the run.
    events: u64,
    runs: u64,
    /// What adds into the run have cost, counted in moves.
    cost: u64,
}

impl Tally {
    const ZERO: Self = Self { events: 0, runs: 0, cost: 0 };
}

#[derive(Clone)]
pub(crate) struct Pace {
    /// What the adds into the present run have cost, counted in moves.
    cost: usize,
    /// Past this cost, the queue asks whether to cut the run.
    budget: usize,
    /// The number of those adds. It is narrower than the cost so that the compiler does not add to both in one
    /// vector, which would stall on the store before it.
    inserts: u32,
    /// The entries that the present run began with.
    first_len: usize,
    /// What has happened since the queue was at the key `since`.
    lately: Tally,
    since: u64,
    /// All before that, with older parts counting for less.
    history: Tally,
    /// The ticks between one event and the next.
    gap: Option<f64>,
    best_len: usize,
}

impl Pace {
    pub(crate) const fn new() -> Self {
        Self {
            inserts: 0,
            cost: 0,
            budget: CUT_COST,
            first_len: 0,
            lately: Tally::ZERO,
            since: 0,
            history: Tally::ZERO,
            gap: None,
            best_len: AIM_MAX,
        }
    }

    #[inline(always)]
    pub(crate) fn note_insert(&mut self, cost: usize) {
        self.inserts = self.inserts.wrapping_add(1);
        self.cost += cost;
    }

    /// Whether the adds into the run have cost enough to ask if it should be cut.
    #[inline(always)]
    pub(crate) fn is_over_budget(&self) -> bool {
        self.cost > self.budget
    }

    /// Whether those adds have cost more, on average, than buckets would have.
    pub(crate) fn inserts_are_deep(&self) -> bool {
        self.cost > (self.inserts as usize).saturating_mul(DEEP_COST)
    }

    pub(crate) fn first_len(&self) -> usize {
        self.first_len
    }

    /// Takes note of a new run of `len` entries.
    #[inline]
    pub(crate) fn note_refill(&mut self, len: usize) {
        self.begin_account(len, 0, len);
    }

    /// Takes note that the run has given `returned` entries back to the bands, and kept `len`.
    #[inline]
    pub(crate) fn note_cut(&mut self, returned: usize, len: usize) {
        self.begin_account(0, returned, len);
    }

    /// Gives a new budget to a run of `len` entries that has used its own up, but is not worth cutting.
    #[inline]
    pub(crate) fn renew_budget(&mut self, len: usize) {
        self.begin_account(0, 0, len);
    }

    /// Adds the present run's costs to the tally, and starts again with a run that took in `added` entries
    /// or gave `returned` ones back, and now has `len`.
    #[inline]
    fn begin_account(&mut self, added: usize, returned: usize, len: usize) {
        let Tally { events, runs, cost } = self.lately;
        let events =
            (events + u64::from(self.inserts) + added as u64).saturating_sub(returned as u64);
        self.lately = Tally { events, runs: runs + 1, cost: cost + self.cost as u64 };
        (self.inserts, self.cost) = (0, 0);
        // Cutting and refilling this run would cost about three moves for each entry.
        self.budget = CUT_COST + 3 * len;
        self.first_len = if added > 0 { added } else { self.first_len.min(len) };
    }

    /// Takes stock if enough has happened. The queue has come as far as `rank`.
    #[inline]
    pub(crate) fn review(&mut self, rank: Rank) {
        let Tally { events, runs, .. } = self.lately;
        // Among ties no time passes, so the sample must be longer to tell the pace.
        let enough = if key_of(rank) == self.since { 32 * PACE_SAMPLE } else { PACE_SAMPLE };
        if events >= enough as u64 && runs >= 8.min(PACE_SAMPLE as u64) {
            self.take_stock(key_of(rank));
        }
    }

    #[cold]
    fn take_stock(&mut self, key: u64) {
        let (old, new) = (self.history, self.lately);
        self.gap = key.checked_sub(self.since).map(|ticks| ticks as f64 / new.events as f64);
        self.history = Tally {
            events: old.events - old.events / 8 + new.events,
            runs: old.runs - old.runs / 8 + new.runs,
            cost: old.cost - old.cost / 8 + new.cost,
        };
        let [events, runs, cost] = [self.history.events, self.history.runs, self.history.cost + 1]
            .map(|count| count as f64);
        // For each event, a run of length n costs REFILL_COST / n in refills, and something in
        // proportion to n in moves. The history's mean length and cost give that proportion.
        let squared = events * events * REFILL_COST as f64 / (runs * cost);
        self.best_len = (squared as usize).isqrt();
        (self.lately, self.since) = (Tally::ZERO, key);
    }

    pub(crate) fn is_known(&self) -> bool {
        self.gap.is_some()
    }

    /// The ticks between events, for those from `rank` on. If that is far beyond where the pace would
    /// have taken the queue by now, the events have thinned out.
    pub(crate) fn gap_up_to(&self, rank: Rank, aim: usize) -> Option<f64> {
        let ticks = key_of(rank).saturating_sub(self.since) as f64;
        let lately = ticks / (self.lately.events + aim as u64) as f64;
        self.gap.map(|gap| gap.max(lately / 4.0))
    }

    /// The length of run to aim at in a queue of `len` events. On hold the best is about 1.5 √len.
    #[inline]
    pub(crate) fn aim(&self, len: usize) -> usize {
        // The power of two that is nearest to √len is near enough, and takes only a shift.
        let root = 1 << len.max(1).ilog2().div_ceil(2);
        // A run takes memory beside that of the buckets, so it is kept to about a fifth of the queue.
        self.best_len.min(root * 3 / 2).clamp(AIM_MIN, AIM_MAX).min(len / 5 + 2)
    }
}
