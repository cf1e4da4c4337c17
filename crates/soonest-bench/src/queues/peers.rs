//! Other people's queues, each used in the fastest way that we know.

use std::cmp::{Ordering, Reverse};
use std::collections::{BinaryHeap, VecDeque};
use std::hash::{Hash, Hasher};

use dary_heap::QuaternaryHeap;
use pairing_heap::PairingHeap;
use priority_queue::PriorityQueue;
use radix_heap::RadixHeapMap;
use rustc_hash::FxBuildHasher;
use slab::Slab;
use soonest::Priority;

use super::{BenchQueue, BulkQueue, Id, Payload};

/// Gives each add a sequence number, which makes a peer's order exact. No workload uses up 32 bits.
#[derive(Clone, Default)]
pub(crate) struct Sequence(u32);

impl Sequence {
    /// Time, priority and sequence number in one integer.
    #[inline]
    pub(crate) fn pack(&mut self, key: u64, priority: Priority) -> u128 {
        self.0 += 1;
        u128::from(key) << 64 | u128::from(priority) << 32 | u128::from(self.0)
    }
}

/// An element of a max-heap, aligned as `A` is. Large heaps are faster without the padding that a
/// `u128` asks for, and small ones with it.
#[derive(Clone, Copy)]
pub(crate) struct Ranked<P: Copy, A>(Packed<P>, [A; 0]);

#[derive(Clone, Copy)]
#[repr(C, packed(8))]
struct Packed<P> {
    rank: u128,
    payload: P,
}

impl<P: Payload, A> Ranked<P, A> {
    #[inline]
    fn event(&self) -> (u64, Id) {
        // The braces copy the payload, since a packed field cannot be borrowed.
        (self.key(), { self.0.payload }.id())
    }
}

impl<P: Copy, A> Ranked<P, A> {
    #[inline]
    fn new(rank: u128, payload: P) -> Self {
        Self(Packed { rank, payload }, [])
    }

    #[inline]
    fn rank(&self) -> u128 {
        self.0.rank
    }

    #[inline]
    fn key(&self) -> u64 {
        (self.rank() >> 64) as u64
    }
}

impl<P: Copy, A> Ord for Ranked<P, A> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.rank().cmp(&self.rank())
    }
}

/// The heaps call `<=` and `>=`, which are cheaper by themselves than by way of an `Ordering`.
impl<P: Copy, A> PartialOrd for Ranked<P, A> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        self.rank() >= other.rank()
    }

    #[inline]
    fn ge(&self, other: &Self) -> bool {
        self.rank() <= other.rank()
    }
}

impl<P: Copy, A> PartialEq for Ranked<P, A> {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl<P: Copy, A> Eq for Ranked<P, A> {}

macro_rules! heap_peer {
    ($Peer:ident, $Heap:ident $(, $capacity:ident)?) => {
        pub(crate) struct $Peer<P: Copy, A = ()>($Heap<Ranked<P, A>>, Sequence);

        impl<P: Copy, A> Default for $Peer<P, A> {
            fn default() -> Self {
                Self($Heap::new(), Sequence::default())
            }
        }

        impl<P: Payload, A: 'static> BenchQueue for $Peer<P, A> {
            type Payload = P;

            #[inline(always)]
            fn push(&mut self, key: u64, priority: Priority, payload: P) {
                self.0.push(Ranked::new(self.1.pack(key, priority), payload));
            }

            #[inline(always)]
            fn pop(&mut self) -> Option<(u64, P)> {
                self.0.pop().map(|first| (first.key(), first.0.payload))
            }

            #[inline]
            fn first_key(&self) -> Option<u64> {
                self.0.peek().map(Ranked::key)
            }

            $(#[inline]
            fn reset(&mut self) {
                self.0.clear();
            }

            fn allocated(&self) -> Option<usize> {
                Some(self.0.$capacity() * size_of::<Ranked<P, A>>())
            })?
        }
    };
}

heap_peer!(BinaryPeer, BinaryHeap, capacity);
heap_peer!(DaryPeer, QuaternaryHeap, capacity);
heap_peer!(PairingPeer, PairingHeap);

impl<P: Payload> BinaryPeer<P> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<(u64, Id)> {
        self.0.peek().map(Ranked::event)
    }
}

impl<P: Payload> Clone for BinaryPeer<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }
}

impl<P: Payload> BulkQueue for BinaryPeer<P> {
    fn events(&self) -> impl Iterator<Item = (u64, Id)> {
        self.0.iter().map(Ranked::event)
    }

    /// It has no way of its own. One pass that keeps the earliest so far needs no copy of the heap.
    fn first_events(&self, count: usize) -> impl Iterator<Item = (u64, Id)> {
        let mut rest = self.0.iter();
        let mut earliest: BinaryHeap<_> = rest.by_ref().take(count).map(Reverse).collect();
        for ranked in rest {
            if let Some(mut latest) = earliest.peek_mut().filter(|latest| ranked >= latest.0) {
                *latest = Reverse(ranked);
            }
        }
        earliest.into_sorted_vec().into_iter().map(|Reverse(ranked)| ranked.event())
    }

    fn keep(&mut self, mut is_wanted: impl FnMut(Id) -> bool) {
        self.0.retain(|ranked| is_wanted(ranked.event().1));
    }

    fn add_all(&mut self, events: &[(u64, Id)]) {
        let ranked = |&(key, id)| Ranked::new(self.1.pack(key, Priority::MAX), P::new(id));
        self.0.extend(events.iter().map(ranked));
    }

    /// The other heap's sequence numbers go on from ours, which takes no sorting.
    fn add_queue(&mut self, other: &mut Self) {
        let renumbered =
            |Ranked(Packed { rank, payload }, _)| Ranked::new(rank + u128::from(self.1.0), payload);
        self.0.extend(other.0.drain().map(renumbered));
        self.1.0 += other.1.0;
    }
}

/// Its own drop recurses, and overflows the stack on a long heap.
impl<P: Copy, A> Drop for PairingPeer<P, A> {
    fn drop(&mut self) {
        while self.0.pop().is_some() {}
    }
}

/// A `BinaryHeap` as most programs have it, which compares only the times.
#[derive(Default)]
pub(crate) struct PlainPeer(BinaryHeap<ByTime>);

struct ByTime(u64, Id);

impl Ord for ByTime {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

impl PartialOrd for ByTime {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ByTime {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for ByTime {}

impl BenchQueue for PlainPeer {
    type Payload = Id;

    #[inline(always)]
    fn push(&mut self, key: u64, _: Priority, id: Id) {
        self.0.push(ByTime(key, id));
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, Id)> {
        self.0.pop().map(|ByTime(key, id)| (key, id))
    }

    #[inline]
    fn reset(&mut self) {
        self.0.clear();
    }
}

/// A payload that is told from others by a sequence number.
struct Numbered<P>(u32, P);

impl<P> Hash for Numbered<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<P> PartialEq for Numbered<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P> Eq for Numbered<P> {}

pub(crate) struct PriorityQueuePeer<P>(
    PriorityQueue<Numbered<P>, Reverse<u128>, FxBuildHasher>,
    Sequence,
);

impl<P> Default for PriorityQueuePeer<P> {
    fn default() -> Self {
        Self(PriorityQueue::with_default_hasher(), Sequence::default())
    }
}

impl<P: Payload> BenchQueue for PriorityQueuePeer<P> {
    type Payload = P;

    #[inline(always)]
    fn push(&mut self, key: u64, priority: Priority, payload: P) {
        let rank = self.1.pack(key, priority);
        self.0.push(Numbered(rank as u32, payload), Reverse(rank));
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, P)> {
        self.0.pop().map(|(Numbered(_, payload), Reverse(rank))| ((rank >> 64) as u64, payload))
    }

    fn reset(&mut self) {
        self.0.clear();
    }
}

pub(crate) struct RadixPeer<P>(RadixHeapMap<Reverse<u64>, P>);

impl<P> Default for RadixPeer<P> {
    fn default() -> Self {
        Self(RadixHeapMap::new())
    }
}

impl<P: Payload> BenchQueue for RadixPeer<P> {
    type Payload = P;

    #[inline(always)]
    fn push(&mut self, key: u64, _: Priority, payload: P) {
        self.0.push(Reverse(key), payload);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, P)> {
        self.0.pop().map(|(Reverse(key), payload)| (key, payload))
    }

    fn reset(&mut self) {
        self.0.clear();
    }
}

#[cfg(any(target_feature = "avx2", target_feature = "neon"))]
#[derive(Default)]
pub(crate) struct QuickPeer(quickheap::KvSimdQuickHeap<u64>);

#[cfg(any(target_feature = "avx2", target_feature = "neon"))]
impl BenchQueue for QuickPeer {
    type Payload = Id;

    #[inline(always)]
    fn push(&mut self, key: u64, _: Priority, id: Id) {
        self.0.push(key, id.into());
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, Id)> {
        self.0.pop().map(|(key, id)| (key, id as Id))
    }

    fn allocated(&self) -> Option<usize> {
        Some(self.0.capacity() * size_of::<u64>())
    }
}

/// A queue of indices, with the payloads in a slab.
pub(crate) struct Slabbed<Q, P>(Q, Slab<P>);

impl<Q: Default, P> Default for Slabbed<Q, P> {
    fn default() -> Self {
        Self(Q::default(), Slab::new())
    }
}

impl<Q: BenchQueue<Payload = Id>, P: Payload> BenchQueue for Slabbed<Q, P> {
    type Payload = P;

    #[inline(always)]
    fn push(&mut self, key: u64, priority: Priority, payload: P) {
        self.0.push(key, priority, self.1.insert(payload) as Id);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, P)> {
        self.0.pop().map(|(key, index)| (key, self.1.remove(index as usize)))
    }
}

/// Orders nothing.
pub(crate) struct Fifo<P>(VecDeque<(u64, P)>);

impl<P> Default for Fifo<P> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<P: Payload> BenchQueue for Fifo<P> {
    type Payload = P;

    #[inline(always)]
    fn push(&mut self, key: u64, _: Priority, payload: P) {
        self.0.push_back((key, payload));
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, P)> {
        self.0.pop_front()
    }
}
