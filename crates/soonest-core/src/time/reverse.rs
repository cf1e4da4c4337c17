//! Times in reverse, for a queue that gives the greatest first.

use core::any::type_name;
use core::cmp::Reverse;
use core::time::Duration;

use super::{Time, TimeError, without_module};

/// A [`Time`] whose [`Reverse`] is one too, as all of Rust's own are.
///
/// A queue of those gives the greatest first. Priorities and ties keep their usual order.
///
/// ```
/// use std::cmp::Reverse;
/// use soonest::Queue;
///
/// let mut best = Queue::<&str, Reverse<f64>>::new();
/// best.add(Reverse(0.5), "fair");
/// best.add(Reverse(0.9), "good");
/// best.add(Reverse(0.9), "as good, but later");
/// assert_eq!(best.remove_first().unwrap().payload, "good");
/// ```
#[diagnostic::on_unimplemented(
    message = "`Reverse<{Self}>` cannot be the time of an event",
    note = "a queue gives the least time first, so it needs no `Reverse` where a `BinaryHeap` does",
    note = "for the greatest first, use `Reverse` of an integer or a plain float, or implement `Reversible`"
)]
pub trait Reversible: Time {
    /// The earliest time that has a key.
    const MIN: Self;

    /// The same, also for a type that cannot have it as a constant.
    #[inline]
    fn earliest() -> Self {
        Self::MIN
    }

    /// The [`kind`](Time::kind) of this type's `Reverse`. By default it has this type's full path.
    fn reversed_kind() -> &'static str {
        without_module(type_name::<Reverse<Self>>())
    }
}

impl<K: Reversible> Time for Reverse<K> {
    const MAX: Self = Self(K::MIN);
    const IS_PORTABLE: bool = K::IS_PORTABLE;

    #[inline]
    fn latest() -> Self {
        Self(K::earliest())
    }

    #[inline]
    fn to_key(self) -> Result<u64, TimeError> {
        self.0.to_key().map(|key| !key).map_err(|error| match error {
            TimeError::NotANumber => TimeError::NotANumber,
            TimeError::TooEarly => TimeError::TooLate,
            TimeError::TooLate => TimeError::TooEarly,
        })
    }

    #[inline]
    fn from_key(key: u64) -> Self {
        Self(K::from_key(!key))
    }

    fn kind() -> &'static str {
        K::reversed_kind()
    }
}

macro_rules! reversible {
    ($min:ident: $($time:ident)*) => {$(
        impl Reversible for $time {
            const MIN: Self = $time::$min;

            fn reversed_kind() -> &'static str {
                concat!("Reverse<", stringify!($time), ">")
            }
        }
    )*};
}

reversible!(MIN: u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
reversible!(NEG_INFINITY: f32 f64);
reversible!(ZERO: Duration);
