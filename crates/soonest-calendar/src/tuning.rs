//! How many days a year has, and how wide they are.
//!
//! The days follow the number of events. Their width is first guessed from a sample of the events,
//! and then corrected by what it has cost: once the steps wasted outweigh a rebuild, the width is
//! set from the pace at which time has really gone by. So a rebuild is always paid for by the waste
//! before it, and a change of scale is noticed though the size stays the same.

use core::array;
use core::ops::RangeInclusive;

use soonest_core::threshold;

use crate::pool::Pool;
use crate::year::{PAGE, Waste, Width};

/// Fewer events than this need no year: they all belong to today.
const FEW: usize = PAGE.div_ceil(4) + 1;
/// A year spans about this many mean delays, so that few events belong to a later one.
const YEAR_IN_DELAYS: u128 = 2;
/// The steps wasted, for each event in the queue, before the width is reviewed.
const PATIENCE: usize = threshold!(4, [1, 1, 2]);
/// The gaps whose median gives a first width. A median is not misled by a few far events.
const SAMPLES: usize = 16;

/// The days for a calendar of `len` events.
pub(crate) fn days_for(len: usize) -> usize {
    if len < FEW { 0 } else { (2 * len).next_power_of_two().max(PAGE) }
}

/// The numbers of events at which a year of `days` is kept. The size must halve or double before
/// the next change.
pub(crate) const fn lens_for(days: usize) -> RangeInclusive<usize> {
    if days == 0 { 0..=FEW - 1 } else { days.div_ceil(8)..=days - 1 }
}

/// The width for `len` events, of which `events` come out in every `span` of keys.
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

/// What has happened since the last review.
#[derive(Clone)]
pub(crate) struct Tally {
    pub(crate) waste: Waste,
    pub(crate) removals: u64,
    /// The first key at the last review.
    opening_key: u64,
}

pub(crate) enum Verdict {
    /// The waste was small beside the work done.
    Keep,
    /// Time has not moved on, so only the events themselves can tell.
    Resample,
    Use(Width),
}

impl Tally {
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
