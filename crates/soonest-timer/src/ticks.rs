//! When a periodic alarm ticks: on a grid of whole periods, however the clock moves.

use std::time::Duration;

use crate::time::{Nanos, nanos};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticks {
    /// More than zero. The grid is every whole number of periods before and after `next`.
    pub(crate) period: Duration,
    /// No tick comes before the one that the caller asked for.
    first: Nanos,
    /// The latest tick that has fired or was missed, or `first` if there is none.
    last: Nanos,
    next: Nanos,
}

/// Panics, at the caller's place, if a period is zero.
#[track_caller]
pub(crate) fn check_period(period: Duration) {
    assert!(!period.is_zero(), "the period of an alarm must be more than zero");
}

impl Ticks {
    #[inline]
    pub(crate) fn new(first: Nanos, period: Duration) -> Self {
        Self { period, first, last: first, next: first }
    }

    pub(crate) fn next(&self) -> Nanos {
        self.next
    }

    /// Passes every tick up to `now`, of which there is at least one, and says how many more.
    pub(crate) fn advance(&mut self, now: Nanos) -> u64 {
        let period = nanos(self.period);
        let missed = (now - self.next) / period;
        self.last = self.next + missed * period;
        self.next = self.last + period;
        missed.try_into().unwrap_or(u64::MAX)
    }

    /// Goes back to the first tick after `now`, for a clock that was set back, and says whether it
    /// did. It does not go back to the very tick that fired last, or a small correction of the
    /// clock would run a daily job twice.
    pub(crate) fn rewind(&mut self, now: Nanos) -> bool {
        let period = nanos(self.period);
        let earliest = self.first.max(now + 1);
        let tick = earliest + (self.next - earliest).rem_euclid(period);
        let rewinds = tick < self.last;
        if rewinds {
            (self.last, self.next) = (tick, tick);
        }
        rewinds
    }
}
