//! A tournament over a few hundred seats, which knows the first of their events.
//!
//! ```text
//! winner                      3
//! nodes       [ 8             3             -             - ]
//!             [ 9 8 - 12 ]  [ 5 - 3 7 ]   ← the leaves, one for each seat
//! ```
//!
//! The invariant: **each node is the least of the four below it.** To change a leaf is to replay its
//! way to the top. That takes the same steps whatever the leaves, so no branch is ever mispredicted.
//!
//! A node is a copy of the leaf that has won its way there. The nodes are stored level by level, in groups
//! of four. The children of node `i` are group `i + 1`.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use super::{Entry, least};
use crate::Priority;

/// An event's place in the order, and its seat. It is one number, so the older of two ties wins:
///
/// ```text
/// │ key: 64 bits │ priority: 32 bits │ number of the add: 24 bits │ seat: 8 bits │
/// ```
// The less significant word is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf([u64; 2]);

impl Leaf {
    /// The leaf of a seat that holds nothing. It loses to every other.
    pub const VACANT: Self = Self([u64::MAX; 2]);
    /// A seat is below this.
    pub const SEATS: usize = 1 << u8::BITS;
    /// The number of an add is below this. The one that is left over tells a vacant leaf.
    pub const NUMBERS: usize = (1 << 24) - 1;

    /// The leaf of an event, whose add had this number.
    #[inline(always)]
    pub fn new(key: u64, priority: Priority, number: u32, seat: u32) -> Self {
        debug_assert!((number as usize) < Self::NUMBERS && (seat as usize) < Self::SEATS);
        Self([u64::from(priority) << 32 | u64::from(number << u8::BITS | seat), key])
    }

    /// Whether it is [`VACANT`](Self::VACANT).
    #[inline(always)]
    pub fn is_vacant(self) -> bool {
        self.0[0] == u64::MAX
    }

    /// Its seat. That of a vacant leaf is the last that there can be.
    #[inline(always)]
    pub fn seat(self) -> usize {
        (self.0[0] as u8).into()
    }

    /// The number of its add.
    #[inline(always)]
    pub fn number(self) -> u32 {
        self.0[0] as u32 >> u8::BITS
    }

    /// The entry with its key and priority.
    #[inline(always)]
    pub fn entry<P>(self, payload: P) -> Entry<P> {
        Entry { key: self.0[1], priority: (self.0[0] >> 32) as Priority, payload }
    }

    #[inline(always)]
    fn against(self, other: Self) -> Self {
        Self(least(self.0, other.0))
    }
}

/// Seats that each have a leaf, and the least of those.
#[derive(Clone, Debug)]
pub struct Tournament {
    groups: Vec<[Leaf; 4]>,
    /// The number of groups above the leaves.
    inner: usize,
    winner: Leaf,
}

impl Default for Tournament {
    fn default() -> Self {
        Self::new()
    }
}

impl Tournament {
    /// It has no seats.
    pub const fn new() -> Self {
        Self { groups: Vec::new(), inner: 0, winner: Leaf::VACANT }
    }

    /// The least leaf.
    #[inline(always)]
    pub fn winner(&self) -> Leaf {
        self.winner
    }

    /// One for each seat.
    #[inline]
    pub fn leaves(&self) -> &[Leaf] {
        self.groups[self.inner..].as_flattened()
    }

    /// Fills a vacant seat. The newcomer only has to beat the winner of each group above it.
    #[inline(always)]
    pub fn enter(&mut self, seat: usize, leaf: Leaf) {
        let (nodes, mut index) = (self.groups.as_flattened_mut(), 4 * self.inner + seat);
        nodes[index] = leaf;
        while index >= 4 {
            index = index / 4 - 1;
            nodes[index] = nodes[index].against(leaf);
        }
        self.winner = self.winner.against(leaf);
    }

    /// Makes a seat vacant. It is not inlined, so that a caller's removal stays small enough to be.
    #[inline(never)]
    pub fn vacate(&mut self, seat: usize) {
        let (groups, mut index, mut winner) =
            (&mut self.groups[..], 4 * self.inner + seat, Leaf::VACANT);
        loop {
            let (group, own) = (&mut groups[index / 4], index % 4);
            group[own] = winner;
            // These are the other three of the group, whose matches need not wait for the round below.
            winner = winner.against(group[own ^ 3].against(group[own ^ 1].against(group[own ^ 2])));
            let Some(parent) = (index / 4).checked_sub(1) else { break };
            index = parent;
        }
        self.winner = winner;
    }

    /// Changes the leaves, and plays all matches again.
    pub fn rewrite(&mut self, change: impl FnOnce(&mut [Leaf])) {
        change(self.groups[self.inner..].as_flattened_mut());
        for number in (0..self.groups.len()).rev() {
            let [a, b, c, d] = self.groups[number];
            let winner = a.against(b).against(c.against(d));
            match number.checked_sub(1) {
                Some(parent) => self.groups.as_flattened_mut()[parent] = winner,
                None => self.winner = winner,
            }
        }
    }

    /// Adds vacant seats until there are `seats`, which is a power of two and at least four.
    #[inline]
    pub fn grow_to(&mut self, seats: usize) {
        let (old, inner) = (self.inner..self.groups.len(), inner_groups(seats));
        self.groups.reserve_exact(inner + seats / 4 - old.end);
        self.groups.resize(inner + seats / 4, [Leaf::VACANT; 4]);
        if inner != self.inner {
            self.inner = inner;
            if !old.is_empty() {
                self.groups.copy_within(old.clone(), inner);
                self.groups[..old.end].fill([Leaf::VACANT; 4]);
                self.rewrite(|_| ());
            }
        }
    }

    /// Leaves it without seats.
    #[inline]
    pub fn clear(&mut self) {
        self.groups.clear();
        (self.inner, self.winner) = (0, Leaf::VACANT);
    }

    /// Makes room to grow to so many seats.
    ///
    /// # Errors
    ///
    /// If the allocator refuses the memory.
    pub fn try_reserve(&mut self, seats: usize) -> Result<(), TryReserveError> {
        self.groups
            .try_reserve_exact((inner_groups(seats) + seats / 4).saturating_sub(self.groups.len()))
    }

    /// The memory that it has allocated.
    pub fn allocated_bytes(&self) -> usize {
        self.groups.capacity() * size_of::<[Leaf; 4]>()
    }

    /// Panics if a node is not the least of those below it.
    pub fn check_invariants(&self) {
        let mut replayed = self.clone();
        replayed.groups[..self.inner].fill([Leaf::VACANT; 4]);
        replayed.winner = Leaf::VACANT;
        replayed.rewrite(|_| ());
        assert!(
            (replayed.winner, &replayed.groups) == (self.winner, &self.groups),
            "a wrong winner"
        );
    }
}

/// The groups in the full levels above so many seats: 0, 1, 1 + 4, 1 + 4 + 16, and so on.
#[inline]
fn inner_groups(seats: usize) -> usize {
    let leaves = 1 << seats.ilog2().next_multiple_of(2);
    leaves / 4 / 3
}
