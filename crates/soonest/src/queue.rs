//! The backend that the features choose.

use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::iter::{BackendIter, Iter};
use crate::{AddError, Backend, Event, EventQueue, PeekMut, Time, TryReserveError};

// Exactly one of these holds: that of the first backend whose feature is on, or else radix's.
#[cfg(any(
    feature = "radix",
    not(any(feature = "calendar", feature = "heap", feature = "skiplist"))
))]
use {crate::RadixQueue as Chosen, Backend::Radix as CHOSEN, BackendIter::Radix as ChosenIter};

#[cfg(all(feature = "calendar", not(feature = "radix")))]
use {
    crate::CalendarQueue as Chosen, Backend::Calendar as CHOSEN,
    BackendIter::Calendar as ChosenIter,
};

#[cfg(all(feature = "heap", not(any(feature = "radix", feature = "calendar"))))]
use {crate::HeapQueue as Chosen, Backend::Heap as CHOSEN, BackendIter::Heap as ChosenIter};

#[cfg(all(
    feature = "skiplist",
    not(any(feature = "radix", feature = "calendar", feature = "heap"))
))]
use {
    crate::SkiplistQueue as Chosen, Backend::Skiplist as CHOSEN,
    BackendIter::Skiplist as ChosenIter,
};

/// The backend behind [`Queue`].
impl Default for Backend {
    fn default() -> Self {
        CHOSEN
    }
}

/// The name of the backend behind [`Queue`]: `"radix"`, unless a feature chose another.
pub const BACKEND: &str = CHOSEN.name();

/// An event queue on the backend that the features choose.
///
/// Cargo unifies features across a build, so a library cannot know which backend this is. It need
/// not: the type behaves alike under every feature. One that wants a certain backend depends on
/// that backend's crate.
///
/// ```
/// use soonest::Queue;
///
/// let mut queue: Queue<&str, f64> = Queue::new();
/// queue.add(2.5, "departure");
/// queue.add(0.5, "arrival");
///
/// assert_eq!(queue.remove_due(1.0).unwrap().payload, "arrival");
/// assert_eq!(queue.remove_due(1.0), None);
/// assert_eq!(queue.first_time(), Some(2.5));
/// ```
pub struct Queue<T, K = u64>(Chosen<T, K>);

impl<T, K> Queue<T, K> {
    /// An empty queue. It allocates nothing. O(1).
    ///
    /// ```
    /// use std::sync::Mutex;
    ///
    /// static JOBS: Mutex<soonest::Queue<&str>> = Mutex::new(soonest::Queue::new());
    ///
    /// JOBS.lock().unwrap().add(20, "backup");
    /// ```
    pub const fn new() -> Self {
        Self(Chosen::new())
    }
}

impl<T, K> Default for Queue<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone, K> Clone for Queue<T, K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<'a, T, K: Time> IntoIterator for &'a Queue<T, K> {
    type Item = Event<&'a T, K>;
    type IntoIter = Iter<'a, T, K>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T, K> {
        Iter(ChosenIter((&self.0).into_iter()))
    }
}

impl<T, K: Time> EventQueue for Queue<T, K> {
    type Time = K;
    type Payload = T;

    #[inline]
    fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> {
        self.0.try_add(event)
    }

    #[inline(always)]
    fn remove_first(&mut self) -> Option<Event<T, K>> {
        self.0.remove_first()
    }

    #[inline]
    fn peek(&self) -> Option<Event<&T, K>> {
        self.0.peek()
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.into_iter()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.0.iter_in_order()
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = Event<&T, K>> {
        self.0.upcoming()
    }

    fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }

    fn retain(&mut self, keep: impl FnMut(Event<&T, K>) -> bool) {
        self.0.retain(keep);
    }

    #[inline]
    fn clear(&mut self) {
        self.0.clear();
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.0.try_reserve(additional)
    }

    fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.0.allocated_bytes()
    }
}

impl<T, K: Time> PeekMut for Queue<T, K> {
    #[inline]
    fn peek_mut(&mut self) -> Option<Event<&mut T, K>> {
        self.0.peek_mut()
    }
}

soonest_core::impl_queue_api!(<T, K> soonest::Queue);

// Any crate in a build can turn a backend on, and that must not break another. So nothing below is
// left to be inferred from the backend.
impl<T, K> Unpin for Queue<T, K> {}
impl<T: UnwindSafe, K> UnwindSafe for Queue<T, K> {}
impl<T: RefUnwindSafe, K> RefUnwindSafe for Queue<T, K> {}

/// Drops the payloads. What they borrow must outlive the queue, whichever backend it has.
impl<T, K> Drop for Queue<T, K> {
    #[inline]
    fn drop(&mut self) {}
}
