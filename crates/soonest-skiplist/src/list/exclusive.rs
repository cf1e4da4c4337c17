//! The list under `SkiplistQueue`. Its one owner unlinks a node at once, and so needs no marks.

use std::iter;
use std::marker::PhantomData;

use soonest_core::TryReserveError;
use soonest_core::backend::Entry;

use super::node::{Link, Node};
use super::{List, MAX_HEIGHT, height_of};

pub(crate) struct ExclusiveList<T> {
    list: List<T>,
    len: usize,
    /// No level from this one up has a node.
    levels: usize,
    /// A stack, through level 0, of nodes whose events are gone. They are reused with the height
    /// that they have, which is as good as a new one since the order of removal ignores heights.
    spares: Link,
    /// How many nodes there are, linked or spare.
    nodes: usize,
    /// How many nodes were ever allocated.
    allocations: usize,
    allocated_bytes: usize,
}

// SAFETY: the list owns its nodes and payloads, as a `Vec` would.
unsafe impl<T: Send> Send for ExclusiveList<T> {}
// SAFETY: through `&self` it only reads, and lends `&T`.
unsafe impl<T: Sync> Sync for ExclusiveList<T> {}

impl<T> ExclusiveList<T> {
    pub(crate) fn new() -> Self {
        let list = List::new();
        let allocated_bytes = list.head.size::<()>();
        Self {
            list,
            len: 0,
            levels: 1,
            spares: Link::new(None),
            nodes: 0,
            allocations: 0,
            allocated_bytes,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.allocated_bytes
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        Entries { next: self.list.head.tower()[0].get(), list: PhantomData }
    }

    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        // SAFETY: a linked node holds a `T`, and any other use of it needs the list, which is borrowed.
        self.list.head.tower()[0].get().map(|node| unsafe { node.lend_mut() })
    }

    pub(crate) fn insert(&mut self, entry: Entry<T>) {
        let rank = entry.rank();
        let node = self.pop_spare().unwrap_or_else(|| self.allocate());
        // SAFETY: the node was allocated for `T`, and is linked nowhere.
        unsafe { node.put(entry) };
        self.len += 1;
        self.levels = self.levels.max(node.height());

        let mut before = self.list.head;
        for level in (0..self.levels).rev() {
            let after = loop {
                before.tower()[level.saturating_sub(1)].prefetch();
                match before.tower()[level].get() {
                    Some(next) if next.rank() <= rank => before = next,
                    after => break after,
                }
            };
            if let Some(link) = node.tower().get(level) {
                link.set(after);
                before.tower()[level].set(Some(node));
            }
        }
    }

    pub(crate) fn remove_first(&mut self) -> Option<Entry<T>> {
        let head = self.list.head.tower();
        let node = head[0].get()?;
        // SAFETY: the first node follows the head at each of its levels.
        Some(unsafe { self.remove(node, head.iter()) })
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        let head = self.list.head.tower();
        let mut last_kept: [&Link; MAX_HEIGHT] = std::array::from_fn(|level| &head[level]);
        while let Some(node) = last_kept[0].get() {
            // SAFETY: a linked node holds a `T`, and the loan ends with the call.
            if keep(unsafe { node.lend() }) {
                iter::zip(&mut last_kept, node.tower()).for_each(|(last, link)| *last = link);
            } else {
                // SAFETY: all that is left before the node was kept, so these links lead to it.
                drop(unsafe { self.remove(node, last_kept.iter().copied()) });
            }
        }
    }

    /// Unlinks a node, and takes its entry.
    ///
    /// # Safety
    ///
    /// The node is in this list, and `links` lead to it at each of its levels, lowest first.
    #[inline]
    unsafe fn remove<'a>(
        &mut self,
        node: Node<'_>,
        links: impl Iterator<Item = &'a Link>,
    ) -> Entry<T> {
        for (from, to) in iter::zip(node.tower(), links) {
            debug_assert_eq!(to.get(), Some(node), "the link leads to the node");
            to.set(from.get());
        }
        while self.levels > 1 && self.list.head.tower()[self.levels - 1].get().is_none() {
            self.levels -= 1;
        }
        self.len -= 1;
        self.push_spare(node);
        // SAFETY: the node held a `T`, and as a spare it is taken to hold none.
        unsafe { node.take() }
    }

    fn allocate(&mut self) -> Node<'static> {
        self.count(Node::allocate::<T>(height_of(self.allocations)))
    }

    fn count(&mut self, new: Node<'static>) -> Node<'static> {
        self.allocations = self.allocations.wrapping_add(1);
        self.allocated_bytes += new.size::<T>();
        self.nodes += 1;
        new
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        TryReserveError::check(self.len, additional, u64::MAX, size_of::<(Entry<T>, [Link; 2])>())?;
        while self.nodes < self.len + additional {
            let node = Node::try_allocate::<T>(height_of(self.allocations));
            let node = self.count(node.map_err(|_| TryReserveError::OutOfMemory)?);
            self.push_spare(node);
        }
        Ok(())
    }

    #[inline]
    fn push_spare(&self, node: Node<'_>) {
        node.tower()[0].set(self.spares.get());
        self.spares.set(Some(node));
    }

    #[inline]
    fn pop_spare(&mut self) -> Option<Node<'static>> {
        let node = self.spares.get()?;
        self.spares.set(node.tower()[0].get());
        // SAFETY: nothing leads to the node now, so it lives until the caller frees or links it.
        Some(unsafe { node.detach() })
    }

    pub(crate) fn free_spares(&mut self) {
        while let Some(node) = self.pop_spare() {
            self.nodes -= 1;
            self.allocated_bytes -= node.size::<T>();
            // SAFETY: the node was allocated for `T`, and is linked nowhere.
            unsafe { node.free::<T>() }
        }
    }

    pub(crate) fn check_invariants(&self) {
        self.list.check_invariants(self.len);
        let head = self.list.head;
        let tallest = self.list.live().map(Node::height).max();
        assert_eq!(self.levels, tallest.unwrap_or(1), "searches start at the top level in use");
        let links = head.tower().iter().enumerate().map(|(level, link)| {
            iter::successors(link.get(), |node| node.tower()[level].get()).count()
        });
        let heights = self.list.live().map(Node::height);
        assert_eq!(links.sum::<usize>(), heights.sum(), "each node is linked at all its levels");
        let nodes = self.list.live().chain(chain(&self.spares)).map(Node::size::<T>);
        assert_eq!(self.allocated_bytes, head.size::<()>() + nodes.sum::<usize>());
    }
}

/// The entries of a list, in order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T> {
    next: Option<Node<'a>>,
    list: PhantomData<&'a T>,
}

impl<T> Entries<'_, T> {
    pub(crate) const NONE: Self = Self { next: None, list: PhantomData };
}

// SAFETY: it only reads the list that it borrows, and lends `&T`.
unsafe impl<T: Sync> Send for Entries<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Entries<'_, T> {}

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        let node = self.next?;
        self.next = node.tower()[0].get();
        // SAFETY: a linked node holds a `T`, and taking it needs the list, which is borrowed.
        Some(unsafe { node.lend() })
    }
}

/// The nodes that `link` leads to, through level 0.
fn chain(link: &Link) -> impl Iterator<Item = Node<'_>> {
    iter::successors(link.get(), |node| node.tower()[0].get())
}

impl<T> Drop for ExclusiveList<T> {
    fn drop(&mut self) {
        self.free_spares();
    }
}
