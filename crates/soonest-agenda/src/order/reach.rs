//! How far the next horizon should reach, by how well the last one has paid for itself.
//!
//! A horizon spares the tickets of the events that are cancelled or moved while they are beyond it. It
//! costs a scan, and a late ticket is about twice the work of an exact one. A horizon that is too near
//! spares few, so then the next is set further out, and in the end there is none.

use soonest_core::threshold;

use super::settle::PACE;

/// A narrow horizon has one event in this many before it. At 8, timeouts were 5% slower.
pub(super) const NARROW: usize = threshold!(16, [3, 16, 5]);
const WIDE: usize = threshold!(4, [2, 4, 2]);

/// So many slots are scanned in the time that it takes to issue a ticket and take it back.
const SLOTS_FOR_A_TICKET: usize = 32;

/// At each level, a scan finds the events of one slot in this many. Each share stands twice, since
/// the front must grow for a larger scan during the horizon before it.
const SHARES: [usize; 5] = [NARROW, NARROW, WIDE, WIDE, 1];

/// The debt that stands for a scan of `end` slots, which is to find the events of one in `share`.
///
/// Each event that it finds takes two steps: one into the queue, and one out. But the horizon comes from
/// a sample, so it may find more. This allows for twice as many, and for a few hundred steps more, since
/// a small agenda takes a small sample. With what a call may do beyond its [`PACE`], that falls short in
/// less than one scan in a hundred million.
pub(super) fn scan_debt(end: usize, share: usize) -> usize {
    (4 * (end / share) + 2 * PACE).min(2 * end + 1)
}

#[derive(Clone)]
pub(super) struct Reach {
    level: usize,
    /// The sequence number when this horizon was set.
    since: u64,
    /// What it has been [charged](Self::charge) since then.
    cost: u64,
}

impl Reach {
    pub(super) const fn narrow(seq: u64) -> Self {
        Self { level: 0, since: seq, cost: 0 }
    }

    /// This horizon has about one event in so many before it.
    pub(super) fn share(&self) -> usize {
        SHARES[self.level]
    }

    /// The same for the next horizon, at the furthest.
    #[inline]
    pub(super) fn next_share(&self) -> usize {
        SHARES.get(self.level + 1).map_or(1, |&share| share)
    }

    /// Takes note of work that this horizon has not spared, in tickets.
    #[inline]
    pub(super) fn charge(&mut self, cost: usize) {
        self.cost += cost as u64;
    }

    /// Goes on to the next horizon, in an agenda of `end` slots whose front answers for `most_debt`.
    pub(super) fn move_on(&mut self, seq: u64, end: usize, most_debt: usize) {
        let (filed, cost) = (seq - self.since, self.cost + (end / SLOTS_FOR_A_TICKET) as u64);
        let mut level = if filed > 2 * cost {
            0
        } else if filed > cost {
            self.level & !1
        } else if filed > cost / 4 {
            self.level + 1
        } else {
            SHARES.len() - 1
        };
        while level > 1 && scan_debt(end, SHARES[level]) > most_debt {
            level -= 1;
        }
        *self = Self { level, ..Self::narrow(seq) };
    }
}
