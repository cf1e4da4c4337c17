//! An implicit 4-ary heap of distinct ranks, with a payload for each.
//!
//! ```text
//! depth 0   [ 3 ]
//! depth 1   [ 8  5  9  7 ]
//! depth 2   [ 12 20 11 9 ] [ 6  _  14 10 ] [ 15 . . . ]
//!                               gap
//! ```
//!
//! A removal pulls the least child up at every level, which leaves a gap at a leaf. The gap stays
//! open: in a simulation an add usually comes next, and starts from there. Only a second removal in
//! a row closes it with the last node, as other heaps do every time.
//!
//! The invariant: **every node sorts after its parent, and of the first `len + 1` places in
//! breadth-first order, all are filled but the gap, which is a leaf.**

use alloc::vec::Vec;
use core::iter::Flatten;
use core::slice;

use soonest_core::TryReserveError;
use soonest_core::backend::Rank;

use crate::level::{ARITY, Level, Node, VACANT};

/// A place in the tree. Its children are the `ARITY` places from `ARITY * index` on, a level down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    depth: usize,
    index: usize,
}

impl Place {
    const ROOT: Self = Self { depth: 0, index: 0 };

    /// The place that has `n` others before it in breadth-first order.
    #[inline]
    fn nth(n: usize) -> Self {
        // The levels above `depth` have (4^depth - 1) / 3 places: 0b0101...01.
        let depth = (3 * n + 1).ilog2() as usize / 2;
        Self { depth, index: n - ((usize::MAX / 3) & !(usize::MAX << (2 * depth))) }
    }
}

#[derive(Clone)]
pub(crate) struct Heap<T> {
    levels: Vec<Level<T>>,
    len: usize,
    gap: Place,
}

impl<T> Heap<T> {
    pub(crate) const fn new() -> Self {
        Self { levels: Vec::new(), len: 0, gap: Place::ROOT }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn get(&self, place: Place) -> Option<(Rank, &T)> {
        self.levels.get(place.depth)?.get(place.index)
    }

    #[inline]
    fn node(&mut self, place: Place) -> Node<'_, T> {
        self.levels[place.depth].node(place.index)
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<(Rank, &T)> {
        self.get(Place::ROOT)
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<(Rank, &mut T)> {
        let root = self.levels.first_mut().filter(|level| level.has(0))?.node(0);
        Some((*root.rank, root.payload.as_mut()?))
    }

    pub(crate) fn iter(&self) -> Nodes<'_, T> {
        Nodes(self.levels.iter().flatten())
    }

    #[inline]
    pub(crate) fn push(&mut self, rank: Rank, payload: T) {
        if !self.levels.get(self.gap.depth).is_some_and(|level| level.has(self.gap.index)) {
            self.grow();
        }
        self.rise(self.gap, 0, rank, payload);
        self.len += 1;
        self.gap = Place::nth(self.len);
    }

    /// Makes the node for a gap that is past the end of its level.
    #[inline(never)]
    fn grow(&mut self) {
        let depth = self.gap.depth;
        let level = self.level(depth);
        level.reserve(depth);
        level.push_siblings();
    }

    /// The level at `depth`, which is made if it is the next.
    fn level(&mut self, depth: usize) -> &mut Level<T> {
        if depth == self.levels.len() {
            self.levels.push(Level::new());
        }
        &mut self.levels[depth]
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(Rank, T)> {
        self.close_gap();
        self.len = self.len.checked_sub(1)?;
        let first = self.node(Place::ROOT).take();
        self.gap = self.sink(Place::ROOT);
        first
    }

    /// Moves the gap behind the last node, and drops siblings that are then all vacant.
    #[inline]
    fn close_gap(&mut self) {
        let last = Place::nth(self.len);
        let Some(level) = self.levels.get_mut(last.depth) else { return };
        let node = if self.gap == last { None } else { level.node(last.index).take() };
        level.truncate(last.index);
        if let Some((rank, payload)) = node {
            self.rise(self.gap, 0, rank, payload);
            self.gap = last;
        }
    }

    /// Takes a vacancy down to a leaf, pulling up the least child at each level.
    #[inline]
    fn sink(&mut self, mut place: Place) -> Place {
        let (above, mut below) = self.levels.split_at_mut(place.depth + 1);
        let mut vacancy = above[place.depth].node(place.index);
        while let [children, rest @ ..] = below {
            if let Some(grandchildren) = rest.first() {
                grandchildren.prefetch(place.index);
            }
            let Some((child, index)) = children.least_child(place.index) else { break };
            vacancy.pull(child);
            place = Place { depth: place.depth + 1, index };
            below = rest;
        }
        *vacancy.rank = VACANT;
        place
    }

    /// Takes a vacancy up, no higher than the depth `top`, to where `rank` belongs, and fills it.
    #[inline(always)]
    fn rise(&mut self, Place { depth, mut index }: Place, top: usize, rank: Rank, payload: T) {
        let (above, rest) = self.levels.split_at_mut(depth);
        let mut vacancy = rest[0].node(index);
        for level in above[top..].iter_mut().rev() {
            index /= ARITY;
            let parent = level.node(index);
            if *parent.rank < rank {
                break;
            }
            vacancy.pull(parent);
        }
        vacancy.put(rank, payload);
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Rank, &T) -> bool) {
        /// Restores the order, also if the user's code panics.
        struct Reorder<'a, T>(&'a mut Heap<T>);

        impl<T> Drop for Reorder<'_, T> {
            fn drop(&mut self) {
                let heap = &mut *self.0;
                for place in (0..heap.len.div_ceil(ARITY)).rev().map(Place::nth) {
                    if let Some((rank, payload)) = heap.node(place).take() {
                        let leaf = heap.sink(place);
                        heap.rise(leaf, place.depth, rank, payload);
                    }
                }
            }
        }

        self.close_gap();
        let guard = Reorder(self);
        let heap = &mut *guard.0;
        for place in (0..heap.len).rev().map(Place::nth) {
            if heap.get(place).is_some_and(|(rank, payload)| !keep(rank, payload)) {
                let rejected = heap.node(place).take();
                heap.len -= 1;
                heap.gap = Place::nth(heap.len);
                if let Some((rank, payload)) = heap.node(heap.gap).take() {
                    heap.node(place).put(rank, payload);
                }
                heap.levels[heap.gap.depth].truncate(heap.gap.index);
                drop(rejected);
            }
        }
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        let (mut depth, mut places) = (0, 0);
        while places < self.len + additional {
            self.level(depth).try_reserve(depth)?;
            (depth, places) = (depth + 1, ARITY * places + 1);
        }
        Ok(())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.close_gap();
        self.levels.retain(|level| level.has(0));
        self.levels.iter_mut().for_each(Level::shrink_to_fit);
        self.levels.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.levels.capacity() * size_of::<Level<T>>()
            + self.levels.iter().map(Level::allocated_bytes).sum::<usize>()
    }

    pub(crate) fn check_invariants(&self) {
        let mut filled = 0;
        for (&rank, payload) in self.levels.iter().flatten() {
            assert_eq!(rank != VACANT, payload.is_some(), "a rank and its payload have parted");
            filled += usize::from(payload.is_some());
        }
        assert_eq!(filled, self.len, "the count of nodes is wrong");
        for place in (0..=self.len).map(Place::nth) {
            assert_eq!(self.get(place).is_none(), place == self.gap, "{place:?} and the gap");
            if let (Some((rank, _)), Some(depth)) = (self.get(place), place.depth.checked_sub(1)) {
                let parent = self.get(Place { depth, index: place.index / ARITY });
                assert!(parent.is_some_and(|(above, _)| above < rank), "{place:?} is out of order");
            }
        }
    }
}

/// The rank and the payload of each node, level by level.
pub(crate) struct Nodes<'a, T>(Flatten<slice::Iter<'a, Level<T>>>);

impl<'a, T> Iterator for Nodes<'a, T> {
    type Item = (Rank, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.find_map(|(&rank, payload)| Some((rank, payload.as_ref()?)))
    }
}
