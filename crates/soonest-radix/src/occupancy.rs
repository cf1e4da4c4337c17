//! Which buckets hold entries.

use alloc::vec::Vec;

const WORD: usize = u64::BITS as usize;

/// A set of bucket numbers that gives its largest quickly.
#[derive(Clone, Default)]
pub(crate) struct Occupancy {
    words: Vec<u64>,
    /// All words after this one are zero.
    top: usize,
}

impl Occupancy {
    /// Makes room for the numbers below `buckets`.
    pub(crate) fn grow(&mut self, buckets: usize) {
        self.words.resize(buckets.div_ceil(WORD), 0);
    }

    #[inline]
    pub(crate) fn insert(&mut self, bucket: usize) {
        self.words[bucket / WORD] |= 1 << (bucket % WORD);
        self.top = self.top.max(bucket / WORD);
    }

    #[inline]
    pub(crate) fn remove(&mut self, bucket: usize) {
        self.words[bucket / WORD] &= !(1 << (bucket % WORD));
    }

    #[inline]
    pub(crate) fn largest(&mut self) -> Option<usize> {
        loop {
            match self.words[self.top].checked_ilog2() {
                Some(bit) => return Some(self.top * WORD + bit as usize),
                None => self.top = self.top.checked_sub(1)?,
            }
        }
    }

    /// The numbers in the set, largest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.words[..=self.top].iter().enumerate().rev().flat_map(|(index, &word)| {
            let mut rest = word;
            core::iter::from_fn(move || {
                let bit = rest.checked_ilog2()?;
                rest ^= 1 << bit;
                Some(index * WORD + bit as usize)
            })
        })
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }
}
