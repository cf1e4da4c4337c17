//! How many days a year has, and how wide they are.
//!
//! The days follow the number of events. Their width is first guessed from a sample of the events,
//! and then corrected by what it has cost: once the steps wasted outweigh a rebuild, the width is
//! set from the rate at which time has really gone by. So a rebuild is always paid for by the waste
//! before it, and a change of scale is noticed though the size stays the same.
//!
//! For some spreads of times no width suits: wide days are crowded, and narrow ones are searched in
//! vain. Crowding costs O(log n) an event, and searching up to O(n). So when narrower days turn out
//! worse, the calendar goes back, and waits ever longer before it tries again.

use core::ops::RangeInclusive;
use core::{array, mem};

use soonest_core::threshold;

use crate::year::{MONTH, Waste, Width};

/// Fewer events than this need no year: they all belong to today.
const FEW: usize = MONTH.div_ceil(4) + 1;
/// A year spans about this many mean delays, so that few events belong to a later one.
const YEAR_IN_DELAYS: u128 = 2;
/// The steps wasted, for each event in the queue, before the width is reviewed.
const PATIENCE: u64 = threshold!(4, [1, 1, 2]);
/// A step of searching misses the cache, and so counts as this many of crowding.
const SEARCH_WEIGHT: u64 = threshold!(4, [1, 4, 1]);
/// Each time that narrower days turn out worse, this many times as much crowding is borne.
const BACKOFF: u64 = threshold!(8, [2, 8, 1]);
/// The gaps whose median gives a first width. A median is not misled by a few far events.
const SAMPLES: usize = 16;

/// The days for a calendar of `len` events.
pub(crate) fn days_for(len: usize) -> usize {
    if len < FEW { 0 } else { (2 * len).next_power_of_two().max(MONTH) }
}

/// The numbers of events at which a year of `days` is kept. The size must halve or double before
/// the next change.
pub(crate) const fn lens_for(days: usize) -> RangeInclusive<usize> {
    if days == 0 { 0..=FEW - 1 } else { days.div_ceil(8)..=days - 1 }
}

/// The width for `len` events, of which `events` come out in every `span` of keys.
fn width_for(span: u128, events: u128, len: usize, days: usize) -> Width {
    Width::at_least(YEAR_IN_DELAYS * span * len as u128 / (events * days as u128))
}

/// A width that suits `count` events, whose keys `key_at` gives, in a calendar of `len`.
pub(crate) fn sampled_width(
    key_at: impl Fn(usize) -> u64,
    count: usize,
    len: usize,
    days: usize,
) -> Width {
    let mut keys: [u64; SAMPLES + 1] =
        array::from_fn(|i| key_at((count - 1) / SAMPLES * i + (count - 1) % SAMPLES * i / SAMPLES));
    keys.sort_unstable();
    let mut gaps: [u64; SAMPLES] = array::from_fn(|i| keys[i + 1] - keys[i]);
    gaps.sort_unstable();
    let gaps = &gaps[gaps.partition_point(|&gap| gap == 0)..];
    let median = gaps.get(gaps.len() / 2).copied().unwrap_or(0);
    width_for(u128::from(median) * gaps.len() as u128, count as u128, len, days)
}

/// What has happened since the last review.
#[derive(Clone)]
pub(crate) struct Tally {
    pub(crate) waste: Waste,
    pub(crate) removals: u64,
    /// The first key at the last review.
    opening_key: u64,
    /// If the last review narrowed the days: their width before, and the removals that it saw.
    before_narrowing: Option<(Width, u64)>,
    /// Crowding counts for this many times less.
    tolerance: u64,
}

pub(crate) enum Verdict {
    /// The waste was small beside the work done.
    Keep,
    /// Time has not moved on, so only the events that crowd today can tell.
    Resample,
    Use(Width),
}

impl Tally {
    pub(crate) const fn new(opening_key: u64) -> Self {
        let waste = Waste { searching: 0, crowding: 0 };
        Self { waste, removals: 0, opening_key, before_narrowing: None, tolerance: 1 }
    }

    #[inline]
    pub(crate) fn review_is_due(&self, len: usize) -> bool {
        let Waste { searching, crowding } = self.waste;
        let allowed = PATIENCE * (len + 2 * MONTH) as u64;
        SEARCH_WEIGHT * searching > allowed || crowding > allowed * self.tolerance
    }

    /// Judges the width, and starts to count anew.
    pub(crate) fn review(
        &mut self,
        first_key: u64,
        len: usize,
        days: usize,
        width: Width,
    ) -> Verdict {
        let fresh = Self { tolerance: self.tolerance, ..Self::new(first_key) };
        let Self { waste, removals, opening_key, before_narrowing, .. } = mem::replace(self, fresh);
        let span = u128::from(first_key.abs_diff(opening_key));
        let observed = width_for(span, removals.max(1).into(), len, days);
        if waste.searching + waste.crowding <= removals {
            Verdict::Keep
        } else if SEARCH_WEIGHT * waste.searching <= waste.crowding {
            self.before_narrowing = Some((width, removals));
            let has_moved_on = first_key > opening_key && removals > 0;
            if has_moved_on { Verdict::Use(observed.min(width)) } else { Verdict::Resample }
        } else if let Some((wider, lasted)) = before_narrowing
            && wider > width
            && removals < lasted
        {
            self.tolerance = (self.tolerance * BACKOFF).min(1 << 12);
            Verdict::Use(wider)
        } else {
            Verdict::Use(observed.max(width.doubled()))
        }
    }
}
