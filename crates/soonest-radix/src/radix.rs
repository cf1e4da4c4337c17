//! The algorithm: a sorted run, the bands of buckets behind it, and how entries move between them.
//!
//! ```text
//!   run, in order     ≤     limit     ≤     bands, unsorted within each bucket
//! ```
//!
//! Among entries of equal rank, those in the run are older. The run is never left used up while the
//! bands have entries, so the first event is always at hand.
//!
//! - An add from the limit on is appended to its bucket.
//! - When the run is used up, the first bucket or few are sorted into a new run, and the limit moves
//!   up to that run's end.
//! - An add before the limit is inserted into the run. Once that has cost too much, the run is cut
//!   short: its end becomes a band of its own, and the limit moves back.
//!
//! A queue that is small or young has neither a run nor bands. All of its entries are in [`Few`].

use core::{iter, mem};

use soonest_core::backend::{Entry, Rank};
use soonest_core::{Priority, TryReserveError};

use crate::bands::Bands;
use crate::chain::Chain;
use crate::few::Few;
use crate::run::{Inserted, Run};
use crate::sort::{Kernel, Sorter};
use crate::tuning::{AIM_MIN, RUN_MAX, SEATS, SMALL};

/// All that a small queue reads lies together, for programs that have too many to keep in the cache:
/// the end of `bands`, all of `few`, and the start of `run`.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Radix<T> {
    pub(crate) bands: Bands<T>,
    pub(crate) few: Few<T>,
    pub(crate) run: Run<T>,
    sorter: Sorter,
}

impl<T> Radix<T> {
    pub(crate) const fn new(kernel: Option<Kernel>) -> Self {
        Self { few: Few::new(), run: Run::new(), bands: Bands::new(), sorter: Sorter::new(kernel) }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.few.len() + self.run.len() + self.bands.len()
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<Entry<&T>> {
        self.run.active().first().map(Entry::as_ref).or_else(|| self.few.first())
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        self.run.active_mut().first_mut().map(Entry::as_mut).or_else(|| self.few.first_mut())
    }

    /// Only the usual cases are inlined. The functions for the others take an entry as three arguments,
    /// which are passed in registers, where a struct would go through memory.
    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        if let Err(entry) = self.bands.try_push(entry) {
            // The run is only ever left used up while all entries are in the tournament.
            if self.run.is_used_up() {
                self.push_among_few(entry.key, entry.priority, entry.payload);
            } else if entry.rank() < self.bands.limit() {
                match self.run.try_insert_early(entry) {
                    Ok(()) => self.bands.pace.note_insert(0),
                    Err(entry) => self.push_in_run(entry.key, entry.priority, entry.payload),
                }
            } else {
                self.bands.push(entry.key, entry.priority, entry.payload);
            }
        }
    }

    #[inline(never)]
    fn push_among_few(&mut self, key: u64, priority: Priority, payload: T) {
        if let Err(entry) = self.few.try_push(Entry { key, priority, payload }) {
            self.push_among_few_slowly(entry.key, entry.priority, entry.payload);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_among_few_slowly(&mut self, key: u64, priority: Priority, payload: T) {
        let (entry, len) = (Entry { key, priority, payload }, self.few.len());
        // Buckets are faster for all but a small queue, if it lives long enough to pay for the move.
        // Having used up its numbers shows that it has lived long.
        if len == SEATS || len > SMALL && self.few.is_out_of_numbers() {
            self.move_to_bands();
            self.push(entry);
        } else {
            self.few.push(entry);
        }
    }

    /// The first few entries become the run. The rest stay in one bucket, since the queue may be only
    /// starting to fill, and they would then be a poor guide to the width of buckets.
    #[inline(never)]
    fn move_to_bands(&mut self) {
        let (mut few, mut first, mut rest) =
            (mem::replace(&mut self.few, Few::new()), Chain::new(), Chain::new());
        self.bands.note_peak(few.len());
        let (len, pool) = (AIM_MIN.min(few.len() / 2), &mut self.bands.pool);
        iter::from_fn(|| few.pop()).take(len).for_each(|entry| first.push(entry, pool));
        few.drain(|entry| rest.push(entry, pool));
        Sorter::move_into(&mut self.run, first, pool);
        self.bands.pace.note_refill(len);
        self.bands.prepend(rest, self.run.active()[len - 1].rank());
    }

    /// Inserts an entry before the limit into the run.
    #[inline(never)]
    fn push_in_run(&mut self, key: u64, priority: Priority, payload: T) {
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
            // They are moved in bulk, away and back.
            self.bands.pace.note_insert(to_park / 4);
        }
        let (len, pace) = (self.run.len(), &mut self.bands.pace);
        // A run is cut if it has grown too long, or if its adds cost more than buckets would, unless it is
        // so short that a cut would give little back.
        let is_long = len > RUN_MAX + pace.first_len();
        if is_long || (pace.is_over_budget() && pace.inserts_are_deep() && len > AIM_MIN / 2 + 1) {
            // More adds are likely to land right behind this one, so the run ends there, or sooner.
            let depth = self.run.active().partition_point(|entry| entry.rank() <= rank);
            self.cut(depth.min(len / 2).min(self.bands.pace.aim(self.len()) / 2).max(1));
        } else if pace.is_over_budget() {
            pace.renew_budget(len);
        }
    }

    /// Moves all of the run but its first `keep` entries to the bands.
    fn cut(&mut self, keep: usize) {
        let mut rest = Chain::new();
        self.run.drain_from(keep, |entry| rest.push(entry, &mut self.bands.pool));
        self.bands.pace.note_cut(rest.len(), keep);
        self.bands.prepend(rest, self.run.active()[keep - 1].rank());
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        let Some(first) = self.run.pop_first() else { return self.few.pop() };
        if self.run.is_used_up() {
            self.refill();
        }
        Some(first)
    }

    /// Fills the run, which is used up, or moves a small queue's entries back to the tournament.
    #[cold]
    #[inline(never)]
    fn refill(&mut self) {
        if !self.run.parked().is_empty() {
            self.run.unpark();
        } else if 4 * self.bands.len() <= SMALL {
            for chain in self.bands.drain() {
                chain.drain(&mut self.bands.pool, |entry, _| self.few.push(entry));
            }
        } else {
            let (first, are_ties) = self.bands.take_first();
            let (len, pool) = (first.len(), &mut self.bands.pool);
            if are_ties {
                Sorter::move_into(&mut self.run, first, pool);
            } else {
                self.sorter.sort_into(&mut self.run, first, pool);
            }
            self.bands.pace.note_refill(len);
            self.bands.set_limit(self.run.active()[len - 1].rank());
        }
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        /// Refills the run if it is used up, even if `keep` or a payload's `Drop` panics.
        struct Refill<'a, T>(&'a mut Radix<T>);

        impl<T> Drop for Refill<'_, T> {
            fn drop(&mut self) {
                if self.0.run.is_used_up() {
                    self.0.refill();
                }
            }
        }

        let Refill(Self { few, run, bands, .. }) = &mut Refill(self);
        few.retain(&mut keep);
        run.retain(|entry| keep(entry.as_ref()));
        bands.retain(|entry| keep(entry.as_ref()));
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if self.run.is_used_up() { self.few.clear() } else { self.clear_buckets() }
    }

    #[inline(never)]
    fn clear_buckets(&mut self) {
        // Taken first, so that the queue is empty even if a payload's `Drop` panics.
        let buckets = self.bands.drain();
        self.run.truncate(0);
        buckets.for_each(|chain| chain.discard(&mut self.bands.pool));
    }

    /// Moves all of `other`'s entries here. They need no sorting, since its ties are in order.
    pub(crate) fn append(&mut self, other: &mut Self) {
        let buckets = other.bands.drain();
        mem::replace(&mut other.few, Few::new()).drain(|entry| self.push(entry));
        other.run.drain_from(0, |entry| self.push(entry));
        buckets.for_each(|chain| chain.drain(&mut other.bands.pool, |entry, _| self.push(entry)));
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        match self.len() + additional {
            _ if additional == 0 => Ok(()),
            total if total <= SEATS && self.run.is_used_up() => self.few.try_reserve(total),
            _ => self.bands.try_reserve(self.few.len() + additional),
        }
    }

    /// Starts afresh, with blocks and bands that suit the present number of entries.
    pub(crate) fn shrink_to_fit(&mut self) {
        let mut old = mem::replace(self, Self::new(self.sorter.kernel()));
        self.append(&mut old);
        self.run.shrink_to(0);
        self.bands.pool.clear();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.few.allocated_bytes()
            + self.run.allocated_bytes()
            + self.bands.allocated_bytes()
            + self.sorter.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self) {
        self.few.check_invariants();
        assert_eq!(self.run.is_used_up(), self.bands.as_slice().is_empty());
        let unused =
            if self.run.is_used_up() { self.run.len() + self.bands.len() } else { self.few.len() };
        assert_eq!(unused, 0, "the entries are all in the tournament, or none is");
        let run = self.run.active().iter().chain(self.run.parked()).map(Entry::rank);
        assert!(
            run.chain([self.bands.limit()]).is_sorted(),
            "the run is in order, and ends at the limit"
        );
        self.bands.check_invariants();
    }
}
