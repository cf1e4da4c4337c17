//! The side heap: entries before the base that are too deep for the run.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::iter::Map;
use core::{mem, slice};

use soonest_core::backend::{Entry, Rank};

#[derive(Clone)]
pub(crate) struct Side<T> {
    heap: BinaryHeap<Ticketed<T>>,
    /// Entries that have come in since the heap was last drained.
    arrivals: i64,
}

/// An entry, and its place among those of its rank.
#[derive(Clone)]
pub(crate) struct Ticketed<T> {
    entry: Entry<T>,
    ticket: i64,
}

pub(crate) type Unordered<'a, T> = Map<slice::Iter<'a, Ticketed<T>>, fn(&Ticketed<T>) -> &Entry<T>>;

impl<T> Side<T> {
    pub(crate) const fn new() -> Self {
        Self { heap: BinaryHeap::new(), arrivals: 0 }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.heap.len()
    }

    pub(crate) fn arrivals(&self) -> usize {
        usize::try_from(self.arrivals).unwrap_or(usize::MAX)
    }

    #[inline]
    pub(crate) fn first_rank(&self) -> Option<Rank> {
        self.heap.peek().map(|first| first.entry.rank())
    }

    /// Whether an entry here would go before a new one of this rank.
    #[inline]
    pub(crate) fn is_ahead_of(&self, rank: Rank) -> bool {
        self.first_rank().is_some_and(|first| first <= rank)
    }

    /// Adds an entry behind those of its rank.
    pub(crate) fn push_behind(&mut self, entry: Entry<T>) {
        self.arrivals += 1;
        self.heap.push(Ticketed { entry, ticket: self.arrivals });
    }

    /// Adds an entry ahead of those of its rank.
    pub(crate) fn push_ahead(&mut self, entry: Entry<T>) {
        self.arrivals += 1;
        self.heap.push(Ticketed { entry, ticket: -self.arrivals });
    }

    /// Starts the count of arrivals again. The heap must be empty.
    #[inline]
    pub(crate) fn reset(&mut self) {
        self.arrivals = 0;
    }

    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        self.heap.pop().map(|first| first.entry)
    }

    /// Takes all entries. Those of equal rank come in order.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Entry<T>> {
        let mut entries = mem::replace(self, Self::new()).heap.into_vec();
        entries.sort_unstable_by_key(|ticketed| ticketed.ticket);
        entries.into_iter().map(|ticketed| ticketed.entry)
    }

    pub(crate) fn unordered(&self) -> Unordered<'_, T> {
        self.heap.as_slice().iter().map(|ticketed| &ticketed.entry)
    }

    /// All entries. Those of equal rank come in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        let mut entries: Vec<_> = self.heap.iter().collect();
        entries.sort_unstable_by_key(|ticketed| ticketed.ticket);
        entries.into_iter().map(|ticketed| &ticketed.entry)
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        self.heap.retain(|ticketed| keep(&ticketed.entry));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.heap.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.heap.capacity() * size_of::<Ticketed<T>>()
    }
}

/// Earlier is greater, since the heap gives its greatest.
impl<T> Ord for Ticketed<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.entry.rank(), other.ticket).cmp(&(self.entry.rank(), self.ticket))
    }
}

impl<T> PartialOrd for Ticketed<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Ticketed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Ticketed<T> {}
