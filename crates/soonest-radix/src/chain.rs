//! A bucket's storage: a first-in, first-out chain of fixed-size blocks.
//!
//! ```text
//!    ┌───────────────────────────────┐
//!    └─▶ [ full ] ─▶ [ full ] ─▶ [ some  ] ◀── last
//! ```
//!
//! The blocks form a ring, so one pointer gives both ends. A chain of `len` entries owns
//! `len.div_ceil(BLOCK)` blocks, each from a leaked `Box`. All are full but the last, which holds
//! the remainder at its start. An empty chain owns none, and its pointer dangles.

#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::{self, MaybeUninit};
use core::num::NonZeroU64;
use core::ptr::{self, NonNull};
use core::{iter, slice};

use soonest_core::backend::{Entry, prefetch};

use crate::tuning::BLOCK;

#[repr(C)]
struct Block<T> {
    next: NonNull<Block<T>>,
    slots: Slots<T>,
}

/// Aligned so that no entry of 16 bytes straddles two cache lines.
#[repr(C, align(16))]
struct Slots<T>([MaybeUninit<Entry<T>>; BLOCK]);

// SAFETY: only the chain that owns a block follows its link, so a block is as its entries are.
unsafe impl<T: Send> Send for Block<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Block<T> {}

impl<T> Block<T> {
    /// # Safety
    ///
    /// `block` points to an allocated block.
    #[inline]
    unsafe fn entries(block: NonNull<Self>) -> *mut Entry<T> {
        // SAFETY: the field lies inside the allocation.
        unsafe { (&raw mut (*block.as_ptr()).slots).cast() }
    }

    #[inline]
    fn prefetch(block: NonNull<Self>) {
        for offset in (0..size_of::<Self>().min(2048)).step_by(64) {
            prefetch(block.as_ptr().wrapping_byte_add(offset));
        }
    }
}

/// A block with nothing in it.
pub(crate) struct Spare<T>(Box<MaybeUninit<Block<T>>>);

/// The spare blocks of a queue. The last one freed, which is still in the cache, is used first.
pub(crate) struct Pool<T>(Vec<Spare<T>>);

impl<T> Pool<T> {
    pub(crate) const BLOCK_BYTES: usize = size_of::<Block<T>>();

    pub(crate) const fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub(crate) fn put(&mut self, block: Spare<T>) {
        self.0.push(block);
    }

    #[inline]
    fn get(&mut self) -> NonNull<Block<T>> {
        let block = self.0.pop().map_or_else(Box::new_uninit, |spare| spare.0);
        NonNull::from(Box::leak(block)).cast()
    }

    pub(crate) fn reserve(&mut self, entries: usize) {
        self.0.resize_with(self.0.len().max(entries.div_ceil(BLOCK)), || Spare(Box::new_uninit()));
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::new();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.0.len() * Self::BLOCK_BYTES + self.0.capacity() * size_of::<Spare<T>>()
    }
}

pub(crate) struct Chain<T> {
    last: NonNull<Block<T>>,
    len: usize,
    owns: PhantomData<Block<T>>,
}

// SAFETY: a chain owns its entries, as a `Vec` does.
unsafe impl<T: Send> Send for Chain<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Chain<T> {}

impl<T> Chain<T> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.len.div_ceil(BLOCK) * Pool::<T>::BLOCK_BYTES
    }

    /// Appends an entry, and calls `on_grow` if that took a new block.
    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>, pool: &mut Pool<T>, on_grow: impl FnOnce()) {
        // SAFETY: the slot is written at once.
        unsafe { self.claim(pool, on_grow).write(entry) }
    }

    /// As [`push`](Self::push), but gives the slot for the entry.
    ///
    /// # Safety
    ///
    /// The slot is written before anything but another `claim` is done with the chain.
    #[inline(always)]
    pub(crate) unsafe fn claim(
        &mut self,
        pool: &mut Pool<T>,
        on_grow: impl FnOnce(),
    ) -> *mut Entry<T> {
        let len = self.len;
        if len.is_multiple_of(BLOCK) {
            self.grow(pool);
            on_grow();
        }
        self.len = len + 1;
        // SAFETY: the last block held `len % BLOCK` entries, so that slot is its first free one.
        unsafe { Block::entries(self.last).add(len % BLOCK) }
    }

    /// Links an empty block in as the last. The caller puts an entry into it at once.
    #[cold]
    fn grow(&mut self, pool: &mut Pool<T>) {
        debug_assert!(self.len.is_multiple_of(BLOCK), "only a chain with no free slot grows");
        let block = pool.get();
        // SAFETY: the new block is ours, and so is the last if the chain is not empty.
        unsafe {
            let first = match self.len {
                0 => block,
                _ => ptr::replace(&raw mut (*self.last.as_ptr()).next, block),
            };
            (&raw mut (*block.as_ptr()).next).write(first);
        }
        self.last = block;
    }

    /// Detaches the oldest block.
    #[inline]
    pub(crate) fn pop_batch(&mut self) -> Option<Batch<T>> {
        let len = self.len.min(BLOCK);
        if len == 0 {
            return None;
        }
        self.len -= len;
        // SAFETY: the chain was not empty, so the ring is there. It closes over its first block,
        // which holds `len` entries; if that was also the last, the chain is now empty.
        let block = unsafe {
            let first = (*self.last.as_ptr()).next;
            debug_assert_eq!(
                first == self.last,
                self.len == 0,
                "the ring has a block too many or few"
            );
            (*self.last.as_ptr()).next = (*first.as_ptr()).next;
            if self.len > 0 {
                Block::prefetch((*first.as_ptr()).next);
            }
            first
        };
        Some(Batch { block, len })
    }

    /// The entries, oldest first, a block at a time.
    #[inline]
    pub(crate) fn slices(&self) -> impl Iterator<Item = &[Entry<T>]> {
        self.into_iter()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.slices().flatten()
    }
}

impl<'a, T> IntoIterator for &'a Chain<T> {
    type Item = &'a [Entry<T>];
    type IntoIter = Cursor<'a, T>;

    #[inline]
    fn into_iter(self) -> Cursor<'a, T> {
        Cursor { chain: self, previous: self.last, left: self.len }
    }
}

pub(crate) struct Cursor<'a, T> {
    chain: &'a Chain<T>,
    previous: NonNull<Block<T>>,
    left: usize,
}

// SAFETY: a cursor only reads the chain that it borrows.
unsafe impl<T: Sync> Send for Cursor<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Cursor<'_, T> {}

impl<'a, T> Iterator for Cursor<'a, T> {
    type Item = &'a [Entry<T>];

    #[inline]
    fn next(&mut self) -> Option<&'a [Entry<T>]> {
        let len = self.left.min(BLOCK);
        if len == 0 {
            return None;
        }
        self.left -= len;
        // SAFETY: entries are left, so the next block of the borrowed ring holds `len` of them.
        unsafe {
            self.previous = (*self.previous.as_ptr()).next;
            debug_assert_eq!(self.previous == self.chain.last, self.left == 0, "the ring's length");
            if self.previous != self.chain.last {
                Block::prefetch((*self.previous.as_ptr()).next);
            }
            Some(slice::from_raw_parts(Block::entries(self.previous), len))
        }
    }
}

impl<T> Default for Chain<T> {
    #[inline]
    fn default() -> Self {
        Self { last: NonNull::dangling(), len: 0, owns: PhantomData }
    }
}

impl<T: Clone> Clone for Chain<T> {
    fn clone(&self) -> Self {
        let (mut clone, mut pool) = (Self::default(), Pool::new());
        self.iter().for_each(|entry| clone.push(entry.clone(), &mut pool, || ()));
        clone
    }
}

impl<T> Drop for Chain<T> {
    #[inline]
    fn drop(&mut self) {
        /// Goes on with the other blocks when a payload's `Drop` panics.
        struct Rest<'a, T>(&'a mut Chain<T>);

        impl<T> Drop for Rest<'_, T> {
            fn drop(&mut self) {
                while self.0.pop_batch().is_some() {}
            }
        }

        if self.len > 0 {
            let rest = Rest(self);
            while rest.0.pop_batch().is_some() {}
        }
    }
}

/// A block that has left its chain: it owns the allocation, and the first `len` entries.
pub(crate) struct Batch<T> {
    block: NonNull<Block<T>>,
    len: usize,
}

// SAFETY: a batch owns its entries, as a `Vec` does.
unsafe impl<T: Send> Send for Batch<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Batch<T> {}

impl<T> Batch<T> {
    #[inline]
    pub(crate) fn entries(&self) -> &[Entry<T>] {
        debug_assert!((1..=BLOCK).contains(&self.len));
        // SAFETY: the batch owns that many entries.
        unsafe { slice::from_raw_parts(Block::entries(self.block), self.len) }
    }

    /// Moves every entry to `sink`, oldest first. If that panics, the rest leak.
    #[inline]
    pub(crate) fn drain(self, mut sink: impl FnMut(Entry<T>)) -> Spare<T> {
        let Self { block, len } = self;
        mem::forget(self);
        // SAFETY: the batch is forgotten, so each entry is read once and the box has one owner.
        unsafe {
            (0..len).for_each(|slot| sink(Block::entries(block).add(slot).read()));
            Spare(Box::from_raw(block.as_ptr().cast()))
        }
    }

    /// Moves the entries whose bit is set in `chosen` to `sink`, oldest first, and the payloads of
    /// the others to `rest`, if they need dropping. If `sink` panics, the remaining entries leak.
    #[inline]
    pub(crate) fn partition(
        self,
        chosen: u64,
        rest: &mut Vec<T>,
        mut sink: impl FnMut(Entry<T>),
    ) -> Spare<T> {
        let Self { block, len } = self;
        mem::forget(self);
        const { assert!(BLOCK <= u64::BITS as usize, "each slot has a bit") };
        debug_assert!((1..=BLOCK).contains(&len));
        let held = u64::MAX >> (u64::BITS as usize - len);
        // SAFETY: the batch is forgotten, so the box has one owner. The two sets of slots hold
        // entries and are disjoint, so each entry is read at most once.
        unsafe {
            let take = |slot| Block::entries(block).add(slot).read();
            ones(held & chosen).map(take).for_each(&mut sink);
            if mem::needs_drop::<T>() {
                rest.extend(ones(held & !chosen).map(|slot| take(slot).payload));
            }
            Spare(Box::from_raw(block.as_ptr().cast()))
        }
    }
}

/// The positions of the bits that are set, lowest first.
#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = NonZeroU64::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}

impl<T> Drop for Batch<T> {
    fn drop(&mut self) {
        // SAFETY: the batch owns the box and the entries. The box is freed last, panic or not.
        unsafe {
            let mut spare = Spare::<T>(Box::from_raw(self.block.as_ptr().cast()));
            let entries = Block::entries(NonNull::from(&mut *spare.0).cast::<Block<T>>());
            ptr::slice_from_raw_parts_mut(entries, self.len).drop_in_place();
        }
    }
}
