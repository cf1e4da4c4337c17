//! The macro that gives a queue the standard traits.

/// Gives a queue `Debug`, `Extend`, `FromIterator` and `IntoIterator`, all in removal order. With
/// this crate's `serde` feature, it gives `Serialize` and `Deserialize` too.
///
/// The argument names a type `Q<T, K>` that implements `Default` and
/// [`EventQueue<Payload = T, Time = K>`](crate::EventQueue) for every `T` and every `K: Time`.
#[macro_export]
macro_rules! impl_queue_traits {
    ($Queue:ident) => {
        impl<T: ::core::fmt::Debug, K: $crate::Time> ::core::fmt::Debug for $Queue<T, K> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_list().entries($crate::EventQueue::iter_in_order(self)).finish()
            }
        }

        /// Adds the events in turn, and panics as `add_with_priority` does.
        impl<T, K: $crate::Time> ::core::iter::Extend<$crate::Event<T, K>> for $Queue<T, K> {
            #[track_caller]
            fn extend<I: IntoIterator<Item = $crate::Event<T, K>>>(&mut self, events: I) {
                let events = events.into_iter();
                $crate::EventQueue::reserve(self, events.size_hint().0);
                for $crate::Event { time, priority, payload } in events {
                    $crate::EventQueue::add_with_priority(self, time, priority, payload);
                }
            }
        }

        /// Adds the events in turn, and panics as `add_with_priority` does.
        impl<T, K: $crate::Time> ::core::iter::FromIterator<$crate::Event<T, K>> for $Queue<T, K> {
            #[track_caller]
            fn from_iter<I: IntoIterator<Item = $crate::Event<T, K>>>(events: I) -> Self {
                let mut queue = <Self as ::core::default::Default>::default();
                ::core::iter::Extend::extend(&mut queue, events);
                queue
            }
        }

        /// Removes the events, first to last.
        impl<T, K: $crate::Time> ::core::iter::IntoIterator for $Queue<T, K> {
            type Item = $crate::Event<T, K>;
            type IntoIter = $crate::IntoIter<Self>;

            fn into_iter(self) -> Self::IntoIter {
                $crate::IntoIter::new(self)
            }
        }

        $crate::__impl_checkpoint!($Queue);
    };
}

// A `cfg` inside a macro would test the caller's features, so there are two macros.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_checkpoint {
    ($Queue:ident) => {
        const _: () = {
            use ::core::result::Result;
            use $crate::__serde::{Deserialize, Deserializer, Serialize, Serializer};

            /// Writes a checkpoint, which any backend can load.
            impl<T: Serialize, K: $crate::Time> Serialize for $Queue<T, K> {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    $crate::checkpoint::serialize(self, serializer)
                }
            }

            /// Loads a checkpoint of any backend.
            impl<'de, T: Deserialize<'de>, K: $crate::Time> Deserialize<'de> for $Queue<T, K> {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    $crate::checkpoint::deserialize(deserializer)
                }
            }
        };
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_checkpoint {
    ($Queue:ident) => {};
}
