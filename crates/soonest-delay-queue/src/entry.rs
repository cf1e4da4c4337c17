//! What names an entry while it is in the queue, and what it comes out as.

use std::fmt;

use soonest_agenda::Handle;
use tokio::time::Instant;

use crate::deadline::{Deadline, instant};
use crate::example_setup;

/// Names one entry of one [`DelayQueue`](crate::DelayQueue), through every reset.
///
/// Once the entry has come out or was removed, its key finds nothing. Nor does it in another queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(crate) Handle);

/// An entry that has left a [`DelayQueue`](crate::DelayQueue), by expiring or by being removed.
pub struct Expired<T> {
    pub(crate) value: T,
    /// Few callers ask for the deadline, so it becomes an instant only when one does.
    pub(crate) deadline: Deadline,
    pub(crate) key: Key,
}

impl<T> Expired<T> {
    /// The value.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// assert_eq!(queue.remove(&key).get_ref(), &"lease");
    /// ```
    pub fn get_ref(&self) -> &T {
        &self.value
    }

    /// The value, to change.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// let mut entry = queue.remove(&key);
    /// *entry.get_mut() = "revoked";
    /// assert_eq!(entry.into_inner(), "revoked");
    /// ```
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.value
    }

    /// Takes the value.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// assert_eq!(queue.remove(&key).into_inner(), "lease");
    /// ```
    pub fn into_inner(self) -> T {
        self.value
    }

    /// The deadline that the entry had.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let deadline = Instant::now() + Duration::from_micros(1500);
    /// let key = queue.insert_at("lease", deadline);
    /// assert_eq!(queue.remove(&key).deadline(), deadline);
    /// ```
    pub fn deadline(&self) -> Instant {
        instant(self.deadline)
    }

    /// The key that the entry had.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let key = queue.insert("lease", Duration::from_secs(30));
    /// assert_eq!(queue.remove(&key).key(), key);
    /// ```
    pub fn key(&self) -> Key {
        self.key
    }
}

impl<T: fmt::Debug> fmt::Debug for Expired<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expired")
            .field("value", &self.value)
            .field("deadline", &self.deadline())
            .field("key", &self.key)
            .finish()
    }
}
