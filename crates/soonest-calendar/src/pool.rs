//! Where events are stored. An event stays in its slot until it leaves or the pool is compacted;
//! the rest of the calendar moves only slot numbers.

use alloc::vec::Vec;
use core::slice;

use soonest_core::backend::{Entry, prefetch};
use soonest_core::{Priority, TryReserveError};

use crate::sort_key::{Slot, SortKey};

/// The slot that ends a list.
pub(crate) const END: Slot = Slot::MAX;

#[derive(Clone)]
struct Node<T> {
    key: u64,
    seq: u64,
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
    fn sort_key(&self, slot: Slot) -> SortKey {
        SortKey { key: self.key, priority: self.priority, seq: self.seq, slot }
    }
}

#[derive(Clone)]
pub(crate) struct Pool<T> {
    nodes: Vec<Node<T>>,
    first_vacant: Slot,
    len: usize,
    /// At an add every nanosecond, this lasts 584 years.
    next_seq: u64,
}

impl<T> Pool<T> {
    pub(crate) const fn new() -> Self {
        Self { nodes: Vec::new(), first_vacant: END, len: 0, next_seq: 0 }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn insert(&mut self, Entry { key, priority, payload }: Entry<T>) -> SortKey {
        let seq = self.next_seq;
        let node = Node { key, seq, priority, next: END, payload: Some(payload) };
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
        self.next_seq += 1;
        SortKey { key, priority, seq, slot }
    }

    #[inline]
    pub(crate) fn remove(&mut self, event: SortKey) -> Option<Entry<T>> {
        let node = &mut self.nodes[event.slot as usize];
        node.next = self.first_vacant;
        self.first_vacant = event.slot;
        self.len -= 1;
        Some(Entry { key: event.key, priority: event.priority, payload: node.payload.take()? })
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<Entry<&T>> {
        self.nodes[slot as usize].entry()
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: Slot) -> Option<Entry<&mut T>> {
        let Node { key, priority, payload, .. } = &mut self.nodes[slot as usize];
        Some(Entry { key: *key, priority: *priority, payload: payload.as_mut()? })
    }

    /// The sort key of the event in `slot` and the slot that follows it, or `None` at [`END`].
    #[inline]
    pub(crate) fn follow(&self, slot: Slot) -> Option<(SortKey, Slot)> {
        self.nodes.get(slot as usize).map(|node| (node.sort_key(slot), node.next))
    }

    #[inline]
    pub(crate) fn link(&mut self, slot: Slot, next: Slot) {
        self.nodes[slot as usize].next = next;
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        prefetch(self.nodes.as_ptr().wrapping_add(slot as usize));
    }

    pub(crate) fn entries(&self) -> Entries<'_, T> {
        Entries(self.nodes.iter())
    }

    pub(crate) fn sort_keys(&self) -> impl Iterator<Item = SortKey> {
        let live = self.nodes.iter().zip(0..).filter(|(node, _)| node.payload.is_some());
        live.map(|(node, slot)| node.sort_key(slot))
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

    /// Moves the events to the slots `0..len`, which voids all links and sort keys.
    pub(crate) fn compact(&mut self) {
        if self.len < self.nodes.len() {
            self.nodes.retain(|node| node.payload.is_some());
            self.first_vacant = END;
        }
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        TryReserveError::check(self.len, additional, END.into(), size_of::<Node<T>>())?;
        Ok(self.nodes.try_reserve(additional.saturating_sub(self.nodes.len() - self.len))?)
    }

    pub(crate) fn shrink_to(&mut self, events: usize) {
        self.nodes.shrink_to(events);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node<T>>()
    }

    /// The sort keys on the list that starts at `slot`.
    pub(crate) fn list(&self, slot: Slot) -> impl Iterator<Item = SortKey> {
        let links = core::iter::successors(self.follow(slot), |&(_, next)| self.follow(next));
        links.map(|(event, _)| event)
    }

    pub(crate) fn check_invariants(&self) {
        assert_eq!(self.sort_keys().count(), self.len, "the count of events is wrong");
        assert!(
            self.sort_keys().all(|event| event.seq < self.next_seq),
            "a sequence number is in the future"
        );
        let vacant =
            self.list(self.first_vacant).take_while(|event| self.get(event.slot).is_none());
        assert_eq!(vacant.count(), self.nodes.len() - self.len, "a vacant slot is lost");
    }
}

/// The entries of a calendar, in any order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T>(slice::Iter<'a, Node<T>>);

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.find_map(Node::entry)
    }
}
