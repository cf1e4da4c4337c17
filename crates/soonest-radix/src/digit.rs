//! Which bucket of a band an entry belongs in, and the choice of that for a new band.
//!
//! A band's buckets all have one width, a power of two. So an entry's bucket is one *digit* of its
//! time, in a radix that suits the queue at that moment. Where the times all tie, it is a digit of
//! the priority.
//!
//! Buckets are numbered from the latest, so that those which are used up first are at the end of a `Vec`.
//! With four buckets of 16 ticks, whose `top` is 163:
//!
//! ```text
//! times     … 115 │ 116 … 131 │ 132 … 147 │ 148 … 163 …
//! bucket      3   │     2     │     1     │     0
//! ```
//!
//! The buckets at both ends are open: each also takes whatever of the band lies beyond it.
//!
//! # Choosing the digit
//!
//! A bucket should have about *aim* entries when it comes due. Say that a queue of 1,000 events aims
//! at 48, and splits a bucket of 800 entries:
//!
//! 1. Of a sample of those, the least is at time 5,000 and the median at 45,000. So 400 entries lie
//!    within 40,000 ticks, and 48 would take 4,800.
//! 2. But most of the events for that stretch are yet to be added. Lately events have come out 60
//!    ticks apart, and at that pace 48 take 2,880. The smaller figure counts.
//! 3. The nearest power of two is 4,096, so the digit is the time shifted right by 12.
//! 4. Each bucket that is in use has a part-filled block. Memory allows about 100 of those, so the
//!    band gets that many buckets, and bucket zero takes all that is later. When that one comes due,
//!    it is split in its turn.

use soonest_core::Priority;
use soonest_core::backend::{Rank, key_of};

use crate::tuning::BAND_MAX;

/// The ranks in a [`Sample`].
pub(crate) const SAMPLE: usize = 16;

/// Tells a rank's bucket. It works on a *value*, which is the key or else the priority.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    /// The last value of bucket zero, if that were no wider than the others.
    top: u64,
    /// A bucket spans 2^`shift` values.
    shift: u8,
    /// Whether this is a digit of the priorities at the one time `key`.
    of_priority: bool,
    key: u64,
}

/// What is known of the entries that a new band is for.
pub(crate) struct Sample {
    /// Some of their ranks, in order. The median is above the least.
    pub(crate) ranks: [Rank; SAMPLE],
    /// How many entries there are in all.
    pub(crate) len: usize,
    /// The band will take the ranks from `from` up to `end`.
    pub(crate) from: Rank,
    pub(crate) end: Rank,
    /// Whether they are the next to come due. If not, their bucket has grown too large.
    pub(crate) are_due: bool,
}

/// What the queue would like of a new band.
pub(crate) struct Wishes {
    /// The entries that a bucket should have when it comes due.
    pub(crate) aim: usize,
    /// The ticks between one event and the next, as they have lately come out, if that is known.
    pub(crate) gap: Option<f64>,
    /// How many buckets may have entries, since each of those has a part-filled block.
    pub(crate) most_used: usize,
    /// How many buckets there may be, if the others are empty for now.
    pub(crate) most: usize,
}

impl Digit {
    /// Everything goes to bucket zero.
    pub(crate) const NONE: Self = Self { top: 0, shift: 0, of_priority: false, key: 0 };

    /// The bucket for a rank, in a band of so many.
    #[inline(always)]
    pub(crate) fn of(self, rank: Rank, buckets: usize) -> usize {
        self.steps_from_top(self.value_of(rank)).min(buckets.wrapping_sub(1) as u64) as usize
    }

    /// As [`of`](Self::of), for a digit of the time. The caller must cap it at the earliest bucket.
    #[inline(always)]
    pub(crate) fn of_key(self, key: u64) -> usize {
        self.steps_from_top(key).try_into().unwrap_or(usize::MAX)
    }

    #[inline]
    pub(crate) fn is_of_priority(self) -> bool {
        self.of_priority
    }

    #[inline(always)]
    fn steps_from_top(self, value: u64) -> u64 {
        // This is a `saturating_sub`, of which the compiler would make a mispredicted branch.
        let difference = i128::from(self.top) - i128::from(value);
        (difference & !(difference >> 64)) as u64 >> self.shift
    }

    /// A rank's value, which never falls as the rank rises.
    #[inline(always)]
    fn value_of(self, rank: Rank) -> u64 {
        if self.of_priority { self.priority_of(rank) } else { key_of(rank) }
    }

    /// A rank's priority, if it has this digit's key. Before that key it is zero, and after it the greatest.
    #[cold]
    #[inline(always)]
    fn priority_of(self, rank: Rank) -> u64 {
        let first = Rank::from(self.key) << 64;
        (rank.saturating_sub(first) >> 32).min(Priority::MAX.into()) as u64
    }

    /// The least rank that is too late for `bucket`, which is not bucket zero.
    pub(crate) fn end_of(self, bucket: usize) -> Rank {
        let value = (Rank::from(self.top) + 1).saturating_sub((bucket as Rank) << self.shift);
        // A value of zero also stands for all earlier keys, so then the least rank is zero.
        if self.of_priority && value > 0 {
            (Rank::from(self.key) << 64) + (value << 32)
        } else {
            value << 64
        }
    }

    /// The digit for the buckets from `bucket` on, as a band of their own. That one becomes bucket zero.
    pub(crate) fn starting_at(self, bucket: usize) -> Self {
        Self { top: self.top.saturating_sub((bucket as u64) << self.shift), ..self }
    }

    /// The digit for a new band, and its number of buckets. It never puts the whole sample in one.
    /// `last_key` finds the greatest key among all of the entries, which takes a pass over them.
    pub(crate) fn choose(
        sample: &Sample,
        wishes: &Wishes,
        last_key: &dyn Fn() -> u64,
    ) -> (Self, usize) {
        let ranks = &sample.ranks;
        // If three quarters of the sample have one time, their priorities must part them.
        let of_priority = key_of(ranks[0]) == key_of(ranks[SAMPLE * 3 / 4]);
        let digit = Self { of_priority, key: key_of(ranks[0]), ..Self::NONE };
        let values = Quartiles::of(sample, digit);
        let most_used = sample.limit(wishes.most_used);

        // The factor rounds to the nearest power of two, where `ilog2` alone would round down.
        let width = 1.5 * best_width(sample, wishes, values, of_priority);
        let shift = (width as u64).clamp(1, values.spread()).ilog2();

        // Some entries lie before the least of the sample, so the buckets start a little earlier.
        let margin = (values.spread() / 4).min((most_used / 4).saturating_mul(1 << shift));
        let start = values.least.saturating_sub(margin).max(digit.value_of(sample.from));
        let start = start >> shift << shift;
        let steps_to = |value: u64| (value - start) >> shift;

        // How many buckets follow the earliest.
        let later = if sample.needs_a_guess(wishes) {
            // The band reaches only twice as far as the median, so that a wrong guess is soon over.
            most_used.min(steps_to(values.median).saturating_add(1).saturating_mul(2))
        } else if !of_priority
            && steps_to(key_of(ranks[SAMPLE - 1])) < most_used
            && steps_to(last_key()) < most_used
        {
            // The entries end soon, so buckets beyond them cost no blocks until their time nears.
            most_used.max(sample.limit(wishes.most.min(3 * wishes.most_used)))
        } else {
            most_used
        };
        let later = later.min(steps_to(digit.value_of(sample.end)));
        let top = start + (later << shift) + ((1 << shift) - 1);
        (Self { top, shift: shift as u8, ..digit }, later as usize + 1)
    }
}

impl Sample {
    /// A number of buckets, brought within what is worth having for these entries.
    fn limit(&self, buckets: usize) -> u64 {
        buckets.min(4 * self.len).clamp(4, BAND_MAX) as u64
    }

    /// Whether the entries are due before the queue has learnt how fast events come out.
    fn needs_a_guess(&self, wishes: &Wishes) -> bool {
        self.are_due && wishes.gap.is_none()
    }
}

/// The least of a sample's values, and those that are one, two and three quarters of the way through.
#[derive(Clone, Copy)]
struct Quartiles {
    least: u64,
    lower: u64,
    median: u64,
    upper: u64,
}

impl Quartiles {
    fn of(sample: &Sample, digit: Digit) -> Self {
        let [least, lower, median, upper] =
            [0, 1, 2, 3].map(|quarter| digit.value_of(sample.ranks[quarter * SAMPLE / 4]));
        Self { least, lower, median, upper }
    }

    /// The span of the earlier half, or of three quarters if that half has one value. It is not zero.
    fn spread(self) -> u64 {
        if self.median > self.least { self.median - self.least } else { self.upper - self.least }
    }
}

/// The width of a bucket that would have `wishes.aim` entries when it comes due.
fn best_width(sample: &Sample, wishes: &Wishes, values: Quartiles, of_priority: bool) -> f64 {
    let (len, aim) = (sample.len as f64, wishes.aim as f64);
    let most_used = sample.limit(wishes.most_used) as f64;
    // These are steps 1 and 2 of the example.
    let by_sample = values.spread() as f64 * aim / (len / 2.0);
    let by_pace = wishes.gap.filter(|_| !of_priority).map_or(f64::MAX, |gap| gap * aim);

    if sample.needs_a_guess(wishes) {
        // The earliest quarter may well be denser than the half, and it is all that matters for now.
        by_sample.min((values.lower - values.least) as f64 * aim / (len / 4.0))
    } else if sample.are_due && by_pace < by_sample {
        // Entries that lie beyond the band will be moved again. To pay for that, the band is made wide
        // enough to serve twice as many events as there are entries now.
        by_pace.max(by_pace * 2.0 * len / (aim * most_used)).min(by_sample)
    } else {
        // A bucket that has grown too large is likely to grow on, so its parts get room to grow fourfold.
        let expected = if sample.are_due { by_sample } else { by_sample / 4.0 };
        // Even so, half of the buckets must reach over three quarters of the sample.
        expected.min(by_pace).max((values.upper - values.least) as f64 * 2.0 / most_used)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_diagram_holds() {
        let digit = Digit { top: 163, shift: 4, ..Digit::NONE };
        let buckets = [0, 115, 116, 131, 132, 147, 148, 999].map(|time| digit.of(time << 64, 4));
        assert_eq!(buckets, [3, 3, 2, 2, 1, 1, 0, 0]);
        assert_eq!(digit.end_of(2), 132 << 64);
    }

    #[test]
    fn the_worked_example_holds() {
        let ranks = core::array::from_fn(|index| (5_000 + 5_000 * index as Rank) << 64);
        let sample = Sample { ranks, len: 800, from: 0, end: Rank::MAX, are_due: true };
        let wishes = Wishes { aim: 48, gap: Some(60.0), most_used: 100, most: 100 };
        let (digit, buckets) = Digit::choose(&sample, &wishes, &|| 1 << 20);
        assert_eq!(buckets, 1 + BAND_MAX.min(100));
        // With few buckets, as under shrunk thresholds, each must be wider.
        assert!(if BAND_MAX >= 100 { digit.shift == 12 } else { digit.shift >= 12 });
        assert!(digit.of(ranks[0], buckets) > digit.of(ranks[SAMPLE / 2], buckets));
    }
}
