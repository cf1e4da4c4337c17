//! What a tournament knows of an event.

use soonest_core::Priority;
use soonest_core::backend::{Entry, least};

/// An event's place in the order, and its seat. It is one number, of which these are the words from
/// the most significant, so the older of two ties wins:
///
/// ```text
/// │ key: 64 bits │ priority: 32 bits │ how many adds came before: 64 bits │ seat: 32 bits │
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Player([u64; 3]);

impl Player {
    /// Stands for no event, and loses to all.
    pub(crate) const NOBODY: Self = Self([u64::MAX; 3]);

    #[inline(always)]
    pub(crate) fn new(key: u64, priority: Priority, adds: u64) -> Self {
        Self([adds << 32, u64::from(priority) << 32 | adds >> 32, key])
    }

    #[inline(always)]
    pub(crate) fn seat(self) -> usize {
        self.0[0] as u32 as usize
    }

    #[inline(always)]
    pub(crate) fn moved_to(self, seat: usize) -> Self {
        let Self([low, middle, key]) = self;
        Self([low >> 32 << 32 | seat as u64, middle, key])
    }

    #[inline(always)]
    pub(crate) fn entry<P>(self, payload: P) -> Entry<P> {
        Entry { key: self.0[2], priority: (self.0[1] >> 32) as Priority, payload }
    }

    /// What it sorts by.
    #[inline(always)]
    pub(crate) fn order(self) -> (u128, u64) {
        (u128::from(self.0[2]) << 64 | u128::from(self.0[1]), self.0[0])
    }

    #[inline(always)]
    pub(crate) fn beats(self, other: Self) -> bool {
        let ((own, own_low), (others, others_low)) = (self.order(), other.order());
        (own < others) | (own == others) & (own_low < others_low)
    }

    /// Takes the place of an older player if it beats that one, and says whether it did.
    #[inline(always)]
    pub(crate) fn unseats(self, older: &mut Self) -> bool {
        let wins = self.order().0 < older.order().0;
        if wins {
            *older = self;
        }
        wins
    }

    #[inline(always)]
    pub(crate) fn against(self, other: Self) -> Self {
        Self(least(self.0, other.0))
    }
}
