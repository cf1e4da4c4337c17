//! [`SkiplistQueue`]: the `EventQueue` interface over the list that has one owner.

use std::marker::PhantomData;

use soonest_core::backend::{Entry, Events};
use soonest_core::{AddError, Event, EventQueue, PeekMut, Time, TryReserveError};

use crate::list::{Entries, ExclusiveList};

/// An event queue on a skiplist, for one owner.
///
/// The events are always in order, each in an allocation of its own. So removing takes constant
/// time, iterating in order needs no sorting, and no operation stops to move or resize anything.
/// Adding pays for that with a search, which misses the cache often in a large queue.
///
/// ```
/// use soonest::SkiplistQueue;
///
/// let mut queue: SkiplistQueue<&str> = SkiplistQueue::new();
/// queue.add(30, "departure");
/// queue.add(20, "arrival");
/// queue.add_with_priority(20, 0, "completion");
///
/// let order: Vec<_> = queue.into_iter().map(|event| event.payload).collect();
/// assert_eq!(order, ["completion", "arrival", "departure"]);
/// ```
///
/// # Threads
///
/// It lends its payloads, so it is `Sync` only if they are:
///
/// ```compile_fail,E0277
/// fn share(_: impl Sync) {}
/// share(soonest::SkiplistQueue::<std::cell::Cell<u8>>::new());
/// ```
///
/// And it is `Send` only if they are:
///
/// ```compile_fail,E0277
/// fn send(_: impl Send) {}
/// send(soonest::SkiplistQueue::<std::sync::MutexGuard<u8>>::new());
/// ```
///
/// To add and remove from several threads, use a [`SharedQueue`](crate::SharedQueue).
pub struct SkiplistQueue<T, K = u64> {
    /// A list allocates its head, so it is made only when it is first needed.
    list: Option<ExclusiveList<T>>,
    time: PhantomData<fn() -> K>,
}

impl<T, K> SkiplistQueue<T, K> {
    /// An empty queue. It allocates nothing. O(1).
    pub const fn new() -> Self {
        Self { list: None, time: PhantomData }
    }

    #[inline]
    fn list(&mut self) -> &mut ExclusiveList<T> {
        self.list.get_or_insert_with(ExclusiveList::new)
    }

    #[inline]
    fn entries(&self) -> Entries<'_, T> {
        self.list.as_ref().map_or(Entries::NONE, ExclusiveList::iter)
    }

    /// Panics if the structure is broken. O(n).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.list.iter().for_each(ExclusiveList::check_invariants);
    }
}

impl<T, K: Time> EventQueue for SkiplistQueue<T, K> {
    type Time = K;
    type Payload = T;

    #[inline]
    fn len(&self) -> usize {
        self.list.as_ref().map_or(0, ExclusiveList::len)
    }

    /// Adds an event, after all others of its time and priority. Expected O(log n).
    #[inline]
    fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> {
        let entry = Entry::from_event(event)?;
        self.list().insert(entry);
        Ok(())
    }

    /// Removes the first event, and keeps its memory for a later one. O(1).
    #[inline]
    fn remove_first(&mut self) -> Option<Event<T, K>> {
        self.list.as_mut()?.remove_first().map(Entry::into_event)
    }

    #[inline]
    fn peek(&self) -> Option<Event<&T, K>> {
        self.entries().next().map(Entry::into_event)
    }

    /// The events in the order in which they would be removed. O(1) for each, with no allocation.
    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.into_iter()
    }

    fn retain(&mut self, mut keep: impl FnMut(Event<&T, K>) -> bool) {
        if let Some(list) = &mut self.list {
            list.retain(|entry| keep(entry.into_event()));
        }
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.list().try_reserve(additional)
    }

    /// Frees the memory kept from removed events. O(1) for each of those.
    fn shrink_to_fit(&mut self) {
        self.list.iter_mut().for_each(ExclusiveList::free_spares);
    }

    /// The bytes that the queue has allocated, not counting what its payloads own. O(1).
    fn allocated_bytes(&self) -> usize {
        self.list.as_ref().map_or(0, ExclusiveList::allocated_bytes)
    }
}

impl<T, K> Default for SkiplistQueue<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

/// Expected O(n log n).
impl<T: Clone, K> Clone for SkiplistQueue<T, K> {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        self.entries().for_each(|entry| clone.list().insert(entry.map(T::clone)));
        clone
    }
}

impl<T, K: Time> PeekMut for SkiplistQueue<T, K> {
    #[inline]
    fn peek_mut(&mut self) -> Option<Event<&mut T, K>> {
        self.list.as_mut()?.first_mut().map(Entry::into_event)
    }
}

/// The events of a [`SkiplistQueue`], in order.
pub type Iter<'a, T, K = u64> = Events<Entries<'a, T>, K>;

impl<'a, T, K: Time> IntoIterator for &'a SkiplistQueue<T, K> {
    type Item = Event<&'a T, K>;
    type IntoIter = Iter<'a, T, K>;

    fn into_iter(self) -> Iter<'a, T, K> {
        Events::new(self.len(), self.entries())
    }
}

soonest_core::impl_queue_api!(<T, K> soonest::SkiplistQueue);
