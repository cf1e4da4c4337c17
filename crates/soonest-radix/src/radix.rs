//! The algorithm: four stores, and how entries move between them.
//!
//! ```text
//!   run        ≤     side heap      ≤   base   ≤     buckets, then inbox
//!   sorted           nearly always empty             unsorted within each
//! ```
//!
//! Among entries of equal rank, those further left are older. The run is empty only if the queue
//! is, so the first event is always at hand.
//!
//! An add from the base on is appended to the inbox, which is dealt out to the buckets in batches.
//! When the run is used up, the first bucket is split until it is small, then sorted into a new run,
//! and the base moves up to that run's end.
//!
//! An add before the base is inserted into the run. If that grows long, it is cut short and the base
//! moves back to its new end. But that merges the buckets just after the base, which may be most of
//! the queue. So the side heap takes the overflow until it has cost as much as the move would.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{iter, slice};

use soonest_core::Priority;
use soonest_core::backend::{Entry, Rank};

use crate::buckets::Buckets;
use crate::chain::Chain;
use crate::run::Run;
use crate::side::{Side, Unordered};
use crate::sort::Kernel;
use crate::tuning::{INBOX, RUN_KEPT, RUN_MAX, SIDE_COST, SMALL, STACK_MAX};

/// The base of a queue that is only a run. It is after every rank.
const OPEN: Rank = Rank::MAX;

pub(crate) type Entries<'a, T> = iter::Chain<
    iter::Chain<
        iter::Chain<slice::Iter<'a, Entry<T>>, slice::Iter<'a, Entry<T>>>,
        Unordered<'a, T>,
    >,
    iter::Flatten<iter::Flatten<slice::Iter<'a, Chain<T>>>>,
>;

#[derive(Clone)]
pub(crate) struct Radix<T> {
    run: Run<T>,
    side: Side<T>,
    base: Rank,
    /// The newest entries from the base on, which go to their buckets in batches.
    inbox: Vec<Entry<T>>,
    /// There, unless the base is [`OPEN`].
    buckets: Option<Box<Buckets<T>>>,
    kernel: Kernel,
}

impl<T> Radix<T> {
    pub(crate) const fn new(kernel: Kernel) -> Self {
        Self {
            run: Run::new(),
            side: Side::new(),
            base: OPEN,
            inbox: Vec::new(),
            buckets: None,
            kernel,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.run.len()
            + self.side.len()
            + self.inbox.len()
            + self.buckets.as_deref().map_or(0, Buckets::len)
    }

    /// The first few entries, in order.
    #[inline]
    pub(crate) fn front(&self) -> &[Entry<T>] {
        self.run.entries()
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        if entry.rank() >= self.base {
            if self.inbox.len() == self.inbox.capacity() {
                self.make_room();
            }
            self.inbox.push(entry);
        } else {
            self.push_near(entry.key, entry.priority, entry.payload);
        }
    }

    /// The inbox is allocated only once the queue has buckets.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self) {
        self.flush();
        self.inbox.reserve_exact(INBOX);
    }

    /// Empties the inbox into the buckets.
    #[inline(never)]
    fn flush(&mut self) {
        if let Some(buckets) = &mut self.buckets {
            buckets.append(&mut self.inbox, self.base);
        }
    }

    /// Takes an entry before the base. Its fields come apart, so that they come in registers, and
    /// the usual case calls nothing, so that it saves none.
    #[inline(never)]
    fn push_near(&mut self, key: u64, priority: Priority, payload: T) {
        if self.run.has_room() && self.run.len() < RUN_MAX && self.side.len() == 0 {
            self.run.insert(Entry { key, priority, payload });
        } else {
            self.push_near_slowly(key, priority, payload);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_near_slowly(&mut self, key: u64, priority: Priority, payload: T) {
        let entry = Entry { key, priority, payload };
        let is_first = self.front().first().is_some_and(|first| entry.rank() < first.rank());
        let longest = if is_first { STACK_MAX } else { RUN_MAX };
        if self.run.len() < longest && !self.side.is_ahead_of(entry.rank()) {
            self.run.insert(entry);
        } else {
            self.overflow(entry);
        }
    }

    /// Takes an entry before the base that the run has no place for.
    #[cold]
    #[inline(never)]
    fn overflow(&mut self, entry: Entry<T>) {
        self.flush();
        let (cut, late) = if self.side.is_ahead_of(entry.rank()) {
            (0, Some(entry))
        } else {
            self.run.insert(entry);
            (self.run.len() - RUN_KEPT, None)
        };
        let base = self.front()[self.run.len() - cut - 1].rank();
        let buckets = self.buckets.get_or_insert_with(|| Box::new(Buckets::new()));
        let (spent, spending) = (self.side.arrivals(), cut.max(1));
        // Counting the work is work too, so it is done only each time that the cost has doubled.
        let doubled = (spent + spending).leading_zeros() < spent.leading_zeros();
        if doubled && buckets.can_rewind(self.base, base, (spent + spending) * SIDE_COST) {
            let earlier = self.run.drain_last(cut).chain(self.side.drain()).chain(late);
            buckets.rewind(self.base, base, earlier);
            self.base = base;
        } else {
            self.run.drain_last(cut).rev().for_each(|entry| self.side.push_ahead(entry));
            late.into_iter().for_each(|entry| self.side.push_behind(entry));
        }
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        let first = self.run.pop_first()?;
        if self.run.is_empty() {
            self.refill();
        }
        Some(first)
    }

    /// Fills the empty run, if there is anything to fill it with.
    #[cold]
    #[inline(never)]
    fn refill(&mut self) {
        if self.base == OPEN {
            return;
        }
        self.flush();
        if self.side.len() > 0 {
            iter::from_fn(|| self.side.pop())
                .take(RUN_KEPT)
                .for_each(|entry| self.run.insert(entry));
        } else if let Some(buckets) = &mut self.buckets {
            self.side.reset();
            let all = buckets.len() <= SMALL;
            buckets.fill(&mut self.run, all, self.kernel);
            self.base = self.run.entries().last().filter(|_| !all).map_or(OPEN, Entry::rank);
        }
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<&mut Entry<T>> {
        self.run.entries_mut().first_mut()
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        if self.len() + additional <= RUN_MAX {
            self.run.reserve(self.len() + additional + 2);
        } else {
            self.buckets.get_or_insert_with(|| Box::new(Buckets::new())).reserve(additional);
        }
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        let chains = self.buckets.as_deref().map_or(&[][..], Buckets::chains);
        let loose = self.front().iter().chain(&self.inbox).chain(self.side.unordered());
        loose.chain(chains.iter().flatten().flatten())
    }

    /// Entries of equal rank come in order.
    pub(crate) fn oldest_first(&self) -> impl Iterator<Item = &Entry<T>> {
        let buckets = self.buckets.iter().flat_map(|buckets| buckets.iter());
        self.front().iter().chain(self.side.iter()).chain(buckets).chain(&self.inbox)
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

        self.flush();
        let Refill(Self { run, side, buckets, .. }) = &mut Refill(self);
        run.retain(&mut keep);
        side.retain(&mut keep);
        buckets.iter_mut().for_each(|buckets| buckets.retain(&mut keep));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.flush();
        self.inbox = Vec::new();
        if self.base == OPEN {
            self.buckets = None;
        }
        self.run.shrink_to_fit();
        self.side.shrink_to_fit();
        self.buckets.iter_mut().for_each(|buckets| buckets.shrink_to_fit(self.base));
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.run.allocated_bytes()
            + self.side.allocated_bytes()
            + self.inbox.capacity() * size_of::<Entry<T>>()
            + self.buckets.as_deref().map_or(0, Buckets::allocated_bytes)
    }

    pub(crate) fn check_invariants(&self) {
        assert_eq!(self.run.is_empty(), self.len() == 0, "only an empty queue has an empty run");
        assert!(self.base == OPEN || !self.run.is_empty(), "an empty queue is open");
        assert!(self.base != OPEN || self.run.len() == self.len(), "an open queue is only a run");
        let side =
            self.side.first_rank().into_iter().chain(self.side.iter().map(Entry::rank).max());
        let ranks = self.front().iter().map(Entry::rank).chain(side).chain([self.base]);
        assert!(ranks.is_sorted(), "run ≤ side heap ≤ base");
        assert!(self.inbox.iter().all(|entry| entry.rank() >= self.base), "base ≤ inbox");
        match &self.buckets {
            Some(buckets) => buckets.check_invariants(self.base),
            None => assert_eq!(self.base, OPEN),
        }
    }
}
