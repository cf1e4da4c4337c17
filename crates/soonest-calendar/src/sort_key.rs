//! What is sorted in place of an event, so that payloads never move.

use core::cmp::Ordering;

use soonest_core::Priority;

/// The position of an event in the pool.
pub(crate) type Slot = u32;

/// An event's place in the order, and its place in the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SortKey {
    pub(crate) key: u64,
    pub(crate) priority: Priority,
    /// How many events were added before this one.
    pub(crate) seq: u64,
    pub(crate) slot: Slot,
}

impl Ord for SortKey {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.key, self.priority, self.seq).cmp(&(other.key, other.priority, other.seq))
    }
}

impl PartialOrd for SortKey {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// Has no branch for a sort to mispredict: the sequence numbers decide the lowest bit of one comparison.
    #[inline]
    fn lt(&self, other: &Self) -> bool {
        let rank = |event: &Self, lowest: bool| {
            u128::from(event.key) << 64
                | u128::from(u64::from(event.priority) * 2 + u64::from(lowest))
        };
        rank(self, false) < rank(other, self.seq < other.seq)
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        !other.lt(self)
    }
}
