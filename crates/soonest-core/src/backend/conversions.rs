//! The macro that gives a queue the conversions of std's collections.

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
