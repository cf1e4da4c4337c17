//! An event: a time, a priority and a payload.

use core::fmt;

/// Orders events of equal time: the smaller number comes first.
pub type Priority = u32;

/// A payload, and when it is due.
///
/// ```
/// use soonest::Event;
///
/// assert_eq!(Event::new(20, "arrival").to_string(), "arrival at 20");
/// assert_eq!(Event::with_priority(20, 0, "done").to_string(), "done at 20 (priority 0)");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Event<T, K = u64> {
    /// When the event is due.
    pub time: K,
    /// Its place among the events of that time: the smaller number comes first.
    pub priority: Priority,
    /// What happens.
    pub payload: T,
}

impl<T, K> Event<T, K> {
    /// An event at the lowest priority, [`Priority::MAX`].
    #[inline]
    pub const fn new(time: K, payload: T) -> Self {
        Self { time, priority: Priority::MAX, payload }
    }

    /// An event at the given priority.
    #[inline]
    pub const fn with_priority(time: K, priority: Priority, payload: T) -> Self {
        Self { time, priority, payload }
    }

    /// The same event with its payload borrowed.
    #[inline]
    pub const fn as_ref(&self) -> Event<&T, K>
    where
        K: Copy,
    {
        Event { time: self.time, priority: self.priority, payload: &self.payload }
    }

    /// An event of the same time and priority, with `f(payload)` as its payload.
    #[inline]
    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Event<U, K> {
        Event { time: self.time, priority: self.priority, payload: f(self.payload) }
    }
}

impl<T: Clone, K> Event<&T, K> {
    /// The same event with a clone of the borrowed payload.
    #[inline]
    pub fn cloned(self) -> Event<T, K> {
        self.map(T::clone)
    }
}

/// The payload, the time, and the priority unless it is the lowest.
impl<T: fmt::Display, K: fmt::Debug> fmt::Display for Event<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.payload, self.time)?;
        match self.priority {
            Priority::MAX => Ok(()),
            priority => write!(f, " (priority {priority})"),
        }
    }
}
