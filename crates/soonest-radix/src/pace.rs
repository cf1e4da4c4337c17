//! How finely to split a bucket.

use crate::levels::{Digit, PRIORITY_BIT, TIME_BIT};
use crate::tuning::{BUCKET_AIM, LEVEL_BITS_MAX, LEVEL_BITS_SPARE, PACE_SAMPLE};

/// How far apart in time the events have lately come out.
///
/// A bucket that is being split does not show that: most of the events of its span are yet to be
/// added, and those that it has thin out towards its end.
#[derive(Clone, Default)]
pub(crate) struct Pace {
    since_key: u64,
    taken: usize,
    /// The lowest bit of a level that would have had buckets of the right size.
    grain: u32,
}

impl Pace {
    #[inline]
    pub(crate) fn count(&mut self, taken: usize) {
        self.taken = self.taken.saturating_add(taken);
    }

    /// The digit by which to split `len` entries that differ only below the bit `spread`, in a
    /// bucket that spans the bits below `span`. The queue has come as far as `key`.
    pub(crate) fn digit(&mut self, key: u64, len: usize, spread: u32, span: u32) -> Digit {
        if self.taken >= PACE_SAMPLE {
            let aim = u128::from(key.abs_diff(self.since_key)) * BUCKET_AIM as u128;
            let grain = TIME_BIT + (aim / self.taken as u128).max(1).ilog2();
            *self = Self { since_key: key, taken: 0, grain };
        }
        let (floor, span) = match spread > TIME_BIT {
            true => (TIME_BIT, span),
            false => (PRIORITY_BIT, span.min(TIME_BIT)),
        };
        let needed = (len / BUCKET_AIM).ilog2() + 1;
        let coarsest = spread.saturating_sub(needed);
        let low = match self.grain {
            grain if grain >= TIME_BIT => {
                grain.clamp(coarsest.saturating_sub(LEVEL_BITS_SPARE), coarsest)
            }
            _ => coarsest,
        };
        let low = low.max(floor);
        let high = span.min(low + needed + LEVEL_BITS_SPARE);
        // What is too wide for one level is shared evenly with those that later splits lay.
        let bits = (high - low).div_ceil((high - low).div_ceil(LEVEL_BITS_MAX));
        let high = high.min(spread + bits - 1);
        Digit { low: high - bits, high }
    }
}
