//! Why a queue refuses an event.

use core::fmt::{self, Debug};

use crate::{Event, Priority, Time, TimeError};

/// A queue could not hold an event. The queue is unchanged, and here is the event back.
///
/// ```
/// use soonest::{AddError, Event, Refusal};
///
/// let error = AddError {
///     event: Event::new(300, "late"),
///     reason: Refusal::TimeTooLate { max: 255 },
/// };
/// assert_eq!(error.to_string(), "time 300 is past the limit of 255");
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AddError<T, K = u64> {
    /// The event that was refused.
    pub event: Event<T, K>,
    /// Why.
    pub reason: Refusal<K>,
}

/// Why a queue could not hold an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal<K = u64> {
    /// Its time is NaN.
    NotANumber,
    /// Its time is before the earliest that the time's type allows.
    TimeTooEarly,
    /// Its time is past the queue's limit.
    TimeTooLate {
        /// The queue's [`max_time`](crate::EventQueue::max_time).
        max: K,
    },
    /// Its priority is past the queue's limit.
    PriorityTooLarge {
        /// The queue's [`max_priority`](crate::EventQueue::max_priority).
        max: Priority,
    },
}

impl<K: Time> From<TimeError> for Refusal<K> {
    fn from(error: TimeError) -> Self {
        match error {
            TimeError::NotANumber => Self::NotANumber,
            TimeError::TooEarly => Self::TimeTooEarly,
            TimeError::TooLate => Self::TimeTooLate { max: K::latest() },
        }
    }
}

impl<T, K: Debug> AddError<T, K> {
    /// Panics as [`add`](crate::EventQueue::add) does, naming the value and the limit.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub fn panic(self) -> ! {
        panic!("cannot add the event: {self}")
    }
}

impl<T, K: Debug> fmt::Display for AddError<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Event { time, priority, .. } = &self.event;
        match &self.reason {
            Refusal::NotANumber => write!(f, "time {time:?} is not a number"),
            Refusal::TimeTooEarly => {
                write!(f, "time {time:?} is before the earliest that its type allows")
            }
            Refusal::TimeTooLate { max } => write!(f, "time {time:?} is past the limit of {max:?}"),
            Refusal::PriorityTooLarge { max } => {
                write!(f, "priority {priority} is past the limit of {max}")
            }
        }
    }
}

/// Leaves the payload out, so that unwrapping asks nothing of it.
impl<T, K: Debug> Debug for AddError<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AddError")
            .field("time", &self.event.time)
            .field("priority", &self.event.priority)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

impl<T, K: Debug> core::error::Error for AddError<T, K> {}
