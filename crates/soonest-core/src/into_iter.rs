use core::iter::FusedIterator;

use crate::{Event, EventQueue};

/// Removes a queue's events, first to last.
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
