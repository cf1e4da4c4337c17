//! From a backend's entries to the iterators that users get.

use alloc::vec::Vec;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::Entry;
use crate::{Event, Time};

/// Sorts entries into removal order, for [`iter_in_order`](crate::EventQueue::iter_in_order).
///
/// Entries of equal rank must arrive in the order of their adding.
pub fn in_order<'a, T: 'a, K: Time>(
    entries: impl Iterator<Item = Entry<&'a T>>,
) -> impl ExactSizeIterator<Item = Event<&'a T, K>> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(Entry::rank);
    entries.into_iter().map(Entry::into_event)
}

/// Gives an exact size to an iterator that is known to yield `len` items.
pub fn with_len<I: Iterator>(len: usize, mut items: I) -> impl ExactSizeIterator<Item = I::Item> {
    (0..len).map(move |_| items.next().expect("the queue holds as many events as it counts"))
}

/// A queue's events, made from the iterator `I` over its entries. Unlike an `impl Iterator`, it has
/// a name, which `IntoIterator` for a borrowed queue needs.
#[derive(Clone)]
#[must_use = "an iterator does nothing until it is asked for an item"]
pub struct Events<I, K> {
    entries: I,
    left: usize,
    time: PhantomData<fn() -> K>,
}

impl<I, K> Events<I, K> {
    /// The events of `entries`, of which there are `len`.
    pub fn new(len: usize, entries: I) -> Self {
        Self { entries, left: len, time: PhantomData }
    }
}

impl<P, I: Iterator<Item = Entry<P>>, K: Time> Iterator for Events<I, K> {
    type Item = Event<P, K>;

    #[inline]
    fn next(&mut self) -> Option<Event<P, K>> {
        self.left = self.left.checked_sub(1)?;
        self.entries.next().map(Entry::into_event)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }

    #[inline]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(self, start: A, step: F) -> A {
        self.entries.map(Entry::into_event).fold(start, step)
    }
}

impl<P, I: Iterator<Item = Entry<P>>, K: Time> ExactSizeIterator for Events<I, K> {}

impl<P, I: Iterator<Item = Entry<P>>, K: Time> FusedIterator for Events<I, K> {}

impl<I, K> core::fmt::Debug for Events<I, K> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Events").field("left", &self.left).finish_non_exhaustive()
    }
}
