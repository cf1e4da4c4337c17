//! Which bucket of a band an entry belongs in, and the choice of that for a new band.
//!
//! A band's buckets all have one width, a power of two. So an entry's bucket is one *digit* of its
//! time, in a radix that suits the queue at that moment. Where the times all tie, it is a digit of
//! the priority.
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
//!    band gets that many buckets, and the last takes all that is later. When that one comes due, it
//!    is split in its turn.

use soonest_core::Priority;
use soonest_core::backend::{Rank, key_of};

use crate::tuning::BAND_MAX;

/// The ranks in a [`Sample`].
pub(crate) const SAMPLE: usize = 16;

/// Counts buckets back from the last one, so that those which are used up are at the end of a `Vec`.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    /// The last time, or priority, of the regular span of bucket zero.
    top: u64,
    /// A bucket spans 2^`shift` times, or priorities.
    shift: u8,
    /// Whether this is a digit of the priorities at the one time `key`.
    of_priority: bool,
    key: u64,
}

/// What is known of the entries that a new band is for.
pub(crate) struct Sample {
    /// Some of their ranks, in order. The median is above the least.
    pub(crate) ranks: [Rank; SAMPLE],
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
    /// How many buckets may be in use, and how many there may be if the rest stay empty.
    pub(crate) most_used: usize,
    pub(crate) most: usize,
}

impl Digit {
    /// Everything goes to bucket zero.
    pub(crate) const NONE: Self = Self { top: 0, shift: 0, of_priority: false, key: 0 };

    /// The bucket for a rank, of `buckets`. The first takes all later ranks, and the last all earlier.
    #[inline(always)]
    pub(crate) fn of(self, rank: Rank, buckets: usize) -> usize {
        self.steps_from_top(self.value_of(rank)).min(buckets.wrapping_sub(1) as u64) as usize
    }

    /// The bucket for a key, if there are that many, and if the key alone decides it.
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

    /// The number that this is a digit of. It never falls as the rank rises.
    #[inline(always)]
    fn value_of(self, rank: Rank) -> u64 {
        if self.of_priority { self.priority_of(rank) } else { key_of(rank) }
    }

    #[cold]
    #[inline(always)]
    fn priority_of(self, rank: Rank) -> u64 {
        let first = Rank::from(self.key) << 64;
        (rank.saturating_sub(first) >> 32).min(Priority::MAX.into()) as u64
    }

    /// The least rank that goes to a bucket below `bucket`, which is not zero.
    pub(crate) fn end_of(self, bucket: usize) -> Rank {
        let value = (Rank::from(self.top) + 1).saturating_sub((bucket as Rank) << self.shift);
        if self.of_priority && value > 0 {
            (Rank::from(self.key) << 64) + (value << 32)
        } else {
            value << 64
        }
    }

    /// The digit that counts from `bucket`, and gives that one all later ranks too.
    pub(crate) fn starting_at(self, bucket: usize) -> Self {
        Self { top: self.top.saturating_sub((bucket as u64) << self.shift), ..self }
    }

    /// The digit for a new band, and its number of buckets. It always parts the sample.
    /// `last_key` finds the greatest key among all of the entries.
    pub(crate) fn choose(
        sample: &Sample,
        wishes: &Wishes,
        last_key: &dyn Fn() -> u64,
    ) -> (Self, usize) {
        let (ranks, len, aim) = (&sample.ranks, sample.len as f64, wishes.aim as f64);
        let of_priority = key_of(ranks[0]) == key_of(ranks[SAMPLE * 3 / 4]);
        let digit = Self { of_priority, key: key_of(ranks[0]), ..Self::NONE };
        let [least, lower, median, upper] = [0, 1, 2, 3]
            .map(|quarter| quarter * SAMPLE / 4)
            .map(|index| digit.value_of(ranks[index]));
        let spread = if median > least { median - least } else { upper - least };
        let limit = |buckets: usize| buckets.min(4 * sample.len).clamp(4, BAND_MAX) as u64;
        let most_used = limit(wishes.most_used);

        let by_sample = spread as f64 * aim / (len / 2.0);
        let by_pace = wishes.gap.filter(|_| !of_priority).map_or(f64::MAX, |gap| gap * aim);
        let is_guess = sample.are_due && wishes.gap.is_none();
        let width = if is_guess {
            // The entries may well be denser at the front, which is all that matters for now.
            by_sample.min((lower - least) as f64 * aim / (len / 4.0))
        } else if sample.are_due && by_pace < by_sample {
            // The band must last for long enough to pay for moving the entries that lie beyond it.
            by_pace.max(by_pace * 2.0 * len / (aim * most_used as f64)).min(by_sample)
        } else {
            // A bucket that has grown too large is likely to grow on. Either way, cover most of it.
            let expected = if sample.are_due { by_sample } else { by_sample / 4.0 };
            expected.min(by_pace).max((upper - least) as f64 * 2.0 / most_used as f64)
        };
        let shift = ((1.5 * width) as u64).clamp(1, spread).ilog2();

        // Some entries lie before the least of the sample.
        let margin = (spread / 4).min((most_used / 4).saturating_mul(1 << shift));
        let start = least.saturating_sub(margin).max(digit.value_of(sample.from)) >> shift << shift;
        let bucket_of = |value: u64| (value - start) >> shift;
        let last = if is_guess {
            // A guess should not last.
            most_used.min(bucket_of(median).saturating_add(1).saturating_mul(2))
        } else if !of_priority
            && bucket_of(key_of(ranks[SAMPLE - 1])) < most_used
            && bucket_of(last_key()) < most_used
        {
            // The entries end soon, so buckets beyond them cost no blocks until their time nears.
            most_used.max(limit(wishes.most.min(3 * wishes.most_used)))
        } else {
            most_used
        };
        let last = last.min(bucket_of(digit.value_of(sample.end)));
        let top = start + (last << shift) + ((1 << shift) - 1);
        (Self { top, shift: shift as u8, ..digit }, last as usize + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_example_holds() {
        let ranks = core::array::from_fn(|index| (5_000 + 5_000 * index as Rank) << 64);
        let sample = Sample { ranks, len: 800, from: 0, end: Rank::MAX, are_due: true };
        let wishes = Wishes { aim: 48, gap: Some(60.0), most_used: 100, most: 100 };
        let (digit, buckets) = Digit::choose(&sample, &wishes, &|| 1 << 20);
        assert_eq!(buckets, 1 + BAND_MAX.min(100));
        // With few buckets, as under shrunk thresholds, each must be wider.
        assert_eq!(digit.shift, if BAND_MAX >= 100 { 12 } else { 12.max(digit.shift) });
        assert!(digit.of(ranks[0], buckets) > digit.of(ranks[SAMPLE / 2], buckets));
    }
}
