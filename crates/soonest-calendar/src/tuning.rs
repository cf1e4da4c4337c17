//! How many days a year has, and how wide they are.

use core::array;
use core::ops::RangeInclusive;

use crate::pool::Pool;
use crate::year::{PAGE, Width};

const FEW: usize = PAGE / 2;
const YEAR_IN_DELAYS: u128 = 2;
const PATIENCE: usize = if cfg!(any(test, fuzzing)) { 1 } else { 4 };
const SAMPLES: usize = 16;

/// The days for a calendar of `len` events.
pub(crate) fn days_for(len: usize) -> usize {
    if len < FEW { 0 } else { (2 * len).next_power_of_two() }
}

/// The numbers of events at which a year of `days` is kept.
#[inline]
pub(crate) fn lens_for(days: usize) -> RangeInclusive<usize> {
    days.div_ceil(8)..=days.max(FEW) - 1
}

fn width_for(span: u128, events: usize, len: usize, days: usize) -> Width {
    Width::at_least(YEAR_IN_DELAYS * span * len as u128 / (events as u128 * days as u128))
}

/// A width that suits the events of a compact pool.
pub(crate) fn sampled_width<T>(pool: &Pool<T>, days: usize) -> Width {
    let len = pool.len();
    let mut keys: [u64; SAMPLES + 1] = array::from_fn(|i| pool.key(i * (len - 1) / SAMPLES));
    keys.sort_unstable();
    let mut gaps: [u64; SAMPLES] = array::from_fn(|i| keys[i + 1] - keys[i]);
    gaps.sort_unstable();
    let gaps = &gaps[gaps.partition_point(|&gap| gap == 0)..];
    let median = gaps.get(gaps.len() / 2).copied().unwrap_or(0);
    width_for(u128::from(median) * gaps.len() as u128, len, len, days)
}

/// Steps that a better width might have saved.
#[derive(Clone, Copy)]
pub(crate) struct Waste {
    /// Spent on empty pages and on events of later years: the days are too narrow.
    pub(crate) searching: usize,
    /// Spent on ordering the events of a day: the days are too wide.
    pub(crate) crowding: usize,
}

/// What has happened since the last review.
#[derive(Clone)]
pub(crate) struct Ledger {
    pub(crate) waste: Waste,
    pub(crate) removals: u64,
    /// The first key at the last review.
    opening_key: u64,
}

pub(crate) enum Verdict {
    Keep,
    Resample,
    Use(Width),
}

impl Ledger {
    pub(crate) const fn new(opening_key: u64) -> Self {
        Self { waste: Waste { searching: 0, crowding: 0 }, removals: 0, opening_key }
    }

    #[inline]
    pub(crate) fn review_is_due(&self, len: usize) -> bool {
        self.waste.searching + self.waste.crowding > PATIENCE * (len + 2 * PAGE)
    }

    pub(crate) fn review(&self, first_key: u64, len: usize, days: usize, width: Width) -> Verdict {
        let Waste { searching, crowding } = self.waste;
        if (searching + crowding) as u64 <= self.removals {
            return Verdict::Keep;
        }
        if first_key <= self.opening_key || self.removals == 0 {
            return Verdict::Resample;
        }
        let span = u128::from(first_key - self.opening_key);
        let observed = width_for(span, self.removals as usize, len, days);
        Verdict::Use(if searching > crowding {
            observed.max(width.doubled())
        } else {
            observed.min(width)
        })
    }
}
