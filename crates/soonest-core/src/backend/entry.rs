//! An event as a backend stores it, and how two of those compare.

use crate::{AddError, Event, Priority, Time, TimeError};

/// An event as a backend stores it: with a key in place of its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<T> {
    /// The [key](Time::to_key) of the event's time.
    pub key: u64,
    /// The event's priority.
    pub priority: Priority,
    /// The event's payload.
    pub payload: T,
}

/// A key and a priority in one integer, so that one comparison orders two entries.
///
/// The low 32 bits are zero: there is room for a backend's own tie-breaker.
pub type Rank = u128;

/// The key that a [`Rank`] was made from.
#[inline(always)]
pub const fn key_of(rank: Rank) -> u64 {
    (rank >> 64) as u64
}

impl<T> Entry<T> {
    /// The entry for an event.
    ///
    /// # Errors
    ///
    /// If its time has no key.
    #[inline]
    pub fn from_event<K: Time>(event: Event<T, K>) -> Result<Self, AddError<T, K>> {
        match event.time.to_key() {
            Ok(key) => Ok(Self { key, priority: event.priority, payload: event.payload }),
            Err(error) => Err(AddError { event, reason: error.into() }),
        }
    }

    /// The event that this entry stands for.
    #[inline]
    pub fn into_event<K: Time>(self) -> Event<T, K> {
        Event { time: K::from_key(self.key), priority: self.priority, payload: self.payload }
    }

    /// The event that this entry stands for, with its payload borrowed.
    #[inline]
    pub fn as_event<K: Time>(&self) -> Event<&T, K> {
        self.as_ref().into_event()
    }

    /// The same entry with its payload borrowed.
    #[inline]
    pub const fn as_ref(&self) -> Entry<&T> {
        Entry { key: self.key, priority: self.priority, payload: &self.payload }
    }

    /// The same entry with its payload borrowed for changing.
    #[inline]
    pub const fn as_mut(&mut self) -> Entry<&mut T> {
        Entry { key: self.key, priority: self.priority, payload: &mut self.payload }
    }

    /// An entry of the same key and priority, with `f(payload)` as its payload.
    #[inline]
    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Entry<U> {
        Entry { key: self.key, priority: self.priority, payload: f(self.payload) }
    }

    /// The entry's place in the order. Entries of equal rank go in the order of adding.
    #[inline]
    pub const fn rank(&self) -> Rank {
        (self.key as Rank) << 64 | (self.priority as Rank) << 32
    }
}

/// The largest key that is due at `now`, or `None` if no key is.
#[inline]
pub fn last_due_key<K: Time>(now: K) -> Option<u64> {
    match now.to_key() {
        Ok(key) => Some(key),
        Err(TimeError::TooLate) => Some(u64::MAX),
        Err(TimeError::TooEarly | TimeError::NotANumber) => None,
    }
}

/// Whether an event at `time` is due at `now`.
#[inline]
pub fn is_due<K: Time>(time: K, now: K) -> bool {
    matches!((time.to_key(), last_due_key(now)), (Ok(key), Some(last)) if key <= last)
}
