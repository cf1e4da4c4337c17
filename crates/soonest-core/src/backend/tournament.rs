//! A tournament over a few hundred seats, which knows the least of their ranks.
//!
//! ```text
//! winner                      3
//! nodes       [ 8             3             -             - ]
//!             [ 9 8 - 12 ]  [ 5 - 3 7 ]   ← the leaves, one for each seat
//! ```
//!
//! The invariant: **each node is the least of the four below it.** To change a leaf is to replay its
//! way to the top. That takes the same steps whatever the ranks, so no branch is ever mispredicted.
//!
//! The nodes are stored level by level, in groups of four. The children of node `i` are group `i + 1`.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use super::least;

/// A rank as two words, the less significant first.
pub type Node = [u64; 2];

/// The leaf of a seat that holds nothing. It loses to every other.
pub const VACANT: Node = [u64::MAX; 2];

/// Seats that each have a rank or are vacant, and the least of those.
#[derive(Clone, Debug)]
pub struct Tournament {
    groups: Vec<[Node; 4]>,
    /// The number of groups above the leaves.
    inner: usize,
    winner: Node,
}

impl Default for Tournament {
    fn default() -> Self {
        Self::new()
    }
}

impl Tournament {
    /// It has no seats.
    pub const fn new() -> Self {
        Self { groups: Vec::new(), inner: 0, winner: VACANT }
    }

    /// The least leaf.
    #[inline(always)]
    pub fn winner(&self) -> Node {
        self.winner
    }

    /// One for each seat.
    #[inline]
    pub fn leaves(&self) -> &[Node] {
        self.groups[self.inner..].as_flattened()
    }

    /// Fills a vacant seat. The newcomer only has to beat the winner of each group above it.
    #[inline(always)]
    pub fn enter(&mut self, seat: usize, leaf: Node) {
        let (nodes, mut index) = (self.groups.as_flattened_mut(), 4 * self.inner + seat);
        nodes[index] = leaf;
        while index >= 4 {
            index = index / 4 - 1;
            nodes[index] = least(nodes[index], leaf);
        }
        self.winner = least(self.winner, leaf);
    }

    /// Makes a seat vacant. It is not inlined, so that a caller's removal stays small enough to be.
    #[inline(never)]
    pub fn vacate(&mut self, seat: usize) {
        let (groups, mut index, mut winner) = (&mut self.groups[..], 4 * self.inner + seat, VACANT);
        loop {
            let (group, own) = (&mut groups[index / 4], index % 4);
            group[own] = winner;
            winner = least(winner, least(group[own ^ 3], least(group[own ^ 1], group[own ^ 2])));
            let Some(parent) = (index / 4).checked_sub(1) else { break };
            index = parent;
        }
        self.winner = winner;
    }

    /// Changes the leaves, and plays all matches again.
    pub fn rewrite(&mut self, change: impl FnOnce(&mut [Node])) {
        change(self.groups[self.inner..].as_flattened_mut());
        for number in (0..self.groups.len()).rev() {
            let [a, b, c, d] = self.groups[number];
            let winner = least(least(a, b), least(c, d));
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
        self.groups.resize(inner + seats / 4, [VACANT; 4]);
        if inner != self.inner {
            self.inner = inner;
            if !old.is_empty() {
                self.groups.copy_within(old.clone(), inner);
                self.groups[..old.end].fill([VACANT; 4]);
                self.rewrite(|_| ());
            }
        }
    }

    /// Leaves it without seats.
    #[inline]
    pub fn clear(&mut self) {
        self.groups.clear();
        (self.inner, self.winner) = (0, VACANT);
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
        self.groups.capacity() * size_of::<[Node; 4]>()
    }

    /// Panics if a node is not the least of those below it.
    pub fn check_invariants(&self) {
        let mut replayed = self.clone();
        replayed.groups[..self.inner].fill([VACANT; 4]);
        replayed.winner = VACANT;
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
