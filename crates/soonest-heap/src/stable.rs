//! A heap that gives equal entries back in the order of adding, for ever.
//!
//! Each entry takes a sequence number, which fills the low bits of its rank, so one comparison of 128 bits
//! settles time, priority and ties:
//!
//! ```text
//! | key: 64 bits | priority: 32 bits | seq: 32 bits |
//! ```
//!
//! A busy queue uses up its numbers in minutes. Renumbering its `n` entries in one go would stall
//! it, so the heap is retired whole and an empty one takes over. The numbers `0..n` are set aside, and
//! newcomers go on from `n`. Then every add and removal first moves the least retired entry over,
//! under the next of the numbers set aside. They move in order, so their ties keep their order.
//!
//! The invariant: **the first current entry comes before every retired one.** The entry that has
//! just moved is such an entry, and no removal happens without a move.

use alloc::vec::Vec;
use core::iter::Chain;
use core::mem;

use soonest_core::backend::{Entry, Rank, key_of};
use soonest_core::{TryReserveError, threshold};

use crate::heap::{Heap, Nodes};

/// How many sequence numbers there are.
const SEQ_END: u64 = threshold!(u32::MAX as u64, [2, 100, 16]);

/// The most entries that can be renumbered with as many numbers left for newcomers.
const MAX_LEN: u64 = 1 << 31;

#[derive(Clone)]
pub(crate) struct StableHeap<T> {
    current: Heap<T>,
    next_seq: u64,
    /// The sequence numbers run out here.
    end_seq: u64,
    retired: Heap<T>,
    /// The sequence number for the next entry that leaves `retired`.
    next_set_aside: u64,
}

fn entry<P>((rank, payload): (Rank, P)) -> Entry<P> {
    Entry { key: key_of(rank), priority: (rank >> 32) as u32, payload }
}

impl<T> StableHeap<T> {
    pub(crate) const fn new() -> Self {
        Self {
            current: Heap::new(),
            next_seq: 0,
            end_seq: SEQ_END,
            retired: Heap::new(),
            next_set_aside: 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.current.len() + self.retired.len()
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<Entry<&T>> {
        self.current.first().map(entry)
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        self.current.first_mut().map(entry)
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        if self.next_seq == self.end_seq {
            self.retire();
        }
        if self.retired.len() > 0 {
            self.move_one();
        }
        self.current.push(entry.rank() | Rank::from(self.next_seq), entry.payload);
        self.next_seq += 1;
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        if self.retired.len() > 0 {
            self.move_one();
        }
        self.current.pop().map(entry)
    }

    #[cold]
    fn retire(&mut self) {
        let len = self.current.len() as u64;
        assert!(len <= MAX_LEN, "a heap holds at most 2^31 events");
        mem::swap(&mut self.current, &mut self.retired);
        self.next_set_aside = 0;
        self.next_seq = len;
        self.end_seq = SEQ_END.max(2 * len);
    }

    #[cold]
    fn move_one(&mut self) {
        if let Some(first) = self.retired.pop().map(entry) {
            self.current.push(first.rank() | Rank::from(self.next_set_aside), first.payload);
            self.next_set_aside += 1;
        }
    }

    fn move_all(&mut self) {
        while self.retired.len() > 0 {
            self.move_one();
        }
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        Entries(self.current.iter().chain(self.retired.iter()))
    }

    pub(crate) fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Entry<&T>> {
        let current = self.current.iter().map(|(rank, payload)| {
            let moved = u64::from(rank as u32) < self.next_set_aside;
            (if moved { 0 } else { 2 }, rank, payload)
        });
        let retired = self.retired.iter().map(|(rank, payload)| (1, rank, payload));
        let mut all: Vec<_> = current.chain(retired).collect();
        all.sort_unstable_by_key(|&(age, rank, _)| (rank >> 32, age, rank as u32));
        all.into_iter().map(|(_, rank, payload)| entry((rank, payload)))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        self.move_all();
        self.current.retain(|rank, payload| keep(entry((rank, payload))));
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        TryReserveError::check(self.len(), additional, MAX_LEN, size_of::<(Rank, T)>())?;
        self.current.try_reserve(self.retired.len() + additional)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.current.shrink_to_fit();
        self.retired.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.current.allocated_bytes() + self.retired.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self) {
        self.current.check_invariants();
        self.retired.check_invariants();
        assert!(self.next_seq <= self.end_seq, "the sequence numbers have overflowed");
    }
}

/// The entries of a heap, in any order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T>(Chain<Nodes<'a, T>, Nodes<'a, T>>);

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.next().map(entry)
    }
}
