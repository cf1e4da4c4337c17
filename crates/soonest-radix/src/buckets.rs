//! The entries from the base on, sorted only as far as their bucket.

use alloc::vec::Vec;
use core::iter;

use soonest_core::backend::{Entry, Rank};

use crate::chain::Chain;
use crate::levels::{Levels, TIME_BIT};
use crate::pace::Pace;
use crate::rack::Rack;
use crate::run::Run;
use crate::sort::{self, Kernel, Sorter};
use crate::tuning::{SORT_MAX, SORT_MIN};

/// Each entry is in the bucket that [`Levels`] gives for its rank and the base, behind the older
/// ones. The caller keeps the base, since every add looks at it.
#[derive(Clone)]
pub(crate) struct Buckets<T> {
    levels: Levels,
    rack: Rack<T>,
    len: usize,
    pace: Pace,
    sorter: Sorter<T>,
}

impl<T> Buckets<T> {
    pub(crate) fn new() -> Self {
        let (levels, mut rack) = (Levels::new(), Rack::new());
        rack.grow(levels.tie_bucket() + 1);
        Self { levels, rack, len: 0, pace: Pace::default(), sorter: Sorter::new() }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Adds an entry that is not before the base.
    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<T>, base: Rank) {
        self.len += 1;
        self.rack.push(self.levels.bucket_of(entry.rank(), base), entry);
    }

    /// The same for all of `entries`.
    #[inline(always)]
    pub(crate) fn append(&mut self, entries: &mut Vec<Entry<T>>, base: Rank) {
        self.len += entries.len();
        self.rack.scatter_vec(entries, |entry| self.levels.bucket_of(entry.rank(), base));
    }

    /// Moves the earliest entries into the empty `run`; all of them, if `all`, of which there are
    /// then few enough to sort. The base must move to the latest.
    #[inline]
    pub(crate) fn fill(&mut self, run: &mut Run<T>, all: bool, kernel: Kernel) {
        let enough = if all { SORT_MAX } else { SORT_MIN };
        let mut gathered = 0;
        while gathered < enough
            && let Some(bucket) = self.rack.first()
        {
            let len = self.rack.chain(bucket).len();
            if bucket == self.levels.tie_bucket() && !all {
                return self.fill_with_ties(run, bucket);
            } else if gathered + len <= SORT_MAX {
                self.sorter.gather(self.rack.take(bucket));
                gathered += len;
            } else if gathered == 0 {
                self.split(bucket);
            } else {
                break;
            }
        }
        self.len -= gathered;
        self.pace.count(gathered);
        self.sorter.sort_into(run, &mut self.rack.pool, kernel);
    }

    /// Entries of one rank are in order already, so they go to the run a block at a time.
    fn fill_with_ties(&mut self, run: &mut Run<T>, bucket: usize) {
        let mut chain = self.rack.take(bucket);
        let batch = chain.pop_batch().expect("an occupied bucket has a block");
        self.rack.put(bucket, chain);
        sort::move_into(run, batch, &mut self.rack.pool);
        self.len -= run.len();
        self.pace.count(run.len());
    }

    /// Spreads the first bucket over a new level, or makes it the tie bucket.
    ///
    /// Entries of digit zero may belong in a lower level still, but that bucket is the next to go.
    #[inline(never)]
    fn split(&mut self, bucket: usize) {
        let parent = self.levels.level_of(bucket);
        let chain = self.rack.take(bucket);
        let first = chain.iter().next().expect("an occupied bucket has an entry");
        let Some(spread) = spread(&chain, first, parent.low.into()) else {
            return self.rack.put(self.levels.tie_bucket(), chain);
        };
        let digit = self.pace.digit(first.key, chain.len(), spread, parent.low.into());
        let level = self.levels.lay(parent, digit);
        self.rack.grow(self.levels.tie_bucket() + 1);
        if digit.low >= TIME_BIT {
            self.rack.scatter_chain(chain, |entry| level.bucket_of_word(entry.key));
        } else {
            self.rack.scatter_chain(chain, |entry| level.bucket_of_word(entry.rank() as u64));
        }
    }

    /// Whether the base can go back from `from` to `to` by moving at most `budget` entries.
    pub(crate) fn can_rewind(&self, from: Rank, to: Rank, budget: usize) -> bool {
        let merged = self.levels.bucket_of(from, to);
        let displaced = self.rack.occupied().take_while(|&bucket| bucket >= merged);
        displaced
            .map(|bucket| self.rack.chain(bucket).len())
            .try_fold(budget, usize::checked_sub)
            .is_some()
    }

    /// Moves the base back from `from` to `to`, and takes in the `earlier` entries, which lie
    /// between the two and go before any of their rank that are here.
    ///
    /// The bucket in which the old base now falls takes in all those before it. No other changes.
    /// That bucket is empty, unless `to` is `from`: then it is the tie bucket, whose entries are
    /// newer than the `earlier` ones, and so must be moved behind them too.
    pub(crate) fn rewind(&mut self, from: Rank, to: Rank, earlier: impl Iterator<Item = Entry<T>>) {
        let merged = self.levels.bucket_of(from, to);
        let take_next = || {
            let bucket = self.rack.first().filter(|&bucket| bucket >= merged)?;
            Some(self.rack.take(bucket))
        };
        let displaced: Vec<_> = iter::from_fn(take_next).collect();
        earlier.for_each(|entry| self.push(entry, to));
        displaced.into_iter().for_each(|chain| self.rack.scatter_chain(chain, |_| merged));
    }

    pub(crate) fn chains(&self) -> &[Chain<T>] {
        self.rack.chains()
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.rack.pool.reserve(additional);
    }

    /// Entries of equal rank come oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.rack.occupied().flat_map(|bucket| self.rack.chain(bucket).iter())
    }

    /// `keep` and the payloads' `Drop` run only while every chain is in place, so they may panic.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        let (mut verdicts, mut rejected) = (Vec::new(), Vec::new());
        for bucket in self.rack.occupied().collect::<Vec<_>>() {
            // A bit for each entry, so that moving them takes no branch that depends on it.
            for entries in self.rack.chain(bucket).slices() {
                verdicts.push(
                    entries.iter().rfold(0, |bits, entry| bits << 1 | u64::from(keep(entry))),
                );
            }
            let (mut chain, mut kept) = (self.rack.take(bucket), Chain::default());
            self.len -= chain.len();
            let pool = &mut self.rack.pool;
            for (batch, chosen) in iter::from_fn(|| chain.pop_batch()).zip(verdicts.drain(..)) {
                let spare =
                    batch.partition(chosen, &mut rejected, |entry| kept.push(entry, pool, || ()));
                pool.put(spare);
            }
            self.len += kept.len();
            self.rack.put(bucket, kept);
            rejected.clear();
        }
    }

    /// Starts again from the narrowest levels, which have the fewest chains and part-filled blocks.
    pub(crate) fn shrink_to_fit(&mut self, base: Rank) {
        let mut fresh = Self::new();
        while let Some(bucket) = self.rack.first() {
            let chain = self.rack.take(bucket);
            fresh.rack.scatter_chain(chain, |entry| fresh.levels.bucket_of(entry.rank(), base));
        }
        fresh.rack.pool.clear();
        *self = Self { len: self.len, ..fresh };
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        size_of::<Self>() + self.rack.allocated_bytes() + self.sorter.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self, base: Rank) {
        self.rack.check_invariants();
        assert_eq!(self.iter().count(), self.len);
        for bucket in self.rack.occupied() {
            for entry in self.rack.chain(bucket).iter() {
                assert!(entry.rank() >= base, "no bucket has an entry before the base");
                assert_eq!(self.levels.bucket_of(entry.rank(), base), bucket);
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
