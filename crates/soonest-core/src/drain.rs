//! The iterators that remove a queue's events, first to last.

use core::iter::FusedIterator;

use crate::{Event, EventQueue};

/// Removes all of a queue's events, first to last, and owns the queue.
#[derive(Clone, Debug)]
pub struct IntoIter<Q>(Q);

impl<Q> IntoIter<Q> {
    /// An iterator that drains `queue`.
    pub const fn new(queue: Q) -> Self {
        Self(queue)
    }
}

impl<Q: EventQueue> Iterator for IntoIter<Q> {
    type Item = Event<Q::Payload, Q::Time>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.remove_first()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<Q: EventQueue> ExactSizeIterator for IntoIter<Q> {}

impl<Q: EventQueue> FusedIterator for IntoIter<Q> {}

/// Removes all of a queue's events, first to last. [`EventQueue::drain`] makes one.
#[derive(Debug)]
pub struct Drain<'a, Q: EventQueue + ?Sized>(pub(crate) &'a mut Q);

impl<Q: EventQueue + ?Sized> Iterator for Drain<'_, Q> {
    type Item = Event<Q::Payload, Q::Time>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.remove_first()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<Q: EventQueue + ?Sized> ExactSizeIterator for Drain<'_, Q> {}

impl<Q: EventQueue + ?Sized> FusedIterator for Drain<'_, Q> {}

/// Drops the events that were not asked for.
impl<Q: EventQueue + ?Sized> Drop for Drain<'_, Q> {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            self.0.clear();
        }
    }
}

/// Removes the events that are due, first to last. [`EventQueue::drain_due`] makes one.
#[derive(Debug)]
#[must_use = "it removes an event only when it is asked for one"]
pub struct DrainDue<'a, Q: EventQueue + ?Sized> {
    pub(crate) queue: &'a mut Q,
    pub(crate) now: Q::Time,
}

impl<Q: EventQueue + ?Sized> Iterator for DrainDue<'_, Q> {
    type Item = Event<Q::Payload, Q::Time>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.queue.remove_due(self.now)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.queue.len()))
    }
}

impl<Q: EventQueue + ?Sized> FusedIterator for DrainDue<'_, Q> {}
