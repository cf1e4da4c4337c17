//! The list that threads share, after Lindén and Jonsson's priority queue.
//!
//! ```text
//!                 deleted               live
//! head ==> 5 ==> 10 ==> 10 --> 20 --> 30 --> end        ==>  marked TARGET_DELETED
//!                       ^ front
//! ```
//!
//! A removal marks the link that leads to the first live node. An add swings an unmarked link, so
//! it can never get in before a deleted node. Each takes effect at that one compare-and-swap. A new
//! node goes after all of its rank, so ties need no sequence number.
//!
//! | What | Written by | When |
//! |---|---|---|
//! | key, priority, payload | the inserter | before the node is linked |
//! | the payload, taken | whoever marks the link to the node | once |
//! | a link at level 0 | an add or a removal | until it has `TARGET_DELETED`; then only the head's, by `unlink_prefix` |
//! | a link above | an add; the head's also by `unlink_prefix` | while the node that it gains is rising |
//! | `front.deleted` | a removal | forward, to the node that it has just deleted |
//!
//! Deleted nodes are unlinked in batches, and freed once no thread that might have seen them is
//! still pinned. That is sound because every link leads forward, so nothing but the head leads into
//! the prefix, and because a batch ends before the first node that is still rising.

use std::marker::PhantomData;
use std::mem;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crossbeam_epoch::Guard;
use crossbeam_utils::CachePadded;
use soonest_core::backend::Entry;
use soonest_core::threshold;

use super::atomic::AtomicUsize;
use super::node::{Link, Marks, Next, Node};
use super::{List, MAX_HEIGHT, collector, height_of};

/// Removals between two unlinkings.
const BATCH: usize = if cfg!(loom) { 2 } else { threshold!(64, [2, 8, 5]) };

pub(crate) struct LockFreeList<T> {
    list: List<T>,
    /// How many levels a search should use. Any number gives the right answer.
    levels: AtomicUsize,
    added: CachePadded<AtomicUsize>,
    front: CachePadded<Front>,
    /// Payloads go in through `&self`, so the list must be invariant in `T`.
    invariant: PhantomData<fn(T) -> T>,
}

/// What every removal writes to.
struct Front {
    /// The head or a deleted node, seldom far from the last. It only moves forward.
    deleted: Link,
    removed: AtomicUsize,
}

// SAFETY: the list owns its nodes and payloads, and what it leaves to the collector has no payload.
unsafe impl<T: Send> Send for LockFreeList<T> {}
// SAFETY: a payload passes from its inserter to its one remover, and is never lent.
unsafe impl<T: Send> Sync for LockFreeList<T> {}

impl<T> LockFreeList<T> {
    pub(crate) fn new() -> Self {
        collector::prepare();
        let list = List::new();
        let front = Front { deleted: Link::new(Some(list.head)), removed: AtomicUsize::new(0) };
        Self {
            list,
            levels: AtomicUsize::new(1),
            added: CachePadded::new(AtomicUsize::new(0)),
            front: CachePadded::new(front),
            invariant: PhantomData,
        }
    }

    pub(crate) fn len(&self) -> usize {
        // In this order, each removal that is counted has its add counted too.
        let removed = self.front.removed.load(Acquire);
        self.added.load(Relaxed).wrapping_sub(removed)
    }

    /// The head, and through it nodes that are not freed while `_pinned` lasts.
    fn head<'a>(&'a self, _pinned: &'a Guard) -> Node<'a> {
        self.list.head
    }

    /// A deleted node or the head, and through it nodes that are not freed while `_pinned` lasts.
    fn front<'a>(&'a self, _pinned: &'a Guard) -> Node<'a> {
        self.front.deleted.get().expect("the front is never null")
    }

    pub(crate) fn insert(&self, entry: Entry<T>) {
        let rank = entry.rank();
        // Both of these may fail to allocate, and unwind. They come before anything is changed.
        let guard = &collector::pin();
        let node = Node::allocate::<T>(height_of(self.added.load(Relaxed)));
        self.added.fetch_add(1, Relaxed);
        // SAFETY: the node was allocated for `T`, and is linked nowhere.
        unsafe { node.put(entry) };
        let mut levels = self.levels.load(Relaxed);
        if levels < node.height() {
            levels = node.height();
            self.levels.fetch_max(levels, Relaxed);
        }

        let head = self.head(guard);
        let (mut before, mut before_at) = (head, [head; MAX_HEIGHT]);
        for level in (1..levels).rev() {
            let after = loop {
                before.tower()[level - 1].prefetch();
                match before.tower()[level].get() {
                    Some(next) if next.rank() <= rank || next.shows_deleted() => before = next,
                    after => break after,
                }
            };
            if let Some(link) = node.tower().get(level) {
                link.set(after);
                before_at[level] = before;
            }
        }

        // The last deleted node may rank after this one, and its own link may not yet show that it
        // is deleted. An add that links behind it sets that mark. Otherwise a later add could take
        // it for a live successor on a level above, and make a link that leads backwards.
        let mut source_mark = Marks::NONE;
        if before == head
            && let front = self.front(guard)
            && front != head
        {
            (before, source_mark) = (front, Marks::SOURCE_DELETED);
        }
        loop {
            let link = &before.tower()[0];
            let next = link.load();
            match next.node() {
                Some(after) if next.has(Marks::TARGET_DELETED) => {
                    (before, source_mark) = (after, Marks::SOURCE_DELETED);
                }
                Some(after) if after.rank() <= rank => (before, source_mark) = (after, Marks::NONE),
                after => {
                    node.tower()[0].set(after);
                    if link.replace(next, Next::to(Some(node)).with(next.marks()).with(source_mark))
                    {
                        break;
                    }
                }
            }
        }

        // The upper levels only shorten searches, so a lost race just leaves the tower lower.
        for (level, link) in node.tower().iter().enumerate().skip(1) {
            let after = link.get();
            if after.is_some_and(Node::shows_deleted)
                || !before_at[level].tower()[level].replace(Next::to(after), Next::to(Some(node)))
            {
                break;
            }
        }
        node.stop_rising();
    }

    pub(crate) fn first_key(&self) -> Option<u64> {
        let guard = &collector::pin();
        first_live(self.front(guard)).1.node().map(Node::key)
    }

    /// Removes the first entry, if its key is at most `last_key`.
    pub(crate) fn remove_first_up_to(&self, last_key: u64) -> Option<Entry<T>> {
        let guard = &collector::pin();
        let front = self.front(guard);
        let mut before = front;
        let node = loop {
            let next;
            (before, next) = first_live(before);
            let node = next.node().filter(|node| node.key() <= last_key)?;
            if before.tower()[0].replace(next, next.with(Marks::TARGET_DELETED)) {
                break node;
            }
        };
        // SAFETY: a live node holds a `T`, and only the thread that marks it deleted takes that.
        let entry = unsafe { node.take() };

        self.front.deleted.replace(Next::to(Some(front)), Next::to(Some(node)));
        if self.front.removed.fetch_add(1, Release) % BATCH == BATCH - 1 {
            self.unlink_prefix(guard);
        }
        Some(entry)
    }

    /// Takes the deleted nodes before the front off every level, unless another thread does first.
    #[cold]
    fn unlink_prefix(&self, guard: &Guard) {
        let head = self.head(guard).tower();
        let old = head[0].load();
        let front = self.front(guard);
        let first = old.node().expect("a node was deleted");
        let mut end = first;
        let mut count = 0_usize;
        while end != front && !end.is_rising() {
            end = end.tower()[0].load().node().expect("the front lies ahead");
            count += 1;
        }
        if !head[0].replace(old, Next::to(Some(end)).with(Marks::TARGET_DELETED)) {
            return;
        }

        let mut levels = 1;
        for (level, link) in head.iter().enumerate().skip(1) {
            while let Some(first) = link.get() {
                let mut after = Some(first);
                while let Some(node) = after.filter(|node| node.shows_deleted()) {
                    after = node.tower()[level].get();
                }
                if after == Some(first) {
                    levels = level + 1;
                    break;
                }
                link.replace(Next::to(Some(first)), Next::to(after));
            }
        }
        if self.levels.load(Relaxed) != levels {
            self.levels.store(levels, Relaxed);
        }

        // SAFETY: no link of the head leads to these nodes now or ever again, so only threads that
        // are pinned already can reach them. Their payloads are gone, so `T` need not outlive this.
        // If the collector fails to allocate and unwinds, it leaks the batch and never runs it early.
        unsafe {
            guard.defer_unchecked(move || {
                let mut node = first;
                for _ in 0..count {
                    let next = node.tower()[0].load();
                    debug_assert!(next.has(Marks::TARGET_DELETED), "the batch is in the prefix");
                    let spent = mem::replace(&mut node, next.node().expect("they were counted"));
                    spent.free::<T>();
                }
            });
        }
        guard.flush();
    }

    pub(crate) fn check_invariants(&mut self) {
        self.list.check_invariants(self.len());
    }
}

/// The last deleted node from `before` on, and its link to the first live one.
#[inline]
fn first_live(mut before: Node<'_>) -> (Node<'_>, Next<'_>) {
    loop {
        let next = before.tower()[0].load();
        match next.node() {
            Some(node) if next.has(Marks::TARGET_DELETED) => before = node,
            _ => return (before, next),
        }
    }
}
