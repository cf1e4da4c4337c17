//! What an event is sorted by: whole, as a [`Place`], and packed into its slot, as a [`Position`].

use soonest_core::Priority;
use soonest_core::backend::{Entry, Rank};

use crate::ticket::Mark;

/// An event's time, priority and sequence number, and its slot. Places sort as the events come out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) key: u64,
    pub(crate) priority: Priority,
    pub(crate) seq: u64,
    pub(crate) slot: u32,
}

impl Place {
    /// Before the place of every event, or equal to it.
    pub(crate) const START: Self = Self { key: 0, priority: 0, seq: 0, slot: 0 };
    /// After the place of every event.
    pub(crate) const END: Self =
        Self { key: u64::MAX, priority: Priority::MAX, seq: u64::MAX, slot: u32::MAX };

    #[inline]
    pub(crate) fn rank(&self) -> Rank {
        Entry { key: self.key, priority: self.priority, payload: () }.rank()
    }

    /// The same as `<`, but with no branch, for where the answer is a toss-up.
    #[inline]
    pub(crate) fn is_before(&self, other: &Self) -> bool {
        // The lowest bit of a rank is zero. Setting it in the other's lets the older of two ties win.
        self.rank() < other.rank() | Rank::from(self.seq < other.seq)
    }
}

/// What a slot keeps for the order. It is packed, so that a payload can use what would be its padding.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub(crate) struct Position {
    key: u64,
    pub(crate) priority: Priority,
    /// A sequence number has 48 bits.
    seq_low: u32,
    seq_high: u16,
    pub(crate) mark: Mark,
}

impl Position {
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    pub(crate) fn set(&mut self, key: u64, seq: u64) {
        (self.key, self.seq_low, self.seq_high) = (key, seq as u32, (seq >> 32) as u16);
    }

    #[inline]
    pub(crate) fn entry<P>(&self, payload: P) -> Entry<P> {
        Entry { key: self.key, priority: self.priority, payload }
    }

    /// As [`entry`](Self::entry), for an event that leaves. The slot is left with the largest key, so
    /// that a scan passes it by at its first test.
    #[inline]
    pub(crate) fn vacate<P>(&mut self, payload: P) -> Entry<P> {
        let entry = self.entry(payload);
        self.key = u64::MAX;
        entry
    }

    #[inline]
    pub(crate) fn place(&self, slot: u32) -> Place {
        let seq = u64::from(self.seq_high) << 32 | u64::from(self.seq_low);
        Place { key: self.key, priority: self.priority, seq, slot }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_keeps_all_48_bits_of_a_sequence_number() {
        for seq in [u32::MAX.into(), 1 << 32, (1 << 48) - 1] {
            let mut position = Position::default();
            position.set(7, seq);
            assert_eq!(position.place(3), Place { key: 7, priority: 0, seq, slot: 3 });
        }
    }
}
