//! Where events are stored. An event stays in its slot until it leaves or the pool is compacted;
//! the rest of the calendar moves only slot numbers.

use alloc::vec::Vec;

use soonest_core::Priority;
use soonest_core::backend::{Entry, prefetch, with_len};

use crate::stub::Stub;

/// The position of a node in the pool.
pub(crate) type Slot = u32;

/// The slot that ends a list.
pub(crate) const END: Slot = Slot::MAX;

#[derive(Clone)]
struct Node<T> {
    key: u64,
    ticket: u64,
    priority: Priority,
    /// The next node of the same day or, without a payload, the next vacant one.
    next: Slot,
    payload: Option<T>,
}

impl<T> Node<T> {
    #[inline]
    fn entry(&self) -> Option<Entry<&T>> {
        Some(Entry { key: self.key, priority: self.priority, payload: self.payload.as_ref()? })
    }

    #[inline]
    fn stub(&self, slot: Slot) -> Stub {
        Stub { key: self.key, priority: self.priority, ticket: self.ticket, slot }
    }
}

#[derive(Clone)]
pub(crate) struct Pool<T> {
    nodes: Vec<Node<T>>,
    first_vacant: Slot,
    len: usize,
    /// At an add every nanosecond, this lasts 584 years.
    next_ticket: u64,
}

impl<T> Pool<T> {
    pub(crate) const fn new() -> Self {
        Self { nodes: Vec::new(), first_vacant: END, len: 0, next_ticket: 0 }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn insert(&mut self, Entry { key, priority, payload }: Entry<T>) -> Stub {
        let ticket = self.next_ticket;
        let node = Node { key, ticket, priority, next: END, payload: Some(payload) };
        let mut slot = self.first_vacant;
        if let Some(vacant) = self.nodes.get_mut(slot as usize) {
            self.first_vacant = vacant.next;
            *vacant = node;
        } else {
            assert!(self.len < END as usize, "a calendar queue holds at most {END} events");
            slot = self.len as Slot;
            self.nodes.push(node);
        }
        self.len += 1;
        self.next_ticket += 1;
        Stub { key, priority, ticket, slot }
    }

    #[inline]
    pub(crate) fn remove(&mut self, stub: Stub) -> Option<Entry<T>> {
        let node = &mut self.nodes[stub.slot as usize];
        node.next = self.first_vacant;
        self.first_vacant = stub.slot;
        self.len -= 1;
        Some(Entry { key: stub.key, priority: stub.priority, payload: node.payload.take()? })
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<Entry<&T>> {
        self.nodes[slot as usize].entry()
    }

    /// The stub of the event in `slot` and the slot that follows it, or `None` at [`END`].
    #[inline]
    pub(crate) fn follow(&self, slot: Slot) -> Option<(Stub, Slot)> {
        self.nodes.get(slot as usize).map(|node| (node.stub(slot), node.next))
    }

    #[inline]
    pub(crate) fn link(&mut self, slot: Slot, next: Slot) {
        self.nodes[slot as usize].next = next;
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        prefetch(self.nodes.as_ptr().wrapping_add(slot as usize));
    }

    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = Entry<&T>> {
        with_len(self.len, self.nodes.iter().filter_map(Node::entry))
    }

    pub(crate) fn stubs(&self) -> impl Iterator<Item = Stub> {
        let live = self.nodes.iter().zip(0..).filter(|(node, _)| node.payload.is_some());
        live.map(|(node, slot)| node.stub(slot))
    }

    /// The key in a slot of a compact pool.
    #[inline]
    pub(crate) fn key(&self, slot: usize) -> u64 {
        self.nodes[slot].key
    }

    /// Drops the events that `keep` rejects. Only [`compact`](Self::compact) may be called next.
    pub(crate) fn reject(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        for node in &mut self.nodes {
            if node.entry().is_some_and(|entry| !keep(entry)) {
                self.len -= 1;
                drop(node.payload.take());
            }
        }
    }

    /// Moves the events to the slots `0..len`, which voids all links and stubs.
    pub(crate) fn compact(&mut self) {
        if self.len < self.nodes.len() {
            self.nodes.retain(|node| node.payload.is_some());
            self.first_vacant = END;
        }
    }

    pub(crate) fn reserve(&mut self, additional: usize) {
        self.nodes.reserve(additional.saturating_sub(self.nodes.len() - self.len));
    }

    pub(crate) fn shrink_to(&mut self, events: usize) {
        self.nodes.shrink_to(events);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node<T>>()
    }

    /// The stubs on the list that starts at `slot`.
    pub(crate) fn list(&self, slot: Slot) -> impl Iterator<Item = Stub> {
        let links = core::iter::successors(self.follow(slot), |&(_, next)| self.follow(next));
        links.map(|(stub, _)| stub)
    }

    pub(crate) fn check_invariants(&self) {
        assert_eq!(self.stubs().count(), self.len, "the count of events is wrong");
        assert!(self.stubs().all(|stub| stub.ticket < self.next_ticket), "a ticket is not spent");
        let vacant = self.list(self.first_vacant).take_while(|stub| self.get(stub.slot).is_none());
        assert_eq!(vacant.count(), self.nodes.len() - self.len, "a vacant slot is lost");
    }
}
