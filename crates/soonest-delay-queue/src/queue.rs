//! The delay queue's methods: an agenda on tokio's clock, which tells its [`Waiter`] of each change.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_core::Stream;
use soonest_agenda::{Agenda, Event, Handle, Ticket};
use soonest_radix::RadixQueue;
use tokio::task::coop;
use tokio::time::Instant;

use crate::deadline::{self, Deadline, instant};
use crate::waiter::Waiter;
use crate::{Expired, Key, example_setup};

/// Holds values until their deadlines, and gives them back in order.
///
/// Take them with [`poll_expired`](Self::poll_expired), or as a [`Stream`]. Only waiting needs a
/// runtime, which must have its timers enabled. The [crate's page](crate) has an example.
///
/// Any deadline is accepted. One that is over 292 years ahead never comes,
/// and one that is over 292 years away, either way, is told as if it were 292.
pub struct DelayQueue<T> {
    entries: Agenda<T, RadixQueue<Ticket, Deadline>>,
    /// When the queue was made.
    made: Deadline,
    /// The entries before this were in the queue, and due, when the clock was last read. They are taken
    /// without reading it again. A new entry never counts, since it may go by another runtime's clock.
    due_before: Deadline,
    waiter: Waiter,
}

impl<T> DelayQueue<T> {
    /// An empty queue. It allocates nothing.
    ///
    /// ```
    /// # use soonest_delay_queue::DelayQueue;
    /// let queue = DelayQueue::<u32>::new();
    /// assert!(queue.is_empty());
    /// ```
    pub fn new() -> Self {
        Self {
            entries: Agenda::new(),
            made: deadline::now(),
            due_before: 0,
            waiter: Waiter::default(),
        }
    }

    /// An empty queue with room for `capacity` entries. It panics as [`reserve`](Self::reserve) does.
    ///
    /// ```
    /// # use soonest_delay_queue::DelayQueue;
    /// assert!(DelayQueue::<u32>::with_capacity(100).capacity() >= 100);
    /// ```
    #[track_caller]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut queue = Self::new();
        queue.reserve(capacity);
        queue
    }

    /// Inserts a value that expires `timeout` from now.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// assert!(queue.contains(&key));
    /// ```
    #[inline]
    pub fn insert(&mut self, value: T, timeout: Duration) -> Key {
        self.add(value, deadline::after(timeout))
    }

    /// Inserts a value that expires at `when`, which may have passed.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert_at("lease", Instant::now());
    /// assert_eq!(queue.peek(), Some(key));
    /// ```
    #[inline]
    pub fn insert_at(&mut self, value: T, when: Instant) -> Key {
        self.add(value, deadline::at(when))
    }

    #[inline]
    fn add(&mut self, value: T, at: Deadline) -> Key {
        let handle = self.entries.add(at, value);
        self.note_deadline(at);
        Key(handle)
    }

    #[inline]
    fn note_deadline(&mut self, deadline: Deadline) {
        self.due_before = self.due_before.min(deadline);
        self.waiter.include(deadline);
    }

    /// Has an entry expire `timeout` from now. It goes last among those of its new deadline.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// let before = queue.deadline(&key);
    /// queue.reset(&key, Duration::from_secs(60));
    /// assert!(queue.deadline(&key) > before);
    /// ```
    ///
    /// # Panics
    ///
    /// If the entry is not in the queue.
    #[inline]
    #[track_caller]
    pub fn reset(&mut self, key: &Key, timeout: Duration) {
        self.reschedule(key, deadline::after(timeout));
    }

    /// Has an entry expire at `when`. It goes last among those of that deadline.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// let now = Instant::now();
    /// queue.reset_at(&key, now);
    /// assert_eq!(queue.deadline(&key), now);
    /// ```
    ///
    /// # Panics
    ///
    /// If the entry is not in the queue.
    #[inline]
    #[track_caller]
    pub fn reset_at(&mut self, key: &Key, when: Instant) {
        self.reschedule(key, deadline::at(when));
    }

    #[inline]
    #[track_caller]
    fn reschedule(&mut self, key: &Key, at: Deadline) {
        assert!(self.entries.reschedule(key.0, at), "{INVALID_KEY}");
        self.note_deadline(at);
    }

    /// Takes an entry out, whether or not its deadline has passed.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// assert_eq!(queue.remove(&key).into_inner(), "lease");
    /// ```
    ///
    /// # Panics
    ///
    /// If the entry is not in the queue. [`try_remove`](Self::try_remove) returns `None` instead.
    #[inline]
    #[track_caller]
    pub fn remove(&mut self, key: &Key) -> Expired<T> {
        self.try_remove(key).expect(INVALID_KEY)
    }

    /// Takes an entry out, if it is in the queue.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// assert!(queue.try_remove(&key).is_some());
    /// assert!(queue.try_remove(&key).is_none());
    /// ```
    #[inline]
    pub fn try_remove(&mut self, key: &Key) -> Option<Expired<T>> {
        let event = self.entries.remove(key.0)?;
        if self.is_empty() {
            self.waiter.dismiss();
        }
        Some(Self::expired((key.0, event)))
    }

    /// Takes the first entry if its deadline has passed, or gives `Ready(None)` if the queue is empty.
    ///
    /// Unless it gives an entry, the task is woken when there is reason to poll again. That holds
    /// after `Ready(None)` too, since the queue can be used on. Only the last such task is woken.
    ///
    /// Each entry counts against the task's budget in tokio, so other tasks get a turn about every 128.
    /// As in tokio-util, entries that were due when the queue was made do not count.
    ///
    /// ```
    #[doc = example_setup!()]
    /// use std::task::{Context, Poll, Waker};
    ///
    /// queue.insert_at("lease", Instant::now());
    /// let mut cx = Context::from_waker(Waker::noop());
    /// assert!(matches!(queue.poll_expired(&mut cx), Poll::Ready(Some(_))));
    /// assert!(matches!(queue.poll_expired(&mut cx), Poll::Ready(None)));
    /// ```
    ///
    /// # Panics
    ///
    /// If it has to wait, and is not in a tokio runtime that has timers.
    #[inline]
    pub fn poll_expired(&mut self, cx: &mut Context<'_>) -> Poll<Option<Expired<T>>> {
        let Some(first) = self.entries.first_time() else {
            self.waiter.watch(cx, None);
            return Poll::Ready(None);
        };
        if first >= self.due_before {
            ready!(self.poll_reached(cx, first));
        }
        if first > self.made {
            ready!(coop::poll_proceed(cx)).made_progress();
        }
        let entry = self.entries.remove_first_entry();
        // A task that does not poll again after an entry still hears of a new first one, as with
        // tokio-util.
        self.waiter.watch(cx, self.entries.first_time());
        Poll::Ready(entry.map(Self::expired))
    }

    /// Waits until the clock reaches a deadline.
    fn poll_reached(&mut self, cx: &mut Context<'_>, deadline: Deadline) -> Poll<()> {
        let now = deadline::now();
        if now < deadline {
            ready!(self.waiter.wait_until(cx, deadline));
        }
        self.due_before = now.max(deadline) + 1;
        Poll::Ready(())
    }

    /// The key of the entry that expires first. O(1).
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// queue.insert("session", Duration::from_secs(600));
    /// assert_eq!(queue.peek(), Some(key));
    /// ```
    #[inline]
    pub fn peek(&self) -> Option<Key> {
        self.entries.first_handle().map(Key)
    }

    /// When an entry expires. It is not rounded.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let deadline = Instant::now() + Duration::from_micros(1500);
    /// let key = queue.insert_at("lease", deadline);
    /// assert_eq!(queue.deadline(&key), deadline);
    /// ```
    ///
    /// # Panics
    ///
    /// If the entry is not in the queue.
    #[track_caller]
    pub fn deadline(&self, key: &Key) -> Instant {
        instant(self.entries.get(key.0).expect(INVALID_KEY).time)
    }

    /// Whether an entry is in the queue.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// queue.remove(&key);
    /// assert!(!queue.contains(&key));
    /// ```
    #[inline]
    pub fn contains(&self, key: &Key) -> bool {
        self.entries.contains(key.0)
    }

    /// The number of entries, those that have expired and were not yet taken included.
    ///
    /// ```
    #[doc = example_setup!()]
    /// queue.insert("lease", Duration::ZERO);
    /// assert_eq!(queue.len(), 1);
    /// ```
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    ///
    /// ```
    #[doc = example_setup!()]
    /// queue.insert("lease", Duration::ZERO);
    /// assert!(!queue.is_empty());
    /// ```
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Drops every entry. The memory is kept for later ones.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// queue.clear();
    /// assert!(!queue.contains(&key));
    /// ```
    pub fn clear(&mut self) {
        // First, because a value's `Drop` may panic.
        if !self.is_empty() {
            self.waiter.dismiss();
        }
        self.entries.clear();
    }

    /// How many entries there are slots for.
    ///
    /// ```
    #[doc = example_setup!()]
    /// queue.insert("lease", Duration::ZERO);
    /// assert!(queue.capacity() >= 1);
    /// ```
    pub fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    /// Allocates the room for `additional` more entries.
    ///
    /// ```
    #[doc = example_setup!()]
    /// queue.reserve(100);
    /// assert!(queue.capacity() >= 100);
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue cannot hold so many, or the allocator refuses the memory.
    #[track_caller]
    pub fn reserve(&mut self, additional: usize) {
        self.entries.reserve(additional);
    }

    /// Does what [`compact`](Self::compact) does, if less than a quarter of the capacity is in use.
    ///
    /// Otherwise it takes O(1), so it may be called after every removal.
    ///
    /// ```
    #[doc = example_setup!()]
    /// queue.reserve(100);
    /// queue.shrink_to_fit();
    /// assert_eq!(queue.capacity(), 0);
    /// ```
    pub fn shrink_to_fit(&mut self) {
        if self.len() < self.capacity().div_ceil(4) {
            self.compact();
        }
    }

    /// Gives back the memory that the entries do not need. O(n log n).
    ///
    /// Their keys stay good. If the queue is down to under half of its peak, the entries are moved
    /// together, and from then on those keys take O(log n) to find them.
    ///
    /// ```
    #[doc = example_setup!()]
    /// queue.reserve(100);
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// queue.compact();
    /// assert_eq!((queue.capacity(), queue.peek()), (1, Some(key)));
    /// ```
    pub fn compact(&mut self) {
        self.entries.shrink_to_fit();
    }

    /// The bytes allocated for the entries, not counting what their values own.
    ///
    /// ```
    #[doc = example_setup!()]
    /// queue.insert("lease", Duration::ZERO);
    /// assert!(queue.allocated_bytes() > 0);
    /// ```
    pub fn allocated_bytes(&self) -> usize {
        self.entries.allocated_bytes()
    }

    #[inline]
    fn expired((handle, event): (Handle, Event<T, Deadline>)) -> Expired<T> {
        Expired { value: event.payload, deadline: event.time, key: Key(handle) }
    }
}

const INVALID_KEY: &str = "invalid key: its entry is not in the queue";

impl<T> Default for DelayQueue<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// The values are never pinned.
impl<T> Unpin for DelayQueue<T> {}

/// Gives the entries as they expire, as [`poll_expired`](DelayQueue::poll_expired) does.
impl<T> Stream for DelayQueue<T> {
    type Item = Expired<T>;

    #[inline]
    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Expired<T>>> {
        self.get_mut().poll_expired(cx)
    }
}

/// Leaves the values out, since they may be secrets.
impl<T> fmt::Debug for DelayQueue<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DelayQueue")
            .field("len", &self.len())
            .field("capacity", &self.capacity())
            .finish_non_exhaustive()
    }
}
