//! The simulated clock, which refuses times in the past and notices when it is stuck.
//!
//! A float clock grows coarse: at 262144 an `f32` moves in steps of 1/32, so a delay of 0.01 is
//! *lost* in rounding. Now and then that is harmless, and so is a whole crowd of events that each
//! lose one. But an event that repeats with such a delay would run for ever at one time.

use crate::error::Cause;
use crate::time::{SimTime, is_before, is_same};

/// How many events may lose a delay at one reading of the clock, besides one for each that is
/// pending by then. A loop gets there within a millisecond or so.
const PATIENCE: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock<K> {
    now: K,
    /// Whether the event that is being handled has lost a delay. It counts only once.
    has_lost: bool,
    losses: Losses<K>,
}

/// The events that have lost a delay at one reading of the clock.
#[derive(Clone, Copy, Debug)]
struct Losses<K> {
    at: K,
    count: usize,
    limit: usize,
}

impl<K> Losses<K> {
    fn none(at: K) -> Self {
        Self { at, count: 0, limit: PATIENCE }
    }
}

impl<K: Copy> Clock<K> {
    pub(crate) fn new(now: K) -> Self {
        Self { now, has_lost: false, losses: Losses::none(now) }
    }

    #[inline]
    pub(crate) fn now(&self) -> K {
        self.now
    }

    /// Moves on to the next event, or to the bound of a run.
    #[inline]
    pub(crate) fn advance(&mut self, time: K) {
        (self.now, self.has_lost) = (time, false);
    }
}

impl<K: SimTime> Clock<K> {
    #[inline]
    pub(crate) fn check_not_past(&self, time: K) -> Result<(), Cause<K>> {
        if is_before(time, self.now) {
            Err(Cause::InThePast { time, now: self.now })
        } else {
            Ok(())
        }
    }

    /// The time `delay` from now, while `pending` events are scheduled.
    #[inline]
    pub(crate) fn after(&mut self, delay: K, pending: usize) -> Result<K, Cause<K>> {
        let now = self.now;
        let time = now.after(delay).ok_or(Cause::Overflow { now, delay })?;
        if is_same(time, now) && !is_same(delay, K::ZERO) {
            self.lose(delay, pending)?;
        }
        Ok(time)
    }

    #[cold]
    fn lose(&mut self, delay: K, pending: usize) -> Result<(), Cause<K>> {
        let Self { now, ref mut has_lost, ref mut losses } = *self;
        if is_before(delay, K::ZERO) {
            return Err(Cause::NegativeDelay(delay));
        }
        if !is_same(losses.at, now) {
            *losses = Losses::none(now);
        }
        if !*has_lost {
            *has_lost = true;
            losses.count += 1;
            if losses.count == PATIENCE {
                losses.limit += pending;
            }
        }
        if losses.count > losses.limit { Err(Cause::Stalled { now, delay }) } else { Ok(()) }
    }
}
