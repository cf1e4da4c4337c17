//! What is sorted in place of an event.

use core::cmp::Ordering;

use soonest_core::Priority;

use crate::pool::Slot;

/// An event's place in the order, and its place in the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stub {
    pub(crate) key: u64,
    pub(crate) priority: Priority,
    /// How many events were added before this one.
    pub(crate) ticket: u64,
    pub(crate) slot: Slot,
}

impl Ord for Stub {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.key, self.priority, self.ticket).cmp(&(other.key, other.priority, other.ticket))
    }
}

impl PartialOrd for Stub {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// Has no branch for a sort to mispredict: the tickets decide the lowest bit of one comparison.
    #[inline]
    fn lt(&self, other: &Self) -> bool {
        let rank = |stub: &Self, lowest: bool| {
            u128::from(stub.key) << 64
                | u128::from(u64::from(stub.priority) * 2 + u64::from(lowest))
        };
        rank(self, false) < rank(other, self.ticket < other.ticket)
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        !other.lt(self)
    }
}
