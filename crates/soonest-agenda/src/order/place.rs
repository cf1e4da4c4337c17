//! An event's place in the order, as a list holds it and as its slot does.

use soonest_core::Priority;
use soonest_core::backend::{Entry, Rank};

/// An event's whole place in the order, and its slot. Places sort as the events come out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) key: u64,
    pub(crate) priority: Priority,
    pub(super) seq: u64,
    pub(crate) slot: u32,
}

impl Place {
    #[inline]
    pub(super) fn rank(&self) -> Rank {
        self.position().entry(()).rank()
    }

    #[inline]
    pub(super) fn position(&self) -> Position {
        Position { key: self.key, seq: self.seq, priority: self.priority }
    }
}

/// A place without the slot. It is packed, so that a payload can use what would be its padding.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub(crate) struct Position {
    key: u64,
    /// The top bit is [`POSTPONED`].
    seq: u64,
    priority: Priority,
}

/// Set while the event's ticket is yet to be filed again, after a lazy move.
const POSTPONED: u64 = 1 << 63;

impl Position {
    #[inline]
    pub(super) fn is_postponed(&self) -> bool {
        self.seq & POSTPONED != 0
    }

    #[inline]
    pub(super) fn set_postponed(&mut self, postponed: bool) {
        self.seq = self.seq & !POSTPONED | if postponed { POSTPONED } else { 0 };
    }

    /// What a postponed event adds to the debt: its ticket is filed again, and comes up again.
    #[inline]
    pub(super) fn debt(&self) -> usize {
        2 * usize::from(self.is_postponed())
    }

    #[inline]
    pub(crate) fn entry<P>(&self, payload: P) -> Entry<P> {
        Entry { key: self.key, priority: self.priority, payload }
    }

    #[inline]
    pub(super) fn place(&self, slot: u32) -> Place {
        Place { key: self.key, priority: self.priority, seq: self.seq & !POSTPONED, slot }
    }
}
