//! One level of the tree. It is allocated whole, so growing never copies it.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::mem;

use soonest_core::backend::{Rank, prefetch};

/// The children of a node. Four ranks fill a cache line.
pub(crate) const ARITY: usize = 4;

/// The rank of a place that holds nothing. It sorts after every real one.
pub(crate) const VACANT: Rank = Rank::MAX;

/// A level of up to this many sets of siblings stays in the cache, and prefetching it costs time.
const CACHED_SIBLINGS: usize = 256;

/// A place in the tree, borrowed.
pub(crate) struct Node<'a, T> {
    pub(crate) rank: &'a mut Rank,
    pub(crate) payload: &'a mut Option<T>,
}

impl<T> Node<'_, T> {
    #[inline]
    pub(crate) fn take(&mut self) -> Option<(Rank, T)> {
        Some((mem::replace(self.rank, VACANT), self.payload.take()?))
    }

    /// Fills this node, which is vacant.
    #[inline]
    pub(crate) fn put(&mut self, rank: Rank, payload: T) {
        *self.rank = rank;
        *self.payload = Some(payload);
    }

    /// Fills this node, which is vacant, from `other`, and goes on to that one. Its rank is stale.
    #[inline]
    pub(crate) fn pull(&mut self, other: Self) {
        *self.rank = *other.rank;
        *self.payload = other.payload.take();
        *self = other;
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Siblings([Rank; ARITY]);

impl Siblings {
    /// Which is the least. Each is as likely as the others, so this must not branch.
    #[inline]
    fn least(&self) -> usize {
        let [a, b, c, d] = self.0;
        let (left, right) = (select_unpredictable(b < a, b, a), select_unpredictable(d < c, d, c));
        select_unpredictable(right < left, 2 + usize::from(d < c), usize::from(b < a))
    }
}

/// Ranks lie apart from payloads, so that the way down reads one cache line a level.
pub(crate) struct Level<T> {
    ranks: Vec<Siblings>,
    payloads: Vec<[Option<T>; ARITY]>,
}

impl<T> Level<T> {
    pub(crate) const fn new() -> Self {
        Self { ranks: Vec::new(), payloads: Vec::new() }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<(Rank, &T)> {
        let payload = self.payloads.get(index / ARITY)?[index % ARITY].as_ref()?;
        Some((self.ranks[index / ARITY].0[index % ARITY], payload))
    }

    #[inline]
    pub(crate) fn has(&self, index: usize) -> bool {
        index / ARITY < self.ranks.len()
    }

    #[inline]
    pub(crate) fn node(&mut self, index: usize) -> Node<'_, T> {
        Node {
            rank: &mut self.ranks[index / ARITY].0[index % ARITY],
            payload: &mut self.payloads[index / ARITY][index % ARITY],
        }
    }

    /// The least child of the node at `parent` in the level above, and its index.
    #[inline]
    pub(crate) fn least_child(&mut self, parent: usize) -> Option<(Node<'_, T>, usize)> {
        let siblings = self.ranks.get_mut(parent)?;
        let least = siblings.least();
        let node =
            Node { rank: &mut siblings.0[least], payload: &mut self.payloads[parent][least] };
        Some((node, ARITY * parent + least))
    }

    /// Fetches the grandchildren of the node at `grandparent`, two levels above.
    #[inline]
    pub(crate) fn prefetch(&self, grandparent: usize) {
        if self.ranks.len() > CACHED_SIBLINGS {
            let first = ARITY * grandparent;
            let ranks = self.ranks.as_ptr().wrapping_add(first);
            (0..ARITY).for_each(|parent| prefetch(ranks.wrapping_add(parent)));
            let payloads = self.payloads.as_ptr().wrapping_add(first);
            prefetch(payloads);
            prefetch(payloads.wrapping_add(ARITY - 1));
        }
    }

    /// Makes room for the whole of the level at `depth`.
    pub(crate) fn reserve(&mut self, depth: usize) {
        let missing = ARITY.pow(depth as u32).div_ceil(ARITY) - self.ranks.len();
        self.ranks.reserve_exact(missing);
        self.payloads.reserve_exact(missing);
    }

    /// Appends a set of vacant siblings.
    pub(crate) fn push_siblings(&mut self) {
        self.ranks.push(Siblings([VACANT; ARITY]));
        self.payloads.push([const { None }; ARITY]);
    }

    /// Keeps the sets of siblings that the first `len` nodes belong to.
    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.ranks.truncate(len.div_ceil(ARITY));
        self.payloads.truncate(len.div_ceil(ARITY));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.ranks.shrink_to_fit();
        self.payloads.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.ranks.capacity() * size_of::<Siblings>()
            + self.payloads.capacity() * size_of::<[Option<T>; ARITY]>()
    }

    /// The rank of every node that has been made, and whether it has a payload.
    pub(crate) fn ranks(&self) -> impl Iterator<Item = (Rank, bool)> {
        let ranks = self.ranks.iter().flat_map(|siblings| siblings.0);
        ranks.zip(self.payloads.as_flattened().iter().map(Option::is_some))
    }
}

/// Keeps the capacity, or the clone would be copied when it grows.
impl<T: Clone> Clone for Level<T> {
    fn clone(&self) -> Self {
        let mut ranks = Vec::with_capacity(self.ranks.capacity());
        let mut payloads = Vec::with_capacity(self.payloads.capacity());
        ranks.extend_from_slice(&self.ranks);
        payloads.extend_from_slice(&self.payloads);
        Self { ranks, payloads }
    }
}
