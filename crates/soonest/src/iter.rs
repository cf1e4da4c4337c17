//! The one iterator type of a borrowed [`Queue`](crate::Queue) or [`AnyQueue`](crate::AnyQueue).

use core::fmt;
use core::iter::FusedIterator;

use crate::any::match_backend;
use crate::{Event, Time};

/// The events of a [`Queue`](crate::Queue) or an [`AnyQueue`](crate::AnyQueue), in any order.
#[must_use = "an iterator does nothing until it is asked for an item"]
pub struct Iter<'a, T, K = u64>(pub(crate) BackendIter<'a, T, K>);

#[allow(clippy::large_enum_variant, reason = "iterating must not allocate")]
pub(crate) enum BackendIter<'a, T, K> {
    Radix(soonest_radix::Iter<'a, T, K>),
    #[cfg(feature = "calendar")]
    Calendar(soonest_calendar::Iter<'a, T, K>),
    #[cfg(feature = "heap")]
    Heap(soonest_heap::Iter<'a, T, K>),
    #[cfg(feature = "skiplist")]
    Skiplist(soonest_skiplist::Iter<'a, T, K>),
}

impl<'a, T, K: Time> Iterator for Iter<'a, T, K> {
    type Item = Event<&'a T, K>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match_backend!(&mut self.0, BackendIter(events) => events.next())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        match_backend!(&self.0, BackendIter(events) => events.size_hint())
    }

    #[inline]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(self, start: A, step: F) -> A {
        match_backend!(self.0, BackendIter(events) => events.fold(start, step))
    }
}

impl<T, K: Time> ExactSizeIterator for Iter<'_, T, K> {}

impl<T, K: Time> FusedIterator for Iter<'_, T, K> {}

impl<T, K: Time> fmt::Debug for Iter<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").field("left", &self.len()).finish_non_exhaustive()
    }
}
