//! [`RadixQueue`], the default and fastest event queue of [soonest](https://docs.rs/soonest).
//!
//! The `std` feature, on by default, chooses the vector code at run time. Without it the crate
//! needs only `alloc`.
//!
//! # A map of the source
//!
//! The first few events are in a sorted *run*. All others wait unsorted in *buckets*, by one digit of
//! their time, until their bucket comes due and is sorted into the next run. A *rank* is a time and a
//! priority in one integer. A small queue has no use for all that, and is one *tournament*.
//!
//! | Module | Has |
//! |---|---|
//! | `radix` | The algorithm: how entries move between the run and the buckets. Start here. |
//! | `few` | A small queue. |
//! | `run` | The first entries, sorted. |
//! | `bands`, `band` | The buckets, in *bands* of one width each, and the splitting of a bucket. |
//! | `digit` | The choice of that width, with a worked example. |
//! | `ties` | Buckets that cannot be split. |
//! | `chain` | A bucket's storage. |
//! | `sort` | From buckets to a run. |
//! | `pace` | How far apart events are and what adds have cost, and so how long a run should be. |
//! | `iter` | The iterators. |
//! | `store` | The boxing of large payloads. |
//! | `tuning` | Every threshold. |
//!
//! `unsafe` is in `run`, `chain`, `sort` and `store`.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod band;
mod bands;
mod chain;
mod digit;
mod few;
mod iter;
mod pace;
mod radix;
mod run;
mod sort;
mod store;
mod ties;
mod tuning;

use core::marker::PhantomData;

use soonest_core::backend::{Entry, Events, with_len};
pub use soonest_core::{
    AddError, Drain, DrainDue, Event, EventQueue, IntoIter, PeekMut, Priority, Refusal, Time,
    TimeError, TryReserveError,
};

pub use crate::sort::Kernel;
use crate::store::Store;

/// An event queue that files events in buckets by a digit of their time, and sorts each bucket just
/// before it is due.
///
/// In the usual case, adding and removing take amortized O(1) time, and move an event once or twice.
/// At worst they take amortized O(log n). No single add or removal works on more than a few buckets
/// of 32,768 events, or of a thirtieth of the queue if that is more.
///
/// Memory is kept for later events until [`shrink_to_fit`](EventQueue::shrink_to_fit).
///
/// ```
/// use soonest::RadixQueue;
///
/// let mut queue: RadixQueue<&str> = RadixQueue::new();
/// queue.add(20, "arrival");
/// queue.add_with_priority(20, 0, "completion");
/// queue.add(10, "start");
///
/// let order: Vec<_> = queue.into_iter().map(|event| event.payload).collect();
/// assert_eq!(order, ["start", "completion", "arrival"]);
/// ```
pub struct RadixQueue<T, K = u64> {
    store: Store<T>,
    time: PhantomData<fn() -> K>,
}

impl<T, K> RadixQueue<T, K> {
    /// An empty queue. It allocates nothing. O(1).
    pub const fn new() -> Self {
        Self { store: Store::new(None), time: PhantomData }
    }

    /// An empty queue that sorts with the given vector code, for testing or measuring it. O(1).
    pub const fn with_kernel(kernel: Kernel) -> Self {
        Self { store: Store::new(Some(kernel)), time: PhantomData }
    }

    /// Panics if the queue's structure is broken. O(n).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.store.check_invariants();
    }
}

impl<T, K: Time> EventQueue for RadixQueue<T, K> {
    type Time = K;
    type Payload = T;

    #[inline]
    fn len(&self) -> usize {
        self.store.len()
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.store.first().is_none()
    }

    /// Adds an event, after all others of its time and priority.
    #[inline(always)]
    fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> {
        self.store.push(Entry::from_event(event)?);
        Ok(())
    }

    /// Removes the first event.
    #[inline(always)]
    fn remove_first(&mut self) -> Option<Event<T, K>> {
        self.store.pop().map(Entry::into_event)
    }

    #[inline]
    fn peek(&self) -> Option<Event<&T, K>> {
        self.store.first().map(Entry::into_event)
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = Event<&T, K>> {
        self.store.upcoming().map(Entry::into_event)
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.store.try_reserve(additional)
    }

    fn append(&mut self, other: &mut Self) {
        self.store.append(&mut other.store);
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.into_iter()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        with_len(self.len(), self.store.iter_in_order().map(Entry::into_event))
    }

    fn retain(&mut self, mut keep: impl FnMut(Event<&T, K>) -> bool) {
        self.store.retain(|entry| keep(entry.into_event()));
    }

    #[inline]
    fn clear(&mut self) {
        self.store.clear();
    }

    /// Gives back the memory that the present events do not need. O(n).
    fn shrink_to_fit(&mut self) {
        self.store.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.store.allocated_bytes()
    }
}

impl<T, K> Default for RadixQueue<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone, K> Clone for RadixQueue<T, K> {
    fn clone(&self) -> Self {
        Self { store: self.store.clone(), time: PhantomData }
    }
}

impl<T, K: Time> PeekMut for RadixQueue<T, K> {
    #[inline]
    fn peek_mut(&mut self) -> Option<Event<&mut T, K>> {
        self.store.first_mut().map(Entry::into_event)
    }
}

/// The events of a [`RadixQueue`], in any order.
pub type Iter<'a, T, K = u64> = Events<store::Entries<'a, T>, K>;

impl<'a, T, K: Time> IntoIterator for &'a RadixQueue<T, K> {
    type Item = Event<&'a T, K>;
    type IntoIter = Iter<'a, T, K>;

    fn into_iter(self) -> Iter<'a, T, K> {
        Events::new(self.len(), self.store.iter())
    }
}

soonest_core::impl_queue_api!(<T, K> soonest::RadixQueue);

#[cfg(test)]
soonest_conformance::shrunk_suite!(RadixQueue);
