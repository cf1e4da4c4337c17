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

/// The lowest bit of the time in a rank.
pub(crate) const TIME_BIT: u32 = 64;
/// The lowest bit of the priority in a rank.
pub(crate) const PRIORITY_BIT: u32 = 32;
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
    /// The bucket for a rank, given the half of it in which this level lies.
    #[inline]
    pub(crate) fn bucket_of_word(self, word: u64) -> usize {
        let digit = word.wrapping_shr(self.low.into()) as u32 & u32::from(self.mask);
        (self.zero - digit) as usize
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
    pub(crate) fn bucket_of(&self, rank: Rank, base: Rank) -> usize {
        let key = (rank >> TIME_BIT) as u64;
        match (key ^ (base >> TIME_BIT) as u64).checked_ilog2() {
            Some(bit) => self.0[(TIME_BIT + bit) as usize].bucket_of_word(key),
            None => {
                let bit = ((rank ^ base) as u64 | 1 << TIE_BIT).ilog2();
                self.0[bit as usize].bucket_of_word(rank as u64)
            }
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_digit_has_a_bucket_of_its_own_in_order_of_rank() {
        let mut levels = Levels::new();
        for (parent, low, high) in [(100, 90, 97), (80, 64, 66), (64, 32, 40)] {
            let parent = levels.level_of(levels.bucket_of(1 << parent, 0));
            levels.lay(parent, Digit { low, high });
        }
        let mut bucket = levels.tie_bucket();
        let mut rank: Rank = 0;
        while bucket > 0 {
            // Digit zero of a wide level lies before the base, and so is passed over.
            let next_level = levels.level_of(bucket - 1);
            let is_zero = next_level.mask > 0 && next_level.zero as usize == bucket - 1;
            bucket -= 1 + usize::from(is_zero);
            rank += 1 << next_level.low;
            rank &= Rank::MAX << next_level.low;
            assert_eq!(levels.bucket_of(rank, 0), bucket, "{rank:#x}");
        }
        assert_eq!(rank, 1 << 127);
    }
}
