//! The macro that gives a queue its methods.

/// Gives a queue its methods without a trait in scope, and the conversions of std's collections.
///
/// The argument is the public path of a type `Q<T, K>` that implements `Default`,
/// [`EventQueue`](crate::EventQueue) and [`PeekMut`](crate::PeekMut), and is in scope by its last
/// name. The examples in the methods' docs import it by that path. This includes
/// [`impl_queue_traits!`](crate::impl_queue_traits).
///
/// If the type itself has no bound on `K`, put `<T, K>` before its path. The bound is then on each method,
/// where the compiler explains a type that is not a [`Time`](crate::Time).
#[macro_export]
macro_rules! impl_queue_api {
    ($krate:ident::$Queue:ident) => {
        $crate::impl_queue_api!(<T, K: $crate::Time> $krate::$Queue);
    };
    (<T, K $(: $bound:path)?> $krate:ident::$Queue:ident) => {
        $crate::impl_queue_traits!($Queue);
        $crate::__impl_conversions!([T, K: $crate::Time] $Queue<T, K>, T, K);

        // The block keeps these names apart from the caller's.
        const _: () = {
            use ::core::prelude::v1::{ExactSizeIterator, Iterator, Option, Result};
            use $crate::{AddError, Drain, DrainDue, Event, EventQueue, PeekMut};
            use $crate::{Priority, Time, TryReserveError};

            impl<T, K $(: $bound)?> $Queue<T, K> {
                /// An empty queue with room for `capacity` events. It panics as
                /// [`reserve`](Self::reserve) does.
                ///
                /// ```
                #[doc = concat!("let queue = ", stringify!($krate::$Queue), "::<&str>::with_capacity(1000);")]
                /// assert!(queue.allocated_bytes() >= 1000 * size_of::<&str>());
                /// ```
                #[track_caller]
                pub fn with_capacity(capacity: usize) -> Self where K: Time {
                    let mut queue = Self::default();
                    queue.reserve(capacity);
                    queue
                }

                /// The number of events. O(1).
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(queue.len(), 2);
                /// ```
                #[doc(alias = "size")]
                #[inline(always)]
                pub fn len(&self) -> usize where K: Time {
                    EventQueue::len(self)
                }

                /// Whether there are no events. O(1).
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert!(!queue.is_empty());
                /// ```
                #[inline(always)]
                pub fn is_empty(&self) -> bool where K: Time {
                    EventQueue::is_empty(self)
                }

                /// Adds an event at the lowest priority, so after all others of its time.
                ///
                /// # Panics
                ///
                /// If the time has no key, as NaN. [`try_add`](Self::try_add) returns an error instead.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// queue.add(10, "start");
                /// assert_eq!(queue.first_time(), Some(10));
                /// ```
                #[doc(alias = "push")]
                #[track_caller]
                #[inline(always)]
                pub fn add(&mut self, time: K, payload: T) where K: Time {
                    EventQueue::add(self, time, payload)
                }

                /// Adds an event, after all others of its time and priority. A smaller number comes first.
                ///
                /// # Panics
                ///
                /// If the time has no key, as NaN. [`try_add`](Self::try_add) returns an error instead.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// queue.add_with_priority(20, 0, "urgent");
                /// assert_eq!(queue.remove_first().unwrap().payload, "urgent");
                /// ```
                #[track_caller]
                #[inline(always)]
                pub fn add_with_priority(&mut self, time: K, priority: Priority, payload: T) where K: Time {
                    EventQueue::add_with_priority(self, time, priority, payload)
                }

                /// Adds an event, after all others of its time and priority.
                ///
                /// # Errors
                ///
                /// If the time has no key, as NaN. The queue is unchanged, and the error gives the event back.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// let mut event = queue.remove_first().unwrap();
                /// event.time = 40;
                /// assert!(queue.try_add(event).is_ok());
                /// ```
                #[inline(always)]
                pub fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> where K: Time {
                    EventQueue::try_add(self, event)
                }

                /// Moves all of `other`'s events here. They go behind their ties, in their own order.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// let mut other = queue.clone();
                /// queue.append(&mut other);
                /// assert_eq!((queue.len(), other.len()), (4, 0));
                /// ```
                #[inline(always)]
                pub fn append(&mut self, other: &mut Self) where K: Time {
                    EventQueue::append(self, other)
                }

                /// The first event, left in the queue. An earlier one may still be added. O(1).
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(*queue.peek().unwrap().payload, "arrival");
                /// ```
                #[inline(always)]
                pub fn peek(&self) -> Option<Event<&T, K>> where K: Time {
                    EventQueue::peek(self)
                }

                /// The first event, with a payload that can be changed. O(1).
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// *queue.peek_mut().unwrap().payload = "late arrival";
                /// assert_eq!(queue.remove_first().unwrap().payload, "late arrival");
                /// ```
                #[inline(always)]
                pub fn peek_mut(&mut self) -> Option<Event<&mut T, K>> where K: Time {
                    PeekMut::peek_mut(self)
                }

                /// The time of the first event. O(1).
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(queue.first_time(), Some(20));
                /// ```
                #[inline(always)]
                pub fn first_time(&self) -> Option<K> where K: Time {
                    EventQueue::first_time(self)
                }

                /// The first few events in order: those that cost nothing to know, and at least one unless
                /// the queue is empty. Use it to prefetch what their handlers will need.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(queue.upcoming().next(), queue.peek());
                /// ```
                #[inline(always)]
                pub fn upcoming(&self) -> impl Iterator<Item = Event<&T, K>> where K: Time {
                    EventQueue::upcoming(self)
                }

                /// Removes the first event.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// let first = queue.remove_first().unwrap();
                /// assert_eq!((first.time, first.payload), (20, "arrival"));
                /// ```
                #[doc(alias = "pop")]
                #[inline(always)]
                pub fn remove_first(&mut self) -> Option<Event<T, K>> where K: Time {
                    EventQueue::remove_first(self)
                }

                /// Removes the first event, if `wanted` is true of it.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert!(queue.remove_first_if(|event| *event.payload == "departure").is_none());
                /// ```
                #[inline(always)]
                pub fn remove_first_if(&mut self, wanted: impl FnOnce(Event<&T, K>) -> bool) -> Option<Event<T, K>>
                where
                    K: Time,
                {
                    EventQueue::remove_first_if(self, wanted)
                }

                /// Removes the first event, if its time is `now` or earlier. At a `now` past
                /// [`max_time`](Self::max_time) everything is due, and at NaN nothing.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(queue.remove_due(20).unwrap().payload, "arrival");
                /// assert_eq!(queue.remove_due(20), None);
                /// ```
                #[inline(always)]
                pub fn remove_due(&mut self, now: K) -> Option<Event<T, K>> where K: Time {
                    EventQueue::remove_due(self, now)
                }

                /// Removes all events, first to last. Those that the iterator is not asked for are dropped
                /// with it.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert!(queue.drain().map(|event| event.time).eq([20, 30]));
                /// assert!(queue.is_empty());
                /// ```
                #[inline(always)]
                pub fn drain(&mut self) -> Drain<'_, Self> where K: Time {
                    EventQueue::drain(self)
                }

                /// Removes the events whose time is `now` or earlier, first to last. Those that the
                /// iterator is not asked for stay in the queue.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert!(queue.drain_due(25).map(|event| event.payload).eq(["arrival"]));
                /// assert_eq!(queue.len(), 1);
                /// ```
                #[inline(always)]
                pub fn drain_due(&mut self, now: K) -> DrainDue<'_, Self> where K: Time {
                    EventQueue::drain_due(self, now)
                }

                /// Drops the events for which `keep` is false. It sees each once, in any order. If it
                /// panics, the events that it has not rejected stay, in order. O(n).
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// queue.retain(|event| event.time > 20);
                /// assert_eq!(queue.first_time(), Some(30));
                /// ```
                #[inline(always)]
                pub fn retain(&mut self, keep: impl FnMut(Event<&T, K>) -> bool) where K: Time {
                    EventQueue::retain(self, keep)
                }

                /// Drops every event. The memory may be kept for later ones. O(n).
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// queue.clear();
                /// assert!(queue.is_empty());
                /// ```
                #[inline(always)]
                pub fn clear(&mut self) where K: Time {
                    EventQueue::clear(self)
                }

                /// The events in any order. O(n), and no allocation.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(queue.iter().map(|event| event.time).sum::<u64>(), 50);
                /// ```
                #[inline(always)]
                pub fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> where K: Time {
                    EventQueue::iter(self)
                }

                /// The events in the order in which they would be removed. At most O(n log n) time and
                /// O(n) memory.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert!(queue.iter_in_order().map(|event| event.time).eq([20, 30]));
                /// ```
                #[inline(always)]
                pub fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> where K: Time {
                    EventQueue::iter_in_order(self)
                }

                /// Allocates the room for `additional` more events. Adding them may still allocate a
                /// little, for the tables that order them.
                ///
                /// # Panics
                ///
                /// If there is no such room. [`try_reserve`](Self::try_reserve) returns an error instead.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// queue.reserve(1000);
                /// assert!(queue.allocated_bytes() >= 1000 * size_of::<&str>());
                /// ```
                #[track_caller]
                #[inline(always)]
                pub fn reserve(&mut self, additional: usize) where K: Time {
                    EventQueue::reserve(self, additional)
                }

                /// As [`reserve`](Self::reserve).
                ///
                /// # Errors
                ///
                /// If the queue cannot hold so many events, or the allocator refuses the memory.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert!(queue.try_reserve(1000).is_ok());
                /// assert!(queue.try_reserve(usize::MAX).is_err());
                /// ```
                #[inline(always)]
                pub fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError>
                where
                    K: Time,
                {
                    EventQueue::try_reserve(self, additional)
                }

                /// Gives back the memory that the present events do not need.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// queue.reserve(10_000);
                /// queue.shrink_to_fit();
                /// assert!(queue.allocated_bytes() < 10_000);
                /// ```
                #[inline(always)]
                pub fn shrink_to_fit(&mut self) where K: Time {
                    EventQueue::shrink_to_fit(self)
                }

                /// The bytes that the queue has allocated, not counting what its payloads own.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert!(queue.allocated_bytes() >= 2 * size_of::<&str>());
                /// ```
                #[inline(always)]
                pub fn allocated_bytes(&self) -> usize where K: Time {
                    EventQueue::allocated_bytes(self)
                }

                /// The latest time that the queue can hold.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(queue.max_time(), u64::MAX);
                /// ```
                #[inline(always)]
                pub fn max_time(&self) -> K where K: Time {
                    EventQueue::max_time(self)
                }

                /// The lowest priority, which is the largest number. [`add`](Self::add) uses it.
                ///
                /// ```
                #[doc = $crate::__example_setup!($krate::$Queue)]
                /// assert_eq!(queue.max_priority(), u32::MAX);
                /// ```
                #[inline(always)]
                pub fn max_priority(&self) -> Priority where K: Time {
                    EventQueue::max_priority(self)
                }
            }
        };
    };
}

/// The first lines of a method's example, which give it a small `queue` of the caller's type.
#[doc(hidden)]
#[macro_export]
macro_rules! __example_setup {
    ($krate:ident::$Queue:ident) => {
        concat!(
            concat!("# use ", stringify!($krate::$Queue), ";\n"),
            concat!("let mut queue = ", stringify!($Queue), "::<&str>::"),
            r#"from([(20, "arrival"), (30, "departure")]);"#
        )
    };
}
