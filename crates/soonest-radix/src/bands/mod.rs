//! The entries behind the run: a list of [`Band`]s, whose buckets are split as they grow or come due.
//!
//! ```text
//! ranks      limit                                                                    ─▶
//! bands        │ ▪ │ ▪ │ ▪ │     ▪     │     ▪     │▪│▪│▪│▪│▪│▪│     ▪     │     ▪
//!              └ split when┘└─ the rest of that ──┘└ split when ┘└─ the rest of the first
//!                it came due     band                it grew         band
//! ```
//!
//! The invariant: **taken in order, no bucket has an entry before any in the buckets ahead of it; and
//! entries of equal rank are in the order of adding.** An add goes to the end of the last bucket that
//! may have its rank.
//!
//! No bucket grows past [`BUCKET_MAX`], or [its share](BUCKET_SHARE) of a very long queue, unless it
//! is all [ties](crate::ties), and no call works on more than a bucket or two. That bounds the pauses.

mod invariants;
mod retain;

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::{array, iter, mem};

use soonest_core::backend::{Entry, Rank};
use soonest_core::{Priority, TryReserveError};

use crate::band::{Band, Parts};
use crate::chain::{Chain, Pool};
use crate::digit::{Digit, SAMPLE, Sample, Wishes};
use crate::pace::Pace;
use crate::ties;
use crate::tuning::{
    AIM_MIN, AIM_SLACK, BLOCK_MAX, BLOCK_MIN, BUCKET_MAX, BUCKET_SHARE, LINEAR_SEARCH_MAX,
};

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Bands<T> {
    pub(crate) pace: Pace,
    pub(crate) pool: Pool<T>,
    /// The most entries that there have been, or that room was reserved for.
    peak: usize,
    /// The latest first, so that the one in use is at the end.
    bands: Vec<Band<T>>,
    len: usize,
    limit: Rank,
    /// From this rank on, an entry is for the latest band, and its key tells its bucket.
    direct_from: Rank,
}

/// A bucket: the index of its band, and its index in that.
#[derive(Clone, Copy)]
struct BucketIndex {
    band: usize,
    bucket: usize,
}

impl<T> Bands<T> {
    pub(crate) const fn new() -> Self {
        Self {
            bands: Vec::new(),
            limit: Rank::MAX,
            direct_from: Rank::MAX,
            len: 0,
            peak: 0,
            pool: Pool::new(),
            pace: Pace::new(),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn as_slice(&self) -> &[Band<T>] {
        &self.bands
    }

    /// The buckets in order, the earliest first.
    pub(crate) fn buckets(&self) -> impl Iterator<Item = &Chain<T>> {
        self.bands.iter().flatten().rev()
    }

    /// The least rank that may be added. It is where the first band starts.
    #[inline(always)]
    pub(crate) fn limit(&self) -> Rank {
        self.limit
    }

    /// Brings the copies of the bands' bounds up to date.
    #[inline]
    fn note_bounds(&mut self) {
        self.limit = self.bands.last().map_or(Rank::MAX, |first| first.from);
        self.direct_from = match self.bands.first() {
            Some(latest) if !latest.digit.is_of_priority() => latest.from,
            _ => Rank::MAX,
        };
    }

    pub(crate) fn set_limit(&mut self, limit: Rank) {
        self.bands.last_mut().into_iter().for_each(|first| first.from = limit);
        self.note_bounds();
    }

    /// Adds an entry in the usual case: it is for the latest band, and its key tells its bucket.
    #[inline(always)]
    pub(crate) fn try_push(&mut self, entry: Entry<T>) -> Result<(), Entry<T>> {
        if entry.rank() >= self.direct_from
            && let Some(latest) = self.bands.first()
            && let bucket = latest.digit.of_key(entry.key).min(latest.buckets.len().wrapping_sub(1))
            && bucket < latest.buckets.len()
        {
            self.push_in_bucket(BucketIndex { band: 0, bucket }, entry);
            return Ok(());
        }
        Err(entry)
    }

    /// Adds any entry from the limit on. With one band or two it calls nothing, and saves no registers.
    #[inline(never)]
    pub(crate) fn push(&mut self, key: u64, priority: Priority, payload: T) {
        let entry = Entry { key, priority, payload };
        match &self.bands[..] {
            [latest] | [latest, _] => {
                self.push_in_band(usize::from(entry.rank() < latest.from), entry)
            }
            _ => self.push_among_many(entry.key, entry.priority, entry.payload),
        }
    }

    #[inline(never)]
    fn push_among_many(&mut self, key: u64, priority: Priority, payload: T) {
        let entry = Entry { key, priority, payload };
        self.push_in_band(self.band_of(entry.rank()), entry);
    }

    #[inline(always)]
    fn push_in_band(&mut self, band: usize, entry: Entry<T>) {
        let bucket = self.bands[band].bucket_of(entry.rank());
        self.push_in_bucket(BucketIndex { band, bucket }, entry);
    }

    #[inline(always)]
    fn push_in_bucket(&mut self, at: BucketIndex, entry: Entry<T>) {
        let chain = &mut self.bands[at.band].buckets[at.bucket];
        self.len += 1;
        if chain.is_full() {
            return self.push_in_new_block(at, entry.key, entry.priority, entry.payload);
        }
        chain.push(entry, &mut self.pool);
    }

    /// Takes an entry whose bucket has no room in its last block.
    #[inline(never)]
    fn push_in_new_block(&mut self, at: BucketIndex, key: u64, priority: Priority, payload: T) {
        let (entry, chain) =
            (Entry { key, priority, payload }, &mut self.bands[at.band].buckets[at.bucket]);
        if self.pool.is_empty() || needs_check(chain, self.len) {
            return self.push_with_care(at, entry.key, entry.priority, entry.payload);
        }
        chain.push(entry, &mut self.pool);
    }

    /// Takes an entry that needs new memory, or whose bucket may have grown too large.
    #[cold]
    #[inline(never)]
    fn push_with_care(&mut self, mut at: BucketIndex, key: u64, priority: Priority, payload: T) {
        let entry = Entry { key, priority, payload };
        self.note_peak(self.len);
        while self.has_outgrown(at) {
            self.split(at, false);
            at = self.locate(entry.rank());
        }
        self.bands[at.band].buckets[at.bucket].push(entry, &mut self.pool);
    }

    #[inline(always)]
    fn locate(&self, rank: Rank) -> BucketIndex {
        let band = self.band_of(rank);
        BucketIndex { band, bucket: self.bands[band].bucket_of(rank) }
    }

    /// Halves the bands down to a few, and counts among those. No branch depends on the rank.
    #[inline(always)]
    fn band_of(&self, rank: Rank) -> usize {
        let (mut first, mut count) = (0, self.bands.len());
        while count > LINEAR_SEARCH_MAX {
            let half = count / 2;
            let is_earlier = rank < self.bands[first + half - 1].from;
            first = select_unpredictable(is_earlier, first + half, first);
            count -= half;
        }
        first + self.bands[first..first + count - 1].iter().filter(|band| rank < band.from).count()
    }

    /// Whether a bucket must be split before it takes another block.
    #[inline]
    fn has_outgrown(&mut self, at: BucketIndex) -> bool {
        let chain = &mut self.bands[at.band].buckets[at.bucket];
        needs_check(chain, self.len)
            && chain.is_full()
            && !(ties::check(chain) && chain.len() < Chain::<T>::MAX_LEN)
    }

    /// Blocks have about √n slots, so that the part-filled ones take a like share at any size.
    pub(crate) fn note_peak(&mut self, len: usize) {
        self.peak = self.peak.max(len);
        self.pool.block_len = (1 << (self.peak.max(1).ilog2() / 2)).clamp(BLOCK_MIN, BLOCK_MAX);
    }

    /// Takes entries that go ahead of all here, and moves the limit back to `from`.
    pub(crate) fn prepend(&mut self, mut chain: Chain<T>, from: Rank) {
        let len = chain.len();
        self.len += len;
        self.note_peak(self.len);
        // A queue that is still filling has no pace to choose a width by. Bands that were made now would
        // each grow, and be split. So the entries join the first bucket, unless that is kept for ties.
        if !self.pace.is_known()
            && let Some(band) = self.bands.last_mut()
            && let bucket = band.bucket_of(band.from)
            && let [first] = &mut band.buckets[bucket..]
            && first.len() + len < BUCKET_MAX
        {
            chain.append(mem::take(first));
            *first = chain;
            return self.set_limit(from);
        }
        // A band that is left behind with hardly any entries would only cost memory and searching.
        while chain.len() <= 2 * len
            && let Some(sparse) = self.bands.pop_if(|band| band.is_sparse(len))
        {
            sparse.buckets.into_iter().rev().for_each(|bucket| chain.append(bucket));
        }
        self.insert(self.bands.len(), Band::undivided(from, [chain]));
        if self.pace.is_known() {
            self.split(BucketIndex { band: self.bands.len() - 1, bucket: 0 }, true);
        }
    }

    fn insert(&mut self, index: usize, band: Band<T>) {
        // A small queue has one band or two, and no memory to spare.
        self.bands.reserve_exact(usize::from(self.bands.len() < 4));
        self.bands.insert(index, band);
        self.note_bounds();
    }

    /// Replaces a bucket by a band of its own, with narrower buckets. That cuts its old band in two.
    #[inline(never)]
    fn split(&mut self, at: BucketIndex, is_due: bool) {
        self.note_peak(self.len);
        let end = at.band.checked_sub(1).map_or(Rank::MAX, |later| self.bands[later].from);
        let Parts { chain, from, end, earlier } = self.bands[at.band].take_apart(at.bucket, end);
        // The old band has kept the later buckets, and goes if there are none. The new band comes after it
        // in the list, and the earlier buckets after that.
        let index = at.band + usize::from(at.bucket > 0);
        if at.bucket == 0 {
            self.bands.remove(at.band);
        }
        earlier.into_iter().for_each(|earlier| self.insert(index, earlier));

        let mut ranks = if chain.is_marked_as_ties() {
            [ties::first_rank(&chain); _]
        } else {
            chain.prefetch(&self.pool);
            sample(&chain)
        };
        ranks.sort_unstable();
        if ranks[0] == ranks[SAMPLE / 2] {
            // Half of the sample has the least rank, and no width of bucket would part those. They get a
            // bucket to themselves. Later adds of that rank go behind it, with the later ranks.
            let [later, ties, earlier] = ties::set_apart(chain, ranks[0], &mut self.pool);
            if from < ranks[0] {
                self.insert(index, Band::undivided(from, [earlier]));
            }
            return self.insert(index, Band::undivided(ranks[0].max(from), [later, ties]));
        }

        let aim = self.pace.aim(self.len);
        let wishes = Wishes {
            aim,
            gap: self.pace.gap_up_to(ranks[0], aim),
            // Part-filled blocks may take 1.5 times what the entries do, or less in a small queue.
            most_used: self.peak * (4 + self.peak / 128).min(6) / 4 / self.pool.block_len,
            most: (16 * self.len / aim).min(self.peak / 8),
        };
        let last_key = || {
            chain
                .iter()
                .fold(0, |last, entry| select_unpredictable(entry.key > last, entry.key, last))
        };
        let sample = Sample { ranks, len: chain.len(), from, end, are_due: is_due };
        let (digit, count) = Digit::choose(&sample, &wishes, &last_key);
        let mut buckets: Vec<_> = iter::repeat_with(Chain::new).take(count).collect();
        let chains = &mut buckets[..count];
        chain.drain(&mut self.pool, move |entry, pool| {
            chains[digit.of(entry.rank(), count)].push(entry, pool);
        });
        self.insert(index, Band { from, digit, buckets });
    }

    /// Takes the entries for the next run, of which there is at least one, and says whether they are
    /// all ties. The first band stays, so that it takes all adds behind that run.
    #[inline]
    pub(crate) fn take_first(&mut self) -> (Chain<T>, bool) {
        self.pace.review(self.limit());
        let aim = self.pace.aim(self.len);
        // A run of most of the queue would double its memory.
        let most = (AIM_SLACK * aim).min(self.len * 3 / 8).max(AIM_MIN);
        let (mut taken, mut len) = (Chain::new(), 0);
        // Buckets are taken whole while they fit. If the very first does not, it is split, or if it is all
        // ties a part of it is taken.
        loop {
            let band = self.bands.len() - 1;
            let buckets = &mut self.bands[band].buckets;
            while buckets.len() > 1 && buckets.pop_if(|chain| chain.is_empty()).is_some() {}
            let bucket = buckets.len() - 1;
            let chain = &mut buckets[bucket];
            if chain.is_empty() && len == 0 {
                self.bands.pop();
            } else if len + chain.len() <= most {
                len += chain.len();
                taken.append(mem::take(chain));
                if len > aim / 2 || bucket == 0 {
                    break;
                }
            } else if len > 0 {
                break;
            } else if ties::check(chain) {
                while taken.len() < most
                    && let Some(block) = chain.pop_block()
                {
                    taken.append(block);
                }
                // Its last block may have been left without entries.
                if chain.iter().next().is_none() {
                    taken.append(mem::take(chain));
                }
                self.len -= taken.len();
                return (taken, true);
            } else {
                self.split(BucketIndex { band, bucket }, true);
            }
        }
        self.len -= len;
        (taken, false)
    }

    /// Takes all buckets, the earliest first.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Chain<T>> + use<T> {
        (self.len, self.limit, self.direct_from) = (0, Rank::MAX, Rank::MAX);
        mem::take(&mut self.bands).into_iter().flat_map(|band| band.buckets).rev()
    }

    /// Makes room for `additional` entries, and for some part-filled blocks.
    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.note_peak(self.len + additional);
        self.pool.try_reserve(additional + additional / 4)
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.bands.capacity() * size_of::<Band<T>>()
            + self.bands.iter().map(Band::allocated_bytes).sum::<usize>()
            + self.pool.allocated_bytes()
    }
}

/// Whether a bucket, in a queue of `len`, may only grow if it is all ties.
#[inline]
fn needs_check<T>(chain: &Chain<T>, len: usize) -> bool {
    chain.is_marked_as_ties() || chain.len() >= BUCKET_MAX.max(len / BUCKET_SHARE)
}

/// The ranks of evenly spaced entries.
fn sample<T>(chain: &Chain<T>) -> [Rank; SAMPLE] {
    let (len, mut blocks, mut block, mut passed) = (chain.len(), chain.blocks(), &[][..], 0);
    array::from_fn(|index| {
        let at = ((2 * index as u64 + 1) * len as u64 / (2 * SAMPLE as u64)) as usize;
        while at >= passed + block.len() {
            passed += block.len();
            block = blocks.next().expect("a chain has as many entries as it counts");
        }
        block[at - passed].rank()
    })
}
