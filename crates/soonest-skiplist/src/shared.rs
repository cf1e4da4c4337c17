//! [`SharedQueue`]: the public interface of the lock-free list.

use std::fmt;
use std::marker::PhantomData;

use soonest_core::backend::{Entry, last_due_key};
use soonest_core::{AddError, Event, Priority, Time};

use crate::list::LockFreeList;

/// An event queue that many threads add to and remove from at once, without a lock.
///
/// Events come out by time, then by priority (lower first), then in the order of adding.
///
/// - **Linearizable.** Each call takes effect at one instant between its start and its return. So
///   a removal gets the very first event, and of two adds with equal time and priority, one that
///   returned before the other began comes out first. Only [`len`](Self::len) is approximate.
/// - **Lock-free.** A thread that stops in the middle of a call holds up no other, though the
///   memory of removed events is not freed until it goes on. Each event is an allocation, so this
///   holds as far as it does for the global allocator.
/// - **Prompt with payloads.** A removal hands its payload over, and dropping the queue drops the
///   rest there and then.
///
/// The costs given for its methods are those of a call that no other thread gets in the way of.
///
/// ```
/// use soonest::SharedQueue;
///
/// let queue: SharedQueue<&str> = SharedQueue::new();
/// std::thread::scope(|scope| {
///     scope.spawn(|| queue.add(30, "timeout"));
///     scope.spawn(|| queue.add(20, "reply"));
/// });
///
/// assert_eq!(queue.remove_due(25).unwrap().payload, "reply");
/// assert_eq!(queue.remove_due(25), None);
/// assert_eq!(queue.first_time(), Some(30));
/// ```
///
/// # Bounds
///
/// It lends no payload, so it is `Send` and `Sync` if the payloads are `Send`. If they are not, it
/// is neither:
///
/// ```compile_fail,E0277
/// fn send(_: impl Send) {}
/// send(soonest::SharedQueue::<std::sync::MutexGuard<u8>>::new());
/// ```
///
/// ```compile_fail,E0277
/// fn share(_: impl Sync) {}
/// share(soonest::SharedQueue::<std::sync::MutexGuard<u8>>::new());
/// ```
///
/// Like a `Mutex`, it is invariant in its payload, or a short borrow could be added and come out as
/// a long one:
///
/// ```compile_fail
/// # use soonest_skiplist::SharedQueue;
/// fn shorten<'a>(queue: &'a SharedQueue<&'static str>) -> &'a SharedQueue<&'a str> {
///     queue
/// }
/// ```
///
/// ```compile_fail
/// # use soonest_skiplist::SharedQueue;
/// fn lengthen<'a>(queue: SharedQueue<&'a str>) -> SharedQueue<&'static str> {
///     queue
/// }
/// ```
pub struct SharedQueue<T, K = u64> {
    list: LockFreeList<T>,
    time: PhantomData<fn() -> K>,
}

impl<T, K> SharedQueue<T, K> {
    /// An empty queue. O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str, f64>::new();
    /// queue.add(0.5, "arrival");
    /// ```
    pub fn new() -> Self {
        Self { list: LockFreeList::new(), time: PhantomData }
    }

    /// The number of events. While other calls are in flight it may be too high, by the events that
    /// they add or remove. O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// queue.add(20, "reply");
    /// assert_eq!(queue.len(), 1);
    /// ```
    #[doc(alias = "size")]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there are no events. Unlike [`len`](Self::len), this is exact. O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// assert!(queue.is_empty());
    /// queue.add(20, "reply");
    /// assert!(!queue.is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.list.first_key().is_none()
    }

    /// The lowest priority, [`Priority::MAX`]. O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// queue.add(20, "reply");
    /// assert_eq!(queue.remove_first().unwrap().priority, queue.max_priority());
    /// ```
    pub fn max_priority(&self) -> Priority {
        Priority::MAX
    }

    /// Panics if the structure is broken. O(n).
    #[doc(hidden)]
    pub fn check_invariants(&mut self) {
        self.list.check_invariants();
    }
}

// With the bound on each method, the compiler explains a type that is not a `Time`.
impl<T, K> SharedQueue<T, K> {
    /// The latest time that the queue can hold, [`Time::latest`]. O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// assert_eq!(queue.max_time(), u64::MAX);
    /// ```
    pub fn max_time(&self) -> K
    where
        K: Time,
    {
        K::latest()
    }

    /// Adds an event at the lowest priority, so after all others of its time. Expected
    /// O(log n).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// queue.add(20, "first");
    /// queue.add(20, "second");
    /// assert_eq!(queue.remove_first().unwrap().payload, "first");
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time. [`try_add`](Self::try_add) returns an error instead.
    #[doc(alias = "push")]
    #[track_caller]
    pub fn add(&self, time: K, payload: T)
    where
        K: Time,
    {
        self.add_with_priority(time, Priority::MAX, payload);
    }

    /// Adds an event, after all others of its time and priority. Expected O(log n).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// queue.add(20, "routine");
    /// queue.add_with_priority(20, 0, "urgent");
    /// assert_eq!(queue.remove_first().unwrap().payload, "urgent");
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time. [`try_add`](Self::try_add) returns an error instead.
    #[track_caller]
    pub fn add_with_priority(&self, time: K, priority: Priority, payload: T)
    where
        K: Time,
    {
        if let Err(error) = self.try_add(Event { time, priority, payload }) {
            error.panic();
        }
    }

    /// Adds an event, after all others of its time and priority. Expected O(log n).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str, f64>::new();
    /// # use soonest_skiplist::Event;
    /// let refused = queue.try_add(Event::new(f64::NAN, "reply")).unwrap_err();
    /// assert_eq!(refused.event.payload, "reply");
    /// ```
    ///
    /// # Errors
    ///
    /// If the queue cannot hold its time. The queue is unchanged, and the error gives the event
    /// back.
    pub fn try_add(&self, event: Event<T, K>) -> Result<(), AddError<T, K>>
    where
        K: Time,
    {
        self.list.insert(Entry::from_event(event)?);
        Ok(())
    }

    /// Removes the first event. It does not wait for one. Amortized O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// queue.add(20, "reply");
    /// assert_eq!(queue.remove_first().unwrap().time, 20);
    /// assert_eq!(queue.remove_first(), None);
    /// ```
    #[doc(alias = "pop")]
    pub fn remove_first(&self) -> Option<Event<T, K>>
    where
        K: Time,
    {
        self.list.remove_first_up_to(u64::MAX).map(Entry::into_event)
    }

    /// Removes the first event, if its time is `now` or earlier. The test and the removal are one
    /// step, which [`first_time`](Self::first_time) and then `remove_first` are not.
    ///
    /// At a `now` past [`max_time`](Self::max_time) everything is due, and at NaN nothing.
    /// Amortized O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// queue.add(20, "reply");
    /// assert_eq!(queue.remove_due(19), None);
    /// assert_eq!(queue.remove_due(20).unwrap().payload, "reply");
    /// ```
    pub fn remove_due(&self, now: K) -> Option<Event<T, K>>
    where
        K: Time,
    {
        self.list.remove_first_up_to(last_due_key(now)?).map(Entry::into_event)
    }

    /// The time of the first event. O(1).
    ///
    /// ```
    /// # use soonest_skiplist::SharedQueue;
    /// let queue = SharedQueue::<&str>::new();
    /// queue.add(30, "timeout");
    /// queue.add(20, "reply");
    /// assert_eq!(queue.first_time(), Some(20));
    /// ```
    pub fn first_time(&self) -> Option<K>
    where
        K: Time,
    {
        self.list.first_key().map(K::from_key)
    }
}

impl<T, K> Default for SharedQueue<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

/// Shows no payload, since another thread may be removing it.
impl<T, K: Time> fmt::Debug for SharedQueue<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedQueue")
            .field("len", &self.len())
            .field("first_time", &self.first_time())
            .finish_non_exhaustive()
    }
}

/// Adds the events in turn, and panics as `add_with_priority` does.
impl<T, K: Time> Extend<Event<T, K>> for SharedQueue<T, K> {
    #[track_caller]
    fn extend<I: IntoIterator<Item = Event<T, K>>>(&mut self, events: I) {
        for Event { time, priority, payload } in events {
            self.add_with_priority(time, priority, payload);
        }
    }
}

/// Adds the events in turn, and panics as `add_with_priority` does.
impl<T, K: Time> FromIterator<Event<T, K>> for SharedQueue<T, K> {
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = Event<T, K>>>(events: I) -> Self {
        let mut queue = Self::new();
        queue.extend(events);
        queue
    }
}
