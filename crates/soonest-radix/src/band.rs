//! A band: a stretch of ranks, divided into buckets of one width.

use alloc::vec::Vec;
use core::slice;

use soonest_core::backend::Rank;

use crate::chain::Chain;
use crate::digit::Digit;

#[derive(Clone)]
pub(crate) struct Band<T> {
    /// The least rank that is added to this band. It takes all up to the next band's `from`.
    pub(crate) from: Rank,
    pub(crate) digit: Digit,
    /// From the latest to the earliest, as a [`Digit`] numbers them. There is at least one.
    pub(crate) buckets: Vec<Chain<T>>,
}

impl<T> Band<T> {
    /// A band that adds everything to the latest of these buckets, which is bucket zero.
    pub(crate) fn undivided(from: Rank, buckets: impl Into<Vec<Chain<T>>>) -> Self {
        Self { from, digit: Digit::NONE, buckets: buckets.into() }
    }

    #[inline(always)]
    pub(crate) fn bucket_of(&self, rank: Rank) -> usize {
        self.digit.of(rank, self.buckets.len())
    }

    /// Takes a band that ends at `end` apart. It keeps the buckets later than `bucket`, if any.
    pub(crate) fn take_apart(&mut self, bucket: usize, end: Rank) -> Parts<T> {
        let end_of = |bucket| {
            if bucket == 0 { end } else { self.digit.end_of(bucket).clamp(self.from, end) }
        };
        let is_earliest = bucket + 1 == self.buckets.len();
        let (from, end) =
            (if is_earliest { self.from } else { end_of(bucket + 1) }, end_of(bucket));
        let earlier = (!is_earliest).then(|| Self {
            from: self.from,
            digit: self.digit.starting_at(bucket + 1),
            buckets: self.buckets.split_off(bucket + 1),
        });
        self.from = end;
        Parts { chain: self.buckets.swap_remove(bucket), from, end, earlier }
    }

    /// Whether it has at most `len` entries, or fewer than half as many as it has buckets.
    pub(crate) fn is_sparse(&self, len: usize) -> bool {
        let most = len.max(self.buckets.capacity() / 2);
        self.buckets.iter().rev().map(Chain::len).try_fold(most, usize::checked_sub).is_some()
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.buckets.capacity() * size_of::<Chain<T>>()
            + self.buckets.iter().map(Chain::allocated_bytes).sum::<usize>()
    }
}

/// One bucket of a band, and what lay before it.
pub(crate) struct Parts<T> {
    pub(crate) chain: Chain<T>,
    /// The bucket took the ranks from `from` up to `end`.
    pub(crate) from: Rank,
    pub(crate) end: Rank,
    pub(crate) earlier: Option<Band<T>>,
}

impl<'a, T> IntoIterator for &'a Band<T> {
    type Item = &'a Chain<T>;
    type IntoIter = slice::Iter<'a, Chain<T>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.buckets.iter()
    }
}
