//! One level of the tree. It is allocated whole, so growing never copies it.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::iter::{Flatten, Zip};
use core::{mem, slice};

use soonest_core::TryReserveError;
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

type Places<'a, T> = Zip<Flatten<slice::Iter<'a, Siblings>>, slice::Iter<'a, Option<T>>>;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Siblings([Rank; ARITY]);

impl<'a> IntoIterator for &'a Siblings {
    type Item = &'a Rank;
    type IntoIter = slice::Iter<'a, Rank>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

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

    /// The sets of siblings that the level at `depth` has yet to make.
    fn missing(&self, depth: usize) -> usize {
        ARITY.pow(depth as u32).div_ceil(ARITY) - self.ranks.len()
    }

    /// Makes room for the whole of the level at `depth`.
    pub(crate) fn reserve(&mut self, depth: usize) {
        self.ranks.reserve_exact(self.missing(depth));
        self.payloads.reserve_exact(self.missing(depth));
    }

    pub(crate) fn try_reserve(&mut self, depth: usize) -> Result<(), TryReserveError> {
        self.ranks.try_reserve_exact(self.missing(depth))?;
        Ok(self.payloads.try_reserve_exact(self.missing(depth))?)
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
}

impl<'a, T> IntoIterator for &'a Level<T> {
    type Item = (&'a Rank, &'a Option<T>);
    type IntoIter = Places<'a, T>;

    /// The rank and the payload of every place that has been made, vacant or not.
    #[inline]
    fn into_iter(self) -> Places<'a, T> {
        self.ranks.iter().flatten().zip(self.payloads.as_flattened())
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
