//! The run: the first few dozen entries, in order, with room at both ends.
//!
//! ```text
//! slots   [ . . . . 40 41 41 44 47 . . . . . . . . ]
//!                   ^ head         ^ tail
//! ```
//!
//! The slots from `head` up to `tail` hold entries, and no others do.

#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};
use core::{ptr, slice};

use soonest_core::backend::Entry;

pub(crate) struct Run<T> {
    slots: Vec<MaybeUninit<Entry<T>>>,
    head: usize,
    tail: usize,
}

impl<T> Run<T> {
    pub(crate) const fn new() -> Self {
        Self { slots: Vec::new(), head: 0, tail: 0 }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.tail - self.head
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.head == self.tail
    }

    #[inline]
    fn slot(&mut self, index: usize) -> *mut Entry<T> {
        debug_assert!(index <= self.slots.len());
        self.slots.as_mut_ptr().wrapping_add(index).cast()
    }

    #[inline]
    pub(crate) fn entries(&self) -> &[Entry<T>] {
        debug_assert!(self.head <= self.tail && self.tail <= self.slots.len());
        // SAFETY: those slots hold entries.
        unsafe { slice::from_raw_parts(self.slots.as_ptr().add(self.head).cast(), self.len()) }
    }

    #[inline]
    pub(crate) fn entries_mut(&mut self) -> &mut [Entry<T>] {
        // SAFETY: those slots hold entries.
        unsafe { slice::from_raw_parts_mut(self.slot(self.head), self.len()) }
    }

    #[inline]
    pub(crate) fn pop_first(&mut self) -> Option<Entry<T>> {
        if self.is_empty() {
            return None;
        }
        self.head += 1;
        // SAFETY: that slot held an entry, and is now taken to be empty.
        Some(unsafe { self.slot(self.head - 1).read() })
    }

    /// Takes the last `count` entries. Those that the iterator is not asked for are leaked.
    pub(crate) fn drain_last(&mut self, count: usize) -> impl DoubleEndedIterator<Item = Entry<T>> {
        assert!(count <= self.len());
        self.tail -= count;
        // SAFETY: those slots held entries, are now taken to be empty, and are each read once.
        self.slots[self.tail..][..count].iter().map(|slot| unsafe { slot.assume_init_read() })
    }

    /// Whether there is an empty slot at each end.
    #[inline]
    pub(crate) fn has_room(&self) -> bool {
        self.head != 0 && self.tail != self.slots.len()
    }

    /// Inserts an entry as the last of its rank, from the nearer end.
    ///
    /// Searching and shifting share one loop, so that only one loop's end is mispredicted.
    #[inline(always)]
    pub(crate) fn insert(&mut self, entry: Entry<T>) {
        if !self.has_room() {
            self.recentre();
        }
        debug_assert!(self.has_room());
        let rank = entry.rank();
        // SAFETY: there is an empty slot at each end, and one of them becomes the hole. The middle
        // entry stops either loop, so both stay among the entries. The new entry fills the hole,
        // and nothing in between can panic.
        unsafe {
            let mut hole = self.slot(self.tail);
            if self.is_empty() {
                self.tail += 1;
            } else if rank < (*self.slot((self.head + self.tail) / 2)).rank() {
                self.head -= 1;
                hole = self.slot(self.head);
                while (*hole.add(1)).rank() <= rank {
                    hole.copy_from_nonoverlapping(hole.add(1), 1);
                    hole = hole.add(1);
                }
            } else {
                self.tail += 1;
                while rank < (*hole.sub(1)).rank() {
                    hole.copy_from_nonoverlapping(hole.sub(1), 1);
                    hole = hole.sub(1);
                }
            }
            debug_assert!((self.slot(self.head)..self.slot(self.tail)).contains(&hole));
            hole.write(entry);
        }
    }

    /// Makes room at both ends, most of it at the tail, towards which the entries drift.
    #[cold]
    fn recentre(&mut self) {
        let len = self.len();
        self.reserve(3 * len + 8);
        let head = (self.slots.len() - len) / 4;
        debug_assert!(0 < head && head + len < self.slots.len());
        // SAFETY: the entries move to other slots that exist, which become the ones that hold them.
        unsafe { ptr::copy(self.slot(self.head), self.slot(head), len) };
        (self.head, self.tail) = (head, head + len);
    }

    #[inline]
    pub(crate) fn reserve(&mut self, slots: usize) {
        if self.slots.len() < slots {
            self.slots.resize_with(slots.next_power_of_two(), MaybeUninit::uninit);
        }
    }

    /// Makes this empty run one of `len` entries, which `write` puts in the slots that it is given.
    ///
    /// # Safety
    ///
    /// `write` initializes all of the slots.
    #[inline]
    pub(crate) unsafe fn fill(
        &mut self,
        len: usize,
        write: impl FnOnce(&mut [MaybeUninit<Entry<T>>]),
    ) {
        assert!(self.is_empty());
        self.reserve(2 * len);
        let head = len / 2;
        write(&mut self.slots[head..head + len]);
        (self.head, self.tail) = (head, head + len);
    }

    /// Every entry is in its place whenever `keep` or a payload's `Drop` runs, so they may panic.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        let verdicts: Vec<_> = self.entries().iter().map(&mut keep).collect();
        let mut kept = 0;
        for (index, verdict) in verdicts.into_iter().enumerate() {
            self.entries_mut().swap(kept, index);
            kept += usize::from(verdict);
        }
        self.truncate(kept);
    }

    fn truncate(&mut self, len: usize) {
        let rejected = ptr::from_mut(&mut self.entries_mut()[len..]);
        self.tail = self.head + len;
        // SAFETY: those slots held entries, and are now taken to be empty.
        unsafe { rejected.drop_in_place() }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let mut old = mem::replace(self, Self::new());
        while let Some(entry) = old.pop_first() {
            self.insert(entry);
        }
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<Entry<T>>()
    }
}

impl<T: Clone> Clone for Run<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        self.entries().iter().for_each(|entry| clone.insert(entry.clone()));
        clone
    }
}

impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        self.truncate(0);
    }
}
