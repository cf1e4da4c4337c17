//! The macros that give a queue the API of a standard collection.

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

        impl<T, K: $crate::Time> $Queue<T, K> {
            /// An empty queue with room for `capacity` events. It panics as
            /// [`reserve`](Self::reserve) does.
            ///
            /// ```
            #[doc = concat!(" let queue = ", stringify!($krate), "::", stringify!($Queue), "::<&str>::with_capacity(1000);")]
            /// assert!(queue.allocated_bytes() >= 1000 * size_of::<&str>());
            /// ```
            #[track_caller]
            pub fn with_capacity(capacity: usize) -> Self {
                let mut queue = Self::default();
                queue.reserve(capacity);
                queue
            }
        }

        $crate::impl_queue_api! {
            @forward [$($bound)?] $krate::$Queue;

            /// The number of events. O(1).
            example: "assert_eq!(queue.len(), 2);";
            #[doc(alias = "size")]
            fn EventQueue::len([&]) -> usize;

            /// Whether there are no events. O(1).
            example: "assert!(!queue.is_empty());";
            fn EventQueue::is_empty([&]) -> bool;

            /// Adds an event at the lowest priority, so after all others of its time.
            ///
            /// # Panics
            ///
            /// If the time has no key, as NaN. [`try_add`](Self::try_add) returns an error instead.
            example: "queue.add(10, \"start\");\nassert_eq!(queue.first_time(), Some(10));";
            #[doc(alias = "push")]
            #[track_caller]
            fn EventQueue::add([&mut] time: K, payload: T);

            /// Adds an event, after all others of its time and priority. A smaller number comes first.
            ///
            /// # Panics
            ///
            /// If the time has no key, as NaN. [`try_add`](Self::try_add) returns an error instead.
            example: "queue.add_with_priority(20, 0, \"urgent\");\nassert_eq!(queue.remove_first().unwrap().payload, \"urgent\");";
            #[track_caller]
            fn EventQueue::add_with_priority([&mut] time: K, priority: $crate::Priority, payload: T);

            /// Adds an event, after all others of its time and priority.
            ///
            /// # Errors
            ///
            /// If the time has no key, as NaN. The queue is unchanged, and the error gives the event back.
            example: concat!("assert!(queue.try_add(", stringify!($krate), "::Event::new(40, \"end\")).is_ok());");
            fn EventQueue::try_add([&mut] event: $crate::Event<T, K>) -> ::core::result::Result<(), $crate::AddError<T, K>>;

            /// Moves all of `other`'s events here. They go behind their ties, in their own order.
            example: "let mut other = queue.clone();\nqueue.append(&mut other);\nassert_eq!((queue.len(), other.len()), (4, 0));";
            fn EventQueue::append([&mut] other: &mut Self);

            /// The first event, left in the queue. An earlier one may still be added. O(1).
            example: "assert_eq!(*queue.peek().unwrap().payload, \"arrival\");";
            fn EventQueue::peek([&]) -> ::core::option::Option<$crate::Event<&T, K>>;

            /// The first event, with a payload that can be changed. O(1).
            example: "*queue.peek_mut().unwrap().payload = \"late arrival\";\nassert_eq!(queue.remove_first().unwrap().payload, \"late arrival\");";
            fn PeekMut::peek_mut([&mut]) -> ::core::option::Option<$crate::Event<&mut T, K>>;

            /// The time of the first event. O(1).
            example: "assert_eq!(queue.first_time(), Some(20));";
            fn EventQueue::first_time([&]) -> ::core::option::Option<K>;

            /// The first few events in order: those that cost nothing to know, and at least one unless
            /// the queue is empty. Use it to prefetch what their handlers will need.
            example: "assert_eq!(queue.upcoming().next(), queue.peek());";
            fn EventQueue::upcoming([&]) -> impl ::core::iter::Iterator<Item = $crate::Event<&T, K>>;

            /// Removes the first event.
            example: "let first = queue.remove_first().unwrap();\nassert_eq!((first.time, first.payload), (20, \"arrival\"));";
            #[doc(alias = "pop")]
            fn EventQueue::remove_first([&mut]) -> ::core::option::Option<$crate::Event<T, K>>;

            /// Removes the first event, if `wanted` is true of it.
            example: "assert!(queue.remove_first_if(|event| *event.payload == \"departure\").is_none());";
            fn EventQueue::remove_first_if([&mut] wanted: impl ::core::ops::FnOnce($crate::Event<&T, K>) -> bool) -> ::core::option::Option<$crate::Event<T, K>>;

            /// Removes the first event, if its time is `now` or earlier. At a `now` past
            /// [`max_time`](Self::max_time) everything is due, and at NaN nothing.
            example: "assert_eq!(queue.remove_due(20).unwrap().payload, \"arrival\");\nassert_eq!(queue.remove_due(20), None);";
            fn EventQueue::remove_due([&mut] now: K) -> ::core::option::Option<$crate::Event<T, K>>;

            /// Removes all events, first to last. Those that the iterator is not asked for are dropped
            /// with it.
            example: "assert!(queue.drain().map(|event| event.time).eq([20, 30]));\nassert!(queue.is_empty());";
            fn EventQueue::drain([&mut]) -> $crate::Drain<'_, Self>;

            /// Removes the events whose time is `now` or earlier, first to last. Those that the
            /// iterator is not asked for stay in the queue.
            example: "assert!(queue.drain_due(25).map(|event| event.payload).eq([\"arrival\"]));\nassert_eq!(queue.len(), 1);";
            fn EventQueue::drain_due([&mut] now: K) -> $crate::DrainDue<'_, Self>;

            /// Drops the events for which `keep` is false. It sees each once, in any order. If it
            /// panics, the events that it has not rejected stay, in order. O(n).
            example: "queue.retain(|event| event.time > 20);\nassert_eq!(queue.first_time(), Some(30));";
            fn EventQueue::retain([&mut] keep: impl ::core::ops::FnMut($crate::Event<&T, K>) -> bool);

            /// Drops every event. The memory may be kept for later ones. O(n).
            example: "queue.clear();\nassert!(queue.is_empty());";
            fn EventQueue::clear([&mut]);

            /// The events in any order. O(n), and no allocation.
            example: "assert_eq!(queue.iter().map(|event| event.time).sum::<u64>(), 50);";
            fn EventQueue::iter([&]) -> impl ::core::iter::ExactSizeIterator<Item = $crate::Event<&T, K>>;

            /// The events in the order in which they would be removed. At most O(n log n) time and
            /// O(n) memory.
            example: "assert!(queue.iter_in_order().map(|event| event.time).eq([20, 30]));";
            fn EventQueue::iter_in_order([&]) -> impl ::core::iter::ExactSizeIterator<Item = $crate::Event<&T, K>>;

            /// Allocates the room for `additional` more events. Adding them may still allocate a
            /// little, for the tables that order them.
            ///
            /// # Panics
            ///
            /// If there is no such room. [`try_reserve`](Self::try_reserve) returns an error instead.
            example: "queue.reserve(1000);\nassert!(queue.allocated_bytes() >= 1000 * size_of::<&str>());";
            #[track_caller]
            fn EventQueue::reserve([&mut] additional: usize);

            /// As [`reserve`](Self::reserve).
            ///
            /// # Errors
            ///
            /// If the queue cannot hold so many events, or the allocator refuses the memory.
            example: "assert!(queue.try_reserve(1000).is_ok());\nassert!(queue.try_reserve(usize::MAX).is_err());";
            fn EventQueue::try_reserve([&mut] additional: usize) -> ::core::result::Result<(), $crate::TryReserveError>;

            /// Gives back the memory that the present events do not need.
            example: "queue.reserve(10_000);\nqueue.shrink_to_fit();\nassert!(queue.allocated_bytes() < 10_000);";
            fn EventQueue::shrink_to_fit([&mut]);

            /// The bytes that the queue has allocated, not counting what its payloads own.
            example: "assert!(queue.allocated_bytes() >= 2 * size_of::<&str>());";
            fn EventQueue::allocated_bytes([&]) -> usize;

            /// The latest time that the queue can hold.
            example: "assert_eq!(queue.max_time(), u64::MAX);";
            fn EventQueue::max_time([&]) -> K;

            /// The lowest priority, which is the largest number. [`add`](Self::add) uses it.
            example: "assert_eq!(queue.max_priority(), u32::MAX);";
            fn EventQueue::max_priority([&]) -> $crate::Priority;
        }
    };

    // Each method calls the trait's, and its example starts from the same small queue.
    (
        @forward [$($bound:path)?] $krate:ident::$Queue:ident;
        $(
            $(#[doc = $doc:literal])* example: $example:expr; $(#[$attribute:meta])*
            fn $Trait:ident::$name:ident([$($borrow:tt)+] $($parameter:ident: $Type:ty),*) $(-> $Output:ty)?;
        )*
    ) => {
        impl<T, K $(: $bound)?> $Queue<T, K> {$(
            $(#[doc = $doc])*
            #[doc = concat!(
                "\n# Example\n\n```\n# use ", stringify!($krate), "::", stringify!($Queue), ";\n",
                "let mut queue = ", stringify!($Queue), "::<&str>::from([(20, \"arrival\"), (30, \"departure\")]);\n",
                $example, "\n```"
            )]
            $(#[$attribute])*
            #[inline(always)]
            pub fn $name($($borrow)+ self $(, $parameter: $Type)*) $(-> $Output)?
            where
                K: $crate::Time,
            {
                $crate::$Trait::$name(self $(, $parameter)*)
            }
        )*}
    };
}

/// Lets a queue that is `Extend` and `FromIterator` of events be made from and extended by pairs of
/// time and payload, and be made from arrays of either.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_conversions {
    ([$($generics:tt)*] $Queue:ty, $T:ty, $K:ty) => {
        /// Adds each time and payload in turn, and panics as `add` does.
        impl<$($generics)*> ::core::iter::Extend<($K, $T)> for $Queue {
            #[track_caller]
            fn extend<I: IntoIterator<Item = ($K, $T)>>(&mut self, pairs: I) {
                let priority = $crate::EventQueue::max_priority(self);
                let event = |(time, payload)| $crate::Event { time, priority, payload };
                self.extend(pairs.into_iter().map(event));
            }
        }

        /// Adds each time and payload in turn, and panics as `add` does.
        impl<$($generics)*> ::core::iter::FromIterator<($K, $T)> for $Queue
        where
            Self: ::core::default::Default,
        {
            #[track_caller]
            fn from_iter<I: IntoIterator<Item = ($K, $T)>>(pairs: I) -> Self {
                let mut queue = Self::default();
                queue.extend(pairs);
                queue
            }
        }

        $crate::__impl_conversions!(@array [$($generics)*] $Queue, ($K, $T));
        $crate::__impl_conversions!(@array [$($generics)*] $Queue, $crate::Event<$T, $K>);
    };

    (@array [$($generics:tt)*] $Queue:ty, $Item:ty) => {
        /// Adds the events in turn, and panics as `add` does.
        impl<$($generics)*, const N: usize> ::core::convert::From<[$Item; N]> for $Queue
        where
            Self: ::core::iter::FromIterator<$Item>,
        {
            #[track_caller]
            fn from(events: [$Item; N]) -> Self {
                events.into_iter().collect()
            }
        }
    };
}
