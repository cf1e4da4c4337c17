//! The types of time that the suite uses, and the limits of a queue.

use std::cmp::Reverse;
use std::time::{Duration, Instant, SystemTime};

use soonest_core::{Priority, Reversible, Time, TimeError};

/// A time with its type erased: its key, or why it has none.
pub type KeyOrError = Result<u64, TimeError>;

/// A [`Time`] that the suite can make values of.
///
/// Implement it for a type of your own, if your queue takes no other. The suite passes every key
/// from that of `MIN` to that of `MAX` to [`Time::from_key`].
pub trait TestTime: Time + 'static {
    /// The earliest time that has a key.
    const MIN: Self;

    /// The same, also for a type that cannot have it as a constant.
    fn first() -> Self {
        Self::MIN
    }

    /// A time that has no key for this reason, if the type has one.
    fn keyless(reason: TimeError) -> Option<Self> {
        let _ = reason;
        None
    }
}

macro_rules! integer_test_time {
    ($($int:ident)*) => {$(
        impl TestTime for $int {
            const MIN: Self = $int::MIN;
        }
    )*};
}

integer_test_time!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! float_test_time {
    ($($float:ident)*) => {$(
        impl TestTime for $float {
            const MIN: Self = $float::NEG_INFINITY;

            fn keyless(reason: TimeError) -> Option<Self> {
                (reason == TimeError::NotANumber).then_some($float::NAN)
            }
        }
    )*};
}

float_test_time!(f32 f64);

impl TestTime for Duration {
    const MIN: Self = Duration::ZERO;

    fn keyless(reason: TimeError) -> Option<Self> {
        (reason == TimeError::TooLate).then_some(Duration::MAX)
    }
}

macro_rules! clock_test_time {
    ($($(#[$doc:meta])* $clock:ident)*) => {$(
        $(#[$doc])*
        impl TestTime for $clock {
            const MIN: Self = panic!("no constant can hold this time: call `TestTime::first`");

            fn first() -> Self {
                Self::earliest()
            }

            fn keyless(reason: TimeError) -> Option<Self> {
                match reason {
                    TimeError::NotANumber => None,
                    TimeError::TooEarly => Self::earliest().checked_sub(Duration::from_micros(1)),
                    TimeError::TooLate => Self::latest().checked_add(Duration::from_micros(1)),
                }
            }
        }
    )*};
}

clock_test_time! {
    Instant
    /// The suite needs a time for every key, which Windows does not have: its dates are 100 ns apart.
    SystemTime
}

impl<K: TestTime + Reversible> TestTime for Reverse<K> {
    const MIN: Self = Self(K::MAX);

    fn first() -> Self {
        Self(K::latest())
    }

    fn keyless(reason: TimeError) -> Option<Self> {
        let reasons = [TimeError::NotANumber, TimeError::TooEarly, TimeError::TooLate];
        reasons.into_iter().filter_map(K::keyless).map(Self).find(|it| it.to_key() == Err(reason))
    }
}

/// The times and priorities that a queue can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The key of the earliest time of the type.
    pub min_key: u64,
    /// The key of the queue's `max_time`.
    pub max_key: u64,
    /// The queue's `max_priority`.
    pub max_priority: Priority,
}

impl Limits {
    /// The key nearest to `key` that the queue can hold.
    pub fn clamp(self, key: u64) -> u64 {
        key.clamp(self.min_key, self.max_key)
    }

    /// The key that is `ticks` after the earliest, or the last if there are not so many.
    pub fn at(self, ticks: u64) -> u64 {
        self.clamp(self.min_key.saturating_add(ticks))
    }

    /// The key that is `part` of `u64::MAX` of the way from the earliest to the last.
    pub fn between(self, part: u64) -> u64 {
        let keys = u128::from(self.max_key - self.min_key) + 1;
        self.min_key + ((keys * u128::from(part)) >> 64) as u64
    }
}

/// The time that has this key, or lacks one for this reason, if the type has one.
pub(crate) fn time_of<K: TestTime>(time: KeyOrError) -> Option<K> {
    match time {
        Ok(key) => {
            (key_of(K::first())..=key_of(K::latest())).contains(&key).then(|| K::from_key(key))
        }
        Err(reason) => K::keyless(reason),
    }
}

/// The key of a time that a queue gave.
pub(crate) fn key_of<K: Time>(time: K) -> u64 {
    time.to_key().expect("a queue holds only times that have a key")
}
