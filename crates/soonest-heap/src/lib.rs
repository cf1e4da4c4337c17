//! An event queue on an implicit 4-ary heap: the `heap` backend of
//! [soonest](https://docs.rs/soonest).

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod heap;
mod level;
mod stable;

use core::marker::PhantomData;

use soonest_core::backend::Entry;
pub use soonest_core::{AddError, Event, EventQueue, IntoIter, Priority, Refusal, Time, TimeError};

use crate::stable::StableHeap;

/// An event queue in which each single add and removal takes O(log n) time.
///
/// ```
/// use soonest_heap::{EventQueue, HeapQueue};
///
/// let mut queue: HeapQueue<&str> = HeapQueue::new();
/// queue.add(20, "arrival");
/// queue.add_with_priority(20, 0, "completion");
/// assert_eq!(queue.remove_first().unwrap().payload, "completion");
/// ```
pub struct HeapQueue<T, K = u64> {
    heap: StableHeap<T>,
    time: PhantomData<fn() -> K>,
}

impl<T, K> HeapQueue<T, K> {
    /// An empty queue, which has not allocated. O(1).
    pub const fn new() -> Self {
        Self { heap: StableHeap::new(), time: PhantomData }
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
        self.heap.iter().map(Entry::into_event)
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.heap.iter_in_order().map(Entry::into_event)
    }

    fn retain(&mut self, mut keep: impl FnMut(Event<&T, K>) -> bool) {
        self.heap.retain(|entry| keep(entry.into_event()));
    }

    fn reserve(&mut self, additional: usize) {
        self.heap.reserve(additional);
    }

    fn shrink_to_fit(&mut self) {
        self.heap.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.heap.allocated_bytes()
    }
}

soonest_core::impl_queue_traits!(HeapQueue);

#[cfg(test)]
soonest_conformance::shrunk_suite!(HeapQueue);
