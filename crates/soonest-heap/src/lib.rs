//! An event queue on a tournament heap: the `heap` backend of
//! [soonest](https://docs.rs/soonest).
//!
//! The source starts at `heap`. Its seats are a `nest` of nests of `block`s, so that growing moves only
//! one of each. Those are all `bracket`s, and each has a `tournament` of `player`s.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod block;
mod bracket;
mod heap;
mod nest;
mod player;
mod tournament;

use core::marker::PhantomData;

use soonest_core::backend::{Entry, Events};
pub use soonest_core::{
    AddError, Drain, DrainDue, Event, EventQueue, IntoIter, PeekMut, Priority, Refusal, Time,
    TimeError, TryReserveError,
};

use crate::heap::Heap;

/// An event queue in which each single add and removal takes O(log n) time.
///
/// ```
/// use soonest::HeapQueue;
///
/// let mut queue: HeapQueue<&str> = HeapQueue::new();
/// queue.add(20, "arrival");
/// queue.add_with_priority(20, 0, "completion");
/// assert_eq!(queue.remove_first().unwrap().payload, "completion");
/// ```
pub struct HeapQueue<T, K = u64> {
    heap: Heap<T>,
    time: PhantomData<fn() -> K>,
}

impl<T, K> HeapQueue<T, K> {
    /// An empty queue, which has not allocated. O(1).
    pub const fn new() -> Self {
        Self { heap: Heap::new(), time: PhantomData }
    }

    /// Panics if the structure is broken. O(n).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.heap.check_invariants();
    }
}

impl<T, K> Default for HeapQueue<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone, K> Clone for HeapQueue<T, K> {
    fn clone(&self) -> Self {
        Self { heap: self.heap.clone(), time: PhantomData }
    }
}

impl<T, K: Time> EventQueue for HeapQueue<T, K> {
    type Time = K;
    type Payload = T;

    #[inline]
    fn len(&self) -> usize {
        self.heap.len()
    }

    /// Adds an event, after all others of its time and priority. O(log n).
    #[inline]
    fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> {
        self.heap.push(Entry::from_event(event)?);
        Ok(())
    }

    /// Removes the first event. O(log n).
    #[inline]
    fn remove_first(&mut self) -> Option<Event<T, K>> {
        self.heap.pop().map(Entry::into_event)
    }

    #[inline]
    fn peek(&self) -> Option<Event<&T, K>> {
        self.heap.first().map(Entry::into_event)
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.into_iter()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.heap.iter_in_order().map(Entry::into_event)
    }

    fn retain(&mut self, mut keep: impl FnMut(Event<&T, K>) -> bool) {
        self.heap.retain(|entry| keep(entry.into_event()));
    }

    #[inline]
    fn clear(&mut self) {
        self.heap.clear();
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.heap.try_reserve(additional)
    }

    fn shrink_to_fit(&mut self) {
        self.heap.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.heap.allocated_bytes()
    }
}

impl<T, K: Time> PeekMut for HeapQueue<T, K> {
    #[inline]
    fn peek_mut(&mut self) -> Option<Event<&mut T, K>> {
        self.heap.first_mut().map(Entry::into_event)
    }
}

/// The events of a [`HeapQueue`], in any order.
pub type Iter<'a, T, K = u64> = Events<heap::Entries<'a, T>, K>;

impl<'a, T, K: Time> IntoIterator for &'a HeapQueue<T, K> {
    type Item = Event<&'a T, K>;
    type IntoIter = Iter<'a, T, K>;

    fn into_iter(self) -> Iter<'a, T, K> {
        Events::new(self.len(), self.heap.iter())
    }
}

soonest_core::impl_queue_api!(<T, K> soonest::HeapQueue);

#[cfg(test)]
soonest_conformance::shrunk_suite!(HeapQueue);
