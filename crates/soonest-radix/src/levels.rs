//! Which bucket an entry belongs in.
//!
//! The bits of a rank are divided into *levels*. An entry's level is the one with the highest bit
//! in which its rank differs from the base, and its digit in that level picks the bucket.
//!
//! ```text
//!            time                                       priority
//! bit    127 126 ..  │ 86 .. 77 │ 76 .. 68 │ 67 .. 64   63 .. 32   equal to the base
//! level   ▪   ▪  ..  │   wide   │   wide   │  ▪ .. ▪     ▪ .. ▪    ▪
//! bucket  0   1  ..  ─────────────── earlier ranks ───────────────▶
//! ```
//!
//! A level starts as one bit with one bucket. Splitting a crowded bucket lays a wide level, as wide
//! and as fine as its entries call for. The levels below the first bucket are empty, so they can be
//! laid anew at no cost.

use soonest_core::backend::Rank;

use crate::tuning::{BUCKET_AIM, LEVEL_BITS_MAX, LEVEL_BITS_SPARE, PACE_SAMPLE};

/// The lowest bit of the time in a rank.
pub(crate) const TIME_BIT: u32 = 64;
/// The lowest bit of the priority in a rank.
const PRIORITY_BIT: u32 = 32;
/// Stands for "no bit differs". It is zero in every rank.
const TIE_BIT: u32 = PRIORITY_BIT - 1;

/// The bits `low..high` of a rank, all in the time or all in the priority.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    pub(crate) low: u32,
    pub(crate) high: u32,
}

#[derive(Clone, Copy)]
#[repr(align(8))]
pub(crate) struct Level {
    /// The bucket of digit zero. Larger digits have smaller numbers.
    zero: u32,
    mask: u16,
    /// The level's lowest bit.
    pub(crate) low: u8,
}

impl Level {
    #[inline]
    pub(crate) fn bucket_of_rank(self, rank: Rank) -> usize {
        self.bucket_of_digit((rank >> self.low) as u32)
    }

    /// The same, only faster, for a level in the time.
    #[inline]
    pub(crate) fn bucket_of_key(self, key: u64) -> usize {
        self.bucket_of_digit(key.wrapping_shr(self.low.into()) as u32)
    }

    #[inline]
    fn bucket_of_digit(self, digit: u32) -> usize {
        (self.zero - (digit & u32::from(self.mask))) as usize
    }
}

/// The level of each bit.
#[derive(Clone)]
pub(crate) struct Levels([Level; Rank::BITS as usize]);

impl Levels {
    pub(crate) fn new() -> Self {
        let mut levels = Self([Level { zero: 0, mask: 0, low: 0 }; _]);
        levels.lay_single_bits(TIE_BIT, Rank::BITS, 0);
        levels
    }

    /// The bucket for `rank`, which is not before `base`.
    #[inline]
    pub(crate) fn bucket_of_rank(&self, rank: Rank, base: Rank) -> usize {
        self.0[(rank ^ base | 1 << TIE_BIT).ilog2() as usize].bucket_of_rank(rank)
    }

    /// The bucket for any rank of `key`, which is after the base's.
    #[inline]
    pub(crate) fn bucket_of_key(&self, key: u64, base: u64) -> usize {
        self.0[(TIME_BIT + (key ^ base | 1).ilog2()) as usize].bucket_of_key(key)
    }

    /// The bucket for ranks equal to the base. It has the largest number.
    #[inline]
    pub(crate) fn tie_bucket(&self) -> usize {
        self.0[TIE_BIT as usize].zero as usize
    }

    pub(crate) fn level_of(&self, bucket: usize) -> Level {
        let levels = &self.0[TIE_BIT as usize..];
        levels[levels.partition_point(|level| level.zero as usize >= bucket) - 1]
    }

    /// Replaces the levels below `parent` by one for `digit`, and single bits around it.
    pub(crate) fn lay(&mut self, parent: Level, digit: Digit) -> Level {
        let first = self.lay_single_bits(digit.high, parent.low.into(), parent.zero + 1);
        let mask = (1 << (digit.high - digit.low)) - 1;
        let level = Level { zero: first + u32::from(mask), mask, low: digit.low as u8 };
        self.0[digit.low as usize..digit.high as usize].fill(level);
        self.lay_single_bits(TIE_BIT, digit.low, level.zero + 1);
        level
    }

    /// Gives the bits `low..high` a bucket each, from `first` on. Returns the next free number.
    fn lay_single_bits(&mut self, low: u32, high: u32, first: u32) -> u32 {
        for (level, bit) in self.0[low as usize..high as usize].iter_mut().zip(low..) {
            *level = Level { zero: first + (high - 1 - bit), mask: 0, low: bit as u8 };
        }
        first + (high - low)
    }
}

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
