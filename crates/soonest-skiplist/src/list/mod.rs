//! The skiplist under both queues.
//!
//! ```text
//! level 2   head ------------------> 20 ------------------> end
//! level 1   head ------> 10 -------> 20 -------> 40 ------> end
//! level 0   head -> 5 -> 10 -> 10 -> 20 -> 30 -> 40 -> 45 -> end
//! ```
//!
//! Level 0 has every node, and each level above about half of the one below. The invariant:
//!
//! - At level 0 the deleted nodes, if any, come first. The rest are sorted by rank, and those of
//!   equal rank by when they were linked.
//! - Every link that can be reached leads forward in that order.
//!
//! So level 0 alone decides what comes out, and the others only shorten the search.
//!
//! `node` has the layout of a node, and `exclusive` and `lock_free` the two ways to change a list.
//! `collector` frees what the second has unlinked. All of the crate's `unsafe` is in this module.

mod collector;
mod exclusive;
mod lock_free;
mod node;

use std::iter;
use std::marker::PhantomData;

#[cfg(loom)]
use loom::sync::atomic;
use soonest_core::threshold;
#[cfg(not(loom))]
use std::sync::atomic;

pub(crate) use exclusive::{Entries, ExclusiveList};
pub(crate) use lock_free::LockFreeList;
use node::{Marks, Node};

/// Enough levels for 2^32 events. Few when checking, so that small tests fill them all.
const MAX_HEIGHT: usize = if cfg!(loom) { 3 } else { threshold!(32, [3, 8, 5]) };

/// The height of a list's `n`th node: 1 for half of them, 2 for a quarter, and so on.
///
/// This is a hash, so that no regular pattern of adds falls in step with it.
#[inline]
fn height_of(n: usize) -> u8 {
    let spread = (n as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let product = u128::from(spread) * u128::from(spread ^ 0x6a09_e667_f3bc_c909);
    let hash = (product >> 64) as u64 ^ product as u64;
    (hash | 1 << (MAX_HEIGHT - 1)).trailing_zeros() as u8 + 1
}

/// Owns the nodes at level 0, and the payloads of those that are not deleted.
struct List<T> {
    /// A tower of full height, with no event. Its lifetime is that of the list.
    head: Node<'static>,
    payloads: PhantomData<T>,
}

impl<T> List<T> {
    fn new() -> Self {
        Self { head: Node::allocate::<()>(MAX_HEIGHT as u8), payloads: PhantomData }
    }

    /// The nodes that are not deleted. No other thread may be changing the list.
    fn live(&self) -> impl Iterator<Item = Node<'_>> {
        iter::successors(Some(self.head.tower()[0].load()), |next| {
            Some(next.node()?.tower()[0].load())
        })
        .filter(|next| !next.has(Marks::TARGET_DELETED))
        .filter_map(|next| next.node())
    }

    /// Panics unless the invariant holds with `len` events. No other thread may be changing it.
    fn check_invariants(&self, len: usize) {
        let level = |level: usize| {
            iter::successors(Some(self.head), move |n| n.tower()[level].load().node())
        };
        assert_eq!(self.live().count(), len, "the count is that of the live nodes");
        assert!(self.live().is_sorted_by_key(Node::rank), "the live nodes are sorted");
        assert!(self.live().all(|node| !node.shows_deleted()), "the deleted nodes come first");
        for upper in 1..MAX_HEIGHT {
            let mut all = level(0);
            let forward = level(upper).all(|node| all.any(|other| other == node));
            assert!(forward, "level {upper} keeps to the order of level 0");
        }
    }

    /// Frees the nodes and drops their payloads, leaving only level 0 fit for use.
    fn free_nodes(&mut self) {
        let first = &self.head.tower()[0];
        loop {
            let next = first.load();
            let Some(node) = next.node() else { return };
            first.store(node.tower()[0].load());
            // SAFETY: the node is ours, was allocated for `T`, and has just left level 0. It has its
            // payload unless it was deleted. That is dropped last, as it may panic.
            unsafe {
                let entry = (!next.has(Marks::TARGET_DELETED)).then(|| node.take::<T>());
                node.free::<T>();
                drop(entry);
            }
        }
    }
}

impl<T> Drop for List<T> {
    fn drop(&mut self) {
        /// Finishes the job even if a payload's `Drop` panics.
        struct Finish<'a, T>(&'a mut List<T>);

        impl<T> Drop for Finish<'_, T> {
            fn drop(&mut self) {
                self.0.free_nodes();
                // SAFETY: the head was allocated for `()`, and the list ends here.
                unsafe { self.0.head.free::<()>() }
            }
        }

        Finish(self).0.free_nodes();
    }
}
