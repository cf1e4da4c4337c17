//! The algorithm: three stores, and how entries move between them.
//!
//! ```text
//!   run        ≤      side heap      ≤   base   ≤      buckets
//!   sorted            nearly always empty              unsorted within each
//! ```
//!
//! Among entries of equal rank, those further left are older. The run is empty only if the queue
//! is, so the first event is always at hand.
//!
//! An add from the base on is appended to a bucket. When the run is used up, the first bucket is
//! split until it is small, then sorted into a new run, and the base moves up to that run's end.
//!
//! An add before the base is inserted into the run. If it lies deep, the run is cut short and the
//! base moves back to its new end. But that merges the buckets just after the base, which may be
//! most of the queue. So the side heap takes the overflow until it has cost as much as the move.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::iter;

use soonest_core::backend::{Entry, Rank};

use crate::buckets::Buckets;
use crate::insert::insert;
use crate::side::Side;
use crate::sort::Kernel;
use crate::tuning::{RUN_KEPT, SHIFT_MAX, SIDE_COST, SMALL, SORT_MAX};

/// The base of a queue that is only a run. It is after every rank.
const OPEN: Rank = Rank::MAX;

#[derive(Clone)]
pub(crate) struct Radix<T> {
    /// Latest first, so that the first event is popped.
    run: Vec<Entry<T>>,
    side: Side<T>,
    base: Rank,
    /// There, unless the base is [`OPEN`].
    buckets: Option<Box<Buckets<T>>>,
    kernel: Kernel,
}

impl<T> Radix<T> {
    pub(crate) const fn new(kernel: Kernel) -> Self {
        Self { run: Vec::new(), side: Side::new(), base: OPEN, buckets: None, kernel }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.run.len() + self.side.len() + self.buckets.as_deref().map_or(0, Buckets::len)
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<&Entry<T>> {
        self.run.last()
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        let base_key = (self.base >> u64::BITS) as u64;
        match &mut self.buckets {
            Some(buckets) if entry.key > base_key => buckets.push_later(entry, base_key),
            _ => self.push_near(entry),
        }
    }

    #[inline]
    fn push_near(&mut self, entry: Entry<T>) {
        let rank = entry.rank();
        if rank >= self.base
            && let Some(buckets) = &mut self.buckets
        {
            buckets.push(entry, self.base);
        } else if self.is_too_deep(rank) {
            self.push_deep(entry);
        } else {
            insert(&mut self.run, entry);
        }
    }

    /// Whether an entry before the base must stay out of the run.
    #[inline]
    fn is_too_deep(&self, rank: Rank) -> bool {
        let deepest = self.run.get(self.run.len().wrapping_sub(SHIFT_MAX));
        deepest.is_some_and(|deepest| deepest.rank() <= rank)
            || self.side.first_rank().is_some_and(|first| first <= rank)
    }

    #[cold]
    #[inline(never)]
    fn push_deep(&mut self, entry: Entry<T>) {
        let cut = self.run.len().saturating_sub(RUN_KEPT);
        let base = self.run[cut].rank();
        let buckets = self.buckets.get_or_insert_with(|| Box::new(Buckets::new()));
        let (spent, spending) = (self.side.arrivals(), cut + 1);
        // Counting the work is work too, so it is done only each time that the cost has doubled.
        let doubled = (spent + spending).leading_zeros() < spent.leading_zeros();
        if doubled && buckets.can_rewind(self.base, base, (spent + spending) * SIDE_COST) {
            let earlier = self.run.drain(..cut).rev().chain(self.side.drain());
            buckets.rewind(self.base, base, earlier.chain([entry]));
            self.base = base;
        } else {
            self.run.drain(..cut).for_each(|entry| self.side.push_ahead(entry));
            self.side.push_behind(entry);
        }
        self.run.shrink_to(2 * SORT_MAX);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        let first = self.run.pop()?;
        if self.run.is_empty() && self.base != OPEN {
            self.refill();
        }
        Some(first)
    }

    /// Fills the empty run, if there is anything to fill it with.
    #[cold]
    #[inline(never)]
    fn refill(&mut self) {
        if self.side.len() > 0 {
            self.run.extend(iter::from_fn(|| self.side.pop()).take(RUN_KEPT));
            self.run.reverse();
        } else if let Some(buckets) = &mut self.buckets {
            self.side.reset();
            let all = buckets.len() <= SMALL;
            buckets.fill(&mut self.run, all, self.kernel);
            self.base = if all { OPEN } else { self.run[0].rank() };
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.run.iter().chain(self.side.iter()).chain(self.buckets.iter().flat_map(|b| b.iter()))
    }

    /// All entries. Those of equal rank come in order.
    pub(crate) fn iter_ties_in_order(&self) -> impl Iterator<Item = &Entry<T>> {
        let near = self.run.iter().rev().chain(self.side.iter_ties_in_order());
        near.chain(self.buckets.iter().flat_map(|buckets| buckets.iter()))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        /// Refills the run if it has emptied, even if `keep` or a payload's `Drop` panics.
        struct Refill<'a, T>(&'a mut Radix<T>);

        impl<T> Drop for Refill<'_, T> {
            fn drop(&mut self) {
                if self.0.run.is_empty() {
                    self.0.refill();
                }
            }
        }

        let Refill(Self { run, side, buckets, .. }) = &mut Refill(self);
        run.retain(&mut keep);
        side.retain(&mut keep);
        buckets.iter_mut().for_each(|buckets| buckets.retain(&mut keep));
    }

    /// Starts anew, since a chain's last block and the levels' buckets are as large as ever.
    pub(crate) fn shrink_to_fit(&mut self) {
        if self.base == OPEN {
            self.buckets = None;
        }
        self.run.shrink_to_fit();
        self.side.shrink_to_fit();
        self.buckets.iter_mut().for_each(|buckets| buckets.shrink_to_fit());
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.run.capacity() * size_of::<Entry<T>>()
            + self.side.allocated_bytes()
            + self.buckets.as_deref().map_or(0, Buckets::allocated_bytes)
    }

    pub(crate) fn check_invariants(&self) {
        assert_eq!(self.run.is_empty(), self.len() == 0, "only an empty queue has an empty run");
        assert!(self.base == OPEN || !self.run.is_empty(), "an empty queue is open");
        assert!(self.base != OPEN || self.run.len() == self.len(), "an open queue is only a run");
        let side =
            self.side.first_rank().into_iter().chain(self.side.iter().map(Entry::rank).max());
        let ranks = self.run.iter().rev().map(Entry::rank).chain(side).chain([self.base]);
        assert!(ranks.is_sorted(), "run ≤ side heap ≤ base");
        match &self.buckets {
            Some(buckets) => buckets.check_invariants(self.base),
            None => assert_eq!(self.base, OPEN),
        }
    }
}
