//! The entries from the base on, sorted only as far as their bucket.

use alloc::vec::Vec;
use core::{iter, mem};

use soonest_core::backend::{Entry, Rank};

use crate::chain::{Batch, Chain, Pool};
use crate::levels::{Levels, Pace, TIME_BIT};
use crate::occupancy::Occupancy;
use crate::run::Run;
use crate::sort::{self, Kernel};
use crate::tuning::{SORT_MAX, SORT_MIN};

/// Each entry is in the bucket that [`Levels`] gives for its rank and the base, behind the older
/// ones. The caller keeps the base, since every add looks at it.
pub(crate) struct Buckets<T> {
    levels: Levels,
    chains: Vec<Chain<T>>,
    occupied: Occupancy,
    len: usize,
    pool: Pool<T>,
    pace: Pace,
    /// The blocks on their way into the run. Empty between calls.
    unsorted: Vec<Batch<T>>,
}

impl<T> Buckets<T> {
    pub(crate) fn new() -> Self {
        let mut buckets = Self {
            levels: Levels::new(),
            chains: Vec::new(),
            occupied: Occupancy::default(),
            len: 0,
            pool: Pool::new(),
            pace: Pace::default(),
            unsorted: Vec::new(),
        };
        buckets.cover_levels();
        buckets
    }

    /// Makes sure that every bucket of the levels has a chain.
    fn cover_levels(&mut self) {
        let buckets = self.levels.tie_bucket() + 1;
        if self.chains.len() < buckets {
            self.chains.resize_with(buckets, Chain::default);
            self.occupied.grow(buckets);
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Adds an entry that is not before the base.
    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<T>, base: Rank) {
        self.push_to(self.levels.bucket_of_rank(entry.rank(), base), entry);
    }

    /// Adds an entry whose key is after the base's.
    #[inline(always)]
    pub(crate) fn push_later(&mut self, entry: Entry<T>, base_key: u64) {
        self.push_to(self.levels.bucket_of_key(entry.key, base_key), entry);
    }

    #[inline(always)]
    fn push_to(&mut self, bucket: usize, entry: Entry<T>) {
        self.len += 1;
        self.chains[bucket].push(entry, &mut self.pool, || self.occupied.insert(bucket));
    }

    /// Takes a bucket's chain. Its entries still count in `len`.
    #[inline]
    fn detach(&mut self, bucket: usize) -> Chain<T> {
        self.occupied.remove(bucket);
        mem::take(&mut self.chains[bucket])
    }

    /// Moves the earliest entries into the empty `run`; all of them, if `all`, of
    /// which there are then few enough to sort. The base must move to the latest.
    pub(crate) fn fill(&mut self, run: &mut Run<T>, all: bool, kernel: Kernel) {
        let enough = if all { SORT_MAX } else { SORT_MIN };
        let mut gathered = 0;
        while gathered < enough
            && let Some(bucket) = self.occupied.largest()
        {
            let len = self.chains[bucket].len();
            if bucket == self.levels.tie_bucket() && !all {
                return self.fill_with_ties(run, bucket);
            } else if gathered + len <= SORT_MAX {
                let mut chain = self.detach(bucket);
                while let Some(batch) = chain.pop_batch() {
                    self.unsorted.push(batch);
                }
                gathered += len;
            } else if gathered == 0 {
                self.split(bucket);
            } else {
                break;
            }
        }
        self.len -= gathered;
        self.pace.count(gathered);
        sort::merge_into(run, &mut self.unsorted, &mut self.pool, kernel);
    }

    /// Entries of one rank are in order already, so they go to the run a block at a time.
    fn fill_with_ties(&mut self, run: &mut Run<T>, bucket: usize) {
        let chain = &mut self.chains[bucket];
        let batch = chain.pop_batch().expect("an occupied bucket has a block");
        if chain.len() == 0 {
            self.occupied.remove(bucket);
        }
        sort::move_into(run, batch, &mut self.pool);
        self.len -= run.len();
        self.pace.count(run.len());
    }

    /// Spreads the first bucket over a new level, or makes it the tie bucket.
    ///
    /// Entries of digit zero may belong in a lower level still, but that bucket is the next to go.
    #[inline(never)]
    fn split(&mut self, bucket: usize) {
        let parent = self.levels.level_of(bucket);
        let chain = self.detach(bucket);
        let first = chain.iter().next().expect("an occupied bucket has an entry");
        let Some(spread) = spread(&chain, first, parent.low.into()) else {
            let ties = self.levels.tie_bucket();
            self.chains[ties] = chain;
            return self.occupied.insert(ties);
        };
        let digit = self.pace.digit(first.key, chain.len(), spread, parent.low.into());
        let level = self.levels.lay(parent, digit);
        self.cover_levels();
        if digit.low >= TIME_BIT {
            self.scatter(chain, |entry| level.bucket_of_key(entry.key));
        } else {
            self.scatter(chain, |entry| level.bucket_of_rank(entry.rank()));
        }
    }

    #[inline]
    fn scatter(&mut self, chain: Chain<T>, bucket_of: impl Fn(&Entry<T>) -> usize) {
        let (chains, occupied) = (&mut self.chains[..], &mut self.occupied);
        chain.drain(&mut self.pool, |entry, pool| {
            let bucket = bucket_of(&entry);
            chains[bucket].push(entry, pool, || occupied.insert(bucket));
        });
    }

    /// The buckets whose entries must move for the base to go back from `from` to `to`.
    fn displaced(&self, from: Rank, to: Rank) -> impl Iterator<Item = usize> {
        let merged = self.levels.bucket_of_rank(from, to);
        self.occupied.iter().take_while(move |&bucket| bucket > merged)
    }

    /// Whether the base can go back from `from` to `to` by moving at most `budget` entries.
    pub(crate) fn can_rewind(&self, from: Rank, to: Rank, budget: usize) -> bool {
        let mut lens = self.displaced(from, to).map(|bucket| self.chains[bucket].len());
        lens.try_fold(budget, usize::checked_sub).is_some()
    }

    /// Moves the base back from `from` to `to`, and takes in the `earlier` entries, which lie
    /// between the two and go before any of their rank that are here.
    pub(crate) fn rewind(&mut self, from: Rank, to: Rank, earlier: impl Iterator<Item = Entry<T>>) {
        let displaced: Vec<_> = self.displaced(from, to).collect();
        let displaced: Vec<_> = displaced.into_iter().map(|bucket| self.detach(bucket)).collect();
        earlier.for_each(|entry| self.push(entry, to));
        let merged = self.levels.bucket_of_rank(from, to);
        displaced.into_iter().for_each(|chain| self.scatter(chain, |_| merged));
    }

    /// Entries of equal rank come oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.occupied.iter().flat_map(|bucket| self.chains[bucket].iter())
    }

    /// `keep` and the payloads' `Drop` run only while every chain is in place, so they may panic.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        let (mut verdicts, mut rejected) = (Vec::new(), Vec::new());
        for bucket in self.occupied.iter().collect::<Vec<_>>() {
            // A bit for each entry, so that moving them takes no branch that depends on it.
            for entries in self.chains[bucket].slices() {
                verdicts.push(entries.iter().rfold(0, |bits, entry| bits << 1 | u64::from(keep(entry))));
            }
            let mut chain = self.detach(bucket);
            self.len -= chain.len();
            let kept = &mut self.chains[bucket];
            for (batch, chosen) in iter::from_fn(|| chain.pop_batch()).zip(verdicts.drain(..)) {
                let spare = batch.partition(chosen, &mut rejected, |entry| {
                    kept.push(entry, &mut self.pool, || self.occupied.insert(bucket));
                });
                self.pool.put(spare);
            }
            self.len += kept.len();
            rejected.clear();
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.pool = Pool::new();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        size_of::<Self>()
            + self.chains.capacity() * size_of::<Chain<T>>()
            + self.chains.iter().map(Chain::allocated_bytes).sum::<usize>()
            + self.occupied.allocated_bytes()
            + self.pool.allocated_bytes()
            + self.unsorted.capacity() * size_of::<Batch<T>>()
    }

    pub(crate) fn check_invariants(&self, base: Rank) {
        let held = (0..self.chains.len()).rev().filter(|&bucket| self.chains[bucket].len() > 0);
        assert!(held.eq(self.occupied.iter()), "the occupied buckets are those with entries");
        assert_eq!(self.iter().count(), self.len);
        assert!(self.unsorted.is_empty());
        for bucket in self.occupied.iter() {
            for entry in self.chains[bucket].iter() {
                assert!(entry.rank() >= base, "no bucket has an entry before the base");
                assert_eq!(self.levels.bucket_of_rank(entry.rank(), base), bucket);
            }
        }
    }
}

/// One more than the highest bit in which the chain's ranks differ, if they do. The search ends as
/// soon as that is `span`, the most that it can be; so usually after one block.
fn spread<T>(chain: &Chain<T>, first: &Entry<T>, span: u32) -> Option<u32> {
    let mut differing = 0;
    for entries in chain.slices() {
        differing |= entries.iter().fold(0, |bits, entry| bits | entry.rank() ^ first.rank());
        if differing >> (span - 1) != 0 {
            break;
        }
    }
    differing.checked_ilog2().map(|bit| bit + 1)
}

impl<T: Clone> Clone for Buckets<T> {
    fn clone(&self) -> Self {
        Self {
            levels: self.levels.clone(),
            chains: self.chains.clone(),
            occupied: self.occupied.clone(),
            len: self.len,
            pool: Pool::new(),
            pace: self.pace.clone(),
            unsorted: Vec::new(),
        }
    }
}
