//! The algorithm: a sorted run, the bands of buckets behind it, and how entries move between them.
//!
//! ```text
//!   run, in order     ≤     limit     ≤     bands, unsorted within each bucket
//! ```
//!
//! Among entries of equal rank, those in the run are older. The run is used up only if the queue is
//! empty, so the first event is always at hand.
//!
//! - An add from the limit on is appended to its bucket.
//! - When the run is used up, the first bucket or few are sorted into a new run, and the limit moves
//!   up to that run's end.
//! - An add before the limit is inserted into the run. Once that has cost too much, the run is cut
//!   short: its end becomes a band of its own, and the limit moves back.

use core::mem;

use soonest_core::backend::{Entry, Rank};
use soonest_core::{Priority, TryReserveError};

use crate::bands::Bands;
use crate::chain::Chain;
use crate::run::{Inserted, Run};
use crate::sort::{Kernel, Sorter};
use crate::tuning::{RUN_MAX, SMALL, SMALL_AGAIN};

/// The limit of a queue that is only a run. It is after every rank.
const NO_LIMIT: Rank = Rank::MAX;

#[derive(Clone)]
pub(crate) struct Radix<T> {
    pub(crate) run: Run<T>,
    limit: Rank,
    /// The run is refilled when its front is shorter than this: one, or zero if that is all there is.
    /// As a number it takes one branch to test, which a nearly empty queue does not mispredict.
    refill_below: usize,
    pub(crate) bands: Bands<T>,
    sorter: Sorter,
}

impl<T> Radix<T> {
    pub(crate) const fn new(kernel: Kernel) -> Self {
        Self {
            run: Run::new(),
            limit: NO_LIMIT,
            refill_below: 0,
            bands: Bands::new(),
            sorter: Sorter::new(kernel),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.run.len() + self.bands.len()
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        if entry.rank() >= self.limit {
            self.bands.push(entry);
        } else {
            self.insert(entry.key, entry.priority, entry.payload);
        }
    }

    /// Takes an entry before the limit. Its fields come apart, so that they come in registers, and
    /// the usual case calls nothing, so that it saves none.
    #[inline(never)]
    fn insert(&mut self, key: u64, priority: Priority, payload: T) {
        let entry = Entry { key, priority, payload };
        let rank = entry.rank();
        match self.run.try_insert(entry) {
            Ok(Inserted { cost, to_park }) => {
                self.bands.pace.note_insert(cost);
                if to_park > 0 || (cost > 0 && self.bands.pace.is_over_budget()) {
                    self.after_insert(rank, to_park);
                }
            }
            Err(entry) => self.insert_slowly(entry.key, entry.priority, entry.payload),
        }
    }

    #[cold]
    #[inline(never)]
    fn insert_slowly(&mut self, key: u64, priority: Priority, payload: T) {
        let entry = Entry { key, priority, payload };
        let (rank, Inserted { cost, to_park }) = (entry.rank(), self.run.insert(entry));
        self.bands.pace.note_insert(cost);
        self.after_insert(rank, to_park);
    }

    /// Parks entries or cuts the run, if the add of this rank has shown that to be worth it.
    #[cold]
    #[inline(never)]
    fn after_insert(&mut self, rank: Rank, to_park: usize) {
        if to_park > 0 {
            self.run.park(to_park);
            self.refill_below = 1;
            // They are moved in bulk, away and back.
            self.bands.pace.note_insert(to_park / 4);
        }
        let len = self.run.len();
        let is_long = len > RUN_MAX + self.bands.pace.first_len();
        let is_short = len <= if self.limit == NO_LIMIT { SMALL } else { SMALL_AGAIN / 2 + 1 };
        if is_long
            || (self.bands.pace.is_over_budget() && self.bands.pace.inserts_are_deep() && !is_short)
        {
            // More adds are likely to land right behind this one, so the run ends there, or sooner.
            let depth = self.run.front().partition_point(|entry| entry.rank() <= rank);
            self.cut(depth.min(len / 2).min(self.bands.pace.aim(self.len()) / 2).max(1));
        } else if self.bands.pace.is_over_budget() {
            self.bands.pace.note_run(0, 0, len);
            if is_short {
                self.bands.pace.lower_budget();
            }
        }
    }

    /// Moves all of the run but its first `keep` entries to the bands.
    fn cut(&mut self, keep: usize) {
        let mut rest = Chain::new();
        self.run.drain_from(keep, |entry| rest.push(entry, &mut self.bands.pool));
        self.bands.pace.note_run(0, rest.len(), keep);
        let end = mem::replace(&mut self.limit, self.run.front()[keep - 1].rank());
        self.refill_below = 1;
        self.bands.prepend(rest, self.limit, end);
        if end == NO_LIMIT {
            self.run.shrink_to(SMALL_AGAIN * 3 / 4);
        }
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        let first = self.run.pop_first()?;
        if self.needs_refill() {
            self.refill();
        }
        Some(first)
    }

    #[inline(always)]
    fn needs_refill(&self) -> bool {
        self.run.front().len() < self.refill_below
    }

    /// Fills the run, which is used up, if there is anything to fill it with.
    #[cold]
    #[inline(never)]
    fn refill(&mut self) {
        if !self.run.parked().is_empty() {
            self.run.unpark();
        } else if self.bands.len() <= SMALL_AGAIN {
            let all = self.bands.take_all();
            self.limit = NO_LIMIT;
            self.bands.pace.lower_budget();
            self.sorter.sort_into(&mut self.run, all, &mut self.bands.pool);
        } else {
            self.bands.pace.review(self.limit);
            let (first, are_ties) = self.bands.take_first();
            let (len, pool) = (first.len(), &mut self.bands.pool);
            if are_ties {
                Sorter::move_into(&mut self.run, first, pool);
            } else {
                self.sorter.sort_into(&mut self.run, first, pool);
            }
            self.bands.pace.note_run(len, 0, len);
            self.limit = self.run.front()[len - 1].rank();
        }
        self.refill_below = usize::from(self.limit != NO_LIMIT);
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        /// Refills the run if it is used up, even if `keep` or a payload's `Drop` panics.
        struct Refill<'a, T>(&'a mut Radix<T>);

        impl<T> Drop for Refill<'_, T> {
            fn drop(&mut self) {
                if self.0.needs_refill() {
                    self.0.refill();
                }
            }
        }

        let Refill(Self { run, bands, .. }) = &mut Refill(self);
        run.retain(&mut keep);
        bands.retain(&mut keep);
    }

    /// Moves all of `other`'s entries here. They need no sorting, since its ties are in order.
    pub(crate) fn append(&mut self, other: &mut Self) {
        (other.limit, other.refill_below) = (NO_LIMIT, 0);
        let buckets = other.bands.drain();
        other.run.drain_from(0, |entry| self.push(entry));
        buckets.for_each(|chain| chain.drain(&mut other.bands.pool, |entry, _| self.push(entry)));
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        if self.limit != NO_LIMIT || self.len() + additional > SMALL {
            return self.bands.try_reserve(additional);
        }
        if additional > 0 {
            self.run.make_room(additional);
        }
        Ok(())
    }

    /// Starts afresh, with blocks and bands that suit the present number of entries.
    pub(crate) fn shrink_to_fit(&mut self) {
        let mut old = mem::replace(self, Self::new(self.sorter.kernel()));
        self.append(&mut old);
        self.run.shrink_to(0);
        self.bands.pool.clear();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.run.allocated_bytes() + self.bands.allocated_bytes() + self.sorter.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self) {
        assert_eq!(self.run.is_used_up(), self.len() == 0, "the first event is at hand");
        assert!(
            self.refill_below == 1 || self.len() == self.run.front().len(),
            "a refill would be missed"
        );
        assert_eq!(self.limit == NO_LIMIT, self.bands.as_slice().is_empty());
        let run = self.run.front().iter().chain(self.run.parked()).map(Entry::rank);
        assert!(run.chain([self.limit]).is_sorted(), "the run is in order, and ends at the limit");
        self.bands.check_invariants(self.limit);
    }
}
