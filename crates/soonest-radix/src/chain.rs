//! A bucket's storage: a first-in, first-out chain of blocks, and the pool of spare blocks.
//!
//! ```text
//!    ┌──────────────────────────────────────────────────────────┐
//!    └─▶ [ e e e e │ foot ] ─▶ [ e e e . │ foot ] ─▶ [ e e . . │ foot ]
//!                                                          ^ write  ^ last
//! ```
//!
//! A block is one allocation: an array of entries, and then a [`Foot`]. So an add compares `write`
//! with `last` to see whether there is room. The feet form a ring, so `last` gives both ends.
//!
//! A chain owns the blocks of its ring. The last holds the entries before `write`, and each other
//! one its first `len`, which may be fewer than fit if two chains were joined there. An empty chain has no
//! blocks, and both of its pointers are null, so it too counts as full.

#![allow(unsafe_code)]

use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use core::hint::select_unpredictable;
use core::marker::PhantomData;
use core::{mem, ptr, slice};

use soonest_core::TryReserveError;
use soonest_core::backend::{Entry, prefetch};

use crate::tuning::{BLOCK_MAX, BLOCK_MIN};

/// What follows the slots of a block.
struct Foot {
    /// In a chain, the next newer block, or from the last block the oldest. In the pool, the next spare.
    next: *mut Foot,
    /// In a chain's last block: the entries in the others.
    before: u32,
    /// The slots in this block.
    capacity: u8,
    /// In any other block of a chain: the entries in it.
    len: u8,
    /// In a chain's last block: all entries in the others are known to have one rank.
    ties: bool,
}

fn layout<T>(capacity: usize) -> Layout {
    const { assert!(align_of::<Foot>() <= align_of::<Entry<T>>(), "no padding before the foot") };
    let entries = Layout::array::<Entry<T>>(capacity);
    entries.and_then(|entries| entries.extend(Layout::new::<Foot>())).expect("a block fits").0
}

/// The first slot of a block.
///
/// # Safety
///
/// `foot` is that of a block that was allocated for `T`, and is not yet freed.
#[inline]
unsafe fn start<T>(foot: *mut Foot) -> *mut Entry<T> {
    // SAFETY: the foot follows that many slots, in one allocation.
    unsafe { foot.cast::<Entry<T>>().sub((*foot).capacity.into()) }
}

/// A block that is in no chain, and holds no entries.
struct Spare<T>(*mut Foot, PhantomData<Entry<T>>);

impl<T> Spare<T> {
    fn try_new(capacity: usize) -> Option<Self> {
        let layout = layout::<T>(capacity);
        let foot = Foot {
            next: ptr::null_mut(),
            before: 0,
            capacity: capacity.try_into().expect("a block has at most 255 slots"),
            len: 0,
            ties: false,
        };
        // SAFETY: the layout is not empty, and ends with room for the foot.
        unsafe {
            let place = ptr::NonNull::new(alloc(layout))?.cast::<Entry<T>>().add(capacity).cast();
            place.write(foot);
            Some(Self(place.as_ptr(), PhantomData))
        }
    }

    #[cold]
    fn new(capacity: usize) -> Self {
        Self::try_new(capacity).unwrap_or_else(|| handle_alloc_error(layout::<T>(capacity)))
    }

    #[inline]
    fn capacity(&self) -> usize {
        // SAFETY: a spare owns its block.
        unsafe { (*self.0).capacity.into() }
    }
}

impl<T> Drop for Spare<T> {
    #[cold]
    fn drop(&mut self) {
        // SAFETY: a spare owns its block, which was allocated with this layout.
        unsafe { dealloc(start::<T>(self.0).cast(), layout::<T>(self.capacity())) }
    }
}

/// The spare blocks of a queue, as a stack. The last one put back is still in the cache.
pub(crate) struct Pool<T> {
    top: *mut Foot,
    /// The slots in all of the spare blocks.
    slots: usize,
    /// The slots in a new block. Smaller ones are freed as they come back.
    pub(crate) block_len: usize,
    owns: PhantomData<Spare<T>>,
}

// SAFETY: a pool owns its blocks, and they hold no entries.
unsafe impl<T> Send for Pool<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Pool<T> {}

impl<T> Pool<T> {
    pub(crate) const fn new() -> Self {
        Self { top: ptr::null_mut(), slots: 0, block_len: BLOCK_MIN, owns: PhantomData }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.top.is_null()
    }

    #[inline]
    fn pop(&mut self) -> Option<Spare<T>> {
        // SAFETY: the top is null, or a block of ours, which leaves the stack here.
        let next = unsafe { self.top.as_ref() }?.next;
        let spare = Spare(mem::replace(&mut self.top, next), PhantomData);
        self.slots -= spare.capacity();
        Some(spare)
    }

    #[inline]
    fn put(&mut self, spare: Spare<T>) {
        if spare.capacity() >= self.block_len {
            self.slots += spare.capacity();
            let foot = mem::ManuallyDrop::new(spare).0;
            // SAFETY: the block was the spare's, and is now the pool's.
            unsafe { (*foot).next = mem::replace(&mut self.top, foot) };
        }
    }

    /// Makes sure that the spare blocks have this many slots.
    pub(crate) fn try_reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        while self.slots < slots {
            self.put(Spare::try_new(self.block_len).ok_or(TryReserveError::OutOfMemory)?);
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        while self.pop().is_some() {}
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        // SAFETY: each link of the stack is null, or leads to a block of ours.
        let follow = |link: *mut Foot| unsafe { link.as_ref() };
        let spares = core::iter::successors(follow(self.top), |foot| follow(foot.next));
        spares.map(|foot| layout::<T>(foot.capacity.into()).size()).sum()
    }
}

impl<T> Drop for Pool<T> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A clone starts with no spare blocks.
impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self { top: ptr::null_mut(), slots: 0, block_len: self.block_len, owns: PhantomData }
    }
}

/// The entries of one bucket, oldest first.
pub(crate) struct Chain<T> {
    /// The next free slot. It has no type, since a `*mut Entry<T>` would make a chain invariant. It
    /// must not be `*const`, which a pointer from a shared borrow could be assigned to.
    write: *mut (),
    last: *mut Foot,
    owns: PhantomData<Entry<T>>,
}

// SAFETY: a chain owns its entries, as a `Vec` does.
unsafe impl<T: Send> Send for Chain<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Chain<T> {}

impl<T> Chain<T> {
    /// A chain counts its entries in 32 bits, so its owner must stop adding to it about here.
    pub(crate) const MAX_LEN: usize = 1 << 30;

    pub(crate) const fn new() -> Self {
        Self { write: ptr::null_mut(), last: ptr::null_mut(), owns: PhantomData }
    }

    #[inline(always)]
    fn next_slot(&self) -> *mut Entry<T> {
        self.write.cast()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.last.is_null()
    }

    /// Whether the next [`push`](Self::push) takes a new block.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.write.cast() == self.last
    }

    #[inline]
    fn foot(&self) -> Option<&Foot> {
        // SAFETY: `last` is null, or a block of ours.
        unsafe { self.last.as_ref() }
    }

    #[inline]
    fn foot_mut(&mut self) -> Option<&mut Foot> {
        // SAFETY: `last` is null, or a block of ours.
        unsafe { self.last.as_mut() }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.foot().map_or(0, |foot| foot.before as usize + self.last_block().len())
    }

    #[inline]
    pub(crate) fn last_block(&self) -> &[Entry<T>] {
        // SAFETY: the last block is ours.
        if self.is_empty() { &[] } else { unsafe { self.entries_of(self.last) } }
    }

    /// # Safety
    ///
    /// `foot` is in this chain's ring.
    #[inline]
    unsafe fn entries_of(&self, foot: *mut Foot) -> &[Entry<T>] {
        // SAFETY: the last block holds the entries before `write`, and any other its first `len`.
        unsafe {
            let start = start::<T>(foot);
            let end = start.add((*foot).len.into());
            let len = select_unpredictable(foot == self.last, self.next_slot(), end)
                .offset_from_unsigned(start);
            debug_assert!(len <= (*foot).capacity.into());
            slice::from_raw_parts(start, len)
        }
    }

    /// Whether all entries before the last block are known to have one rank. A chain keeps this mark
    /// as it grows, so its owner checks the last block before adding another.
    #[inline]
    pub(crate) fn is_marked_as_ties(&self) -> bool {
        self.foot().is_some_and(|foot| foot.ties)
    }

    pub(crate) fn mark_as_ties(&mut self) {
        self.foot_mut().into_iter().for_each(|foot| foot.ties = true);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, entry: Entry<T>, pool: &mut Pool<T>) {
        if self.is_full() {
            self.grow(pool);
        }
        let slot = self.next_slot();
        debug_assert!(slot.cast() < self.last);
        // SAFETY: the chain is not full, so `write` is a free slot of its last block.
        unsafe {
            self.write = slot.add(1).cast();
            slot.write(entry);
        }
    }

    /// Links in a new last block. It has no branch on whether there was one before.
    #[inline]
    fn grow(&mut self, pool: &mut Pool<T>) {
        let new = Self::of(pool.pop().unwrap_or_else(|| Spare::new(pool.block_len)));
        // An empty chain has no old block, so the new one stands in for it, with a length of zero.
        let old = select_unpredictable(self.is_empty(), new.last, self.last);
        // SAFETY: both blocks are ours. If the chain was empty they are one, and end as a ring of one.
        unsafe {
            let len = select_unpredictable(self.is_empty(), 0, (*old).capacity);
            ((*new.last).before, (*new.last).ties) = ((*old).before + u32::from(len), (*old).ties);
            (*old).len = len;
            (*new.last).next = (*old).next;
            (*old).next = new.last;
        }
        // `new` now owns the whole ring, so the old value must not free it.
        mem::forget(mem::replace(self, new));
    }

    /// A chain of one block, which has no entry yet.
    #[inline]
    fn of(spare: Spare<T>) -> Self {
        let last = mem::ManuallyDrop::new(spare).0;
        // SAFETY: the block was the spare's, and is now the chain's.
        unsafe {
            ((*last).next, (*last).before, (*last).ties) = (last, 0, false);
            Self { write: start::<T>(last).cast(), last, owns: PhantomData }
        }
    }

    /// Puts `other`'s entries behind these, without moving any. The result is not marked as ties.
    #[inline]
    pub(crate) fn append(&mut self, mut other: Self) {
        if other.is_empty() {
            return;
        }
        if !self.is_empty() {
            let (len, in_last) = (self.len(), self.last_block().len());
            // SAFETY: both last blocks are ours. Swapping their links makes one ring of the two.
            unsafe {
                (*self.last).len = in_last as u8;
                ((*other.last).before, (*other.last).ties) =
                    ((*other.last).before + len as u32, false);
                ptr::swap(&raw mut (*self.last).next, &raw mut (*other.last).next);
            }
        }
        // `other` has the last block, and so owns the whole ring. What was `self` must not free it.
        mem::swap(self, &mut other);
        mem::forget(other);
    }

    /// Detaches the oldest block, as a chain of its own.
    #[inline]
    pub(crate) fn pop_block(&mut self) -> Option<Self> {
        let first = self.foot()?.next;
        if first == self.last {
            return Some(mem::take(self));
        }
        // SAFETY: both blocks are ours. The ring closes over the first, which becomes a ring of one.
        unsafe {
            let len = (*first).len;
            (*self.last).before -= u32::from(len);
            (*self.last).next = (*first).next;
            let mut block = Self::of(Spare(first, PhantomData));
            block.write = block.next_slot().add(len.into()).cast();
            Some(block)
        }
    }

    /// Moves the entries of the last block to `sink`, oldest first. The block stays, with none.
    pub(crate) fn drain_last_block(&mut self, sink: impl FnMut(Entry<T>)) {
        if self.is_empty() {
            return;
        }
        let len = self.last_block().len();
        // SAFETY: the last block is ours. The chain no longer counts its entries, so each is read
        // once, or leaks in a panic.
        unsafe {
            let start = start::<T>(self.last);
            self.write = start.cast();
            (0..len).map(|index| start.add(index).read()).for_each(sink);
        }
    }

    /// Moves every entry to `sink`, oldest first, and each block to the pool. If `sink` panics, the
    /// rest leak.
    #[inline(always)]
    pub(crate) fn drain(self, pool: &mut Pool<T>, mut sink: impl FnMut(Entry<T>, &mut Pool<T>)) {
        let chain = mem::ManuallyDrop::new(self);
        let mut blocks = chain.blocks();
        // The field is read before the call moves it on, so `foot` is that of the block with `entries`.
        while let (foot, Some(entries)) = (blocks.upcoming, blocks.next()) {
            for entry in entries {
                // SAFETY: the chain is not dropped, so each entry is read once.
                sink(unsafe { ptr::read(entry) }, pool);
            }
            // The iterator has read this block's link, and does not come back to it.
            pool.put(Spare(foot, PhantomData));
        }
    }

    /// Drops the entries. Their blocks go to the pool, unless the payloads have a `Drop`: that could panic,
    /// so the chain's own `Drop` does the work, and frees the blocks.
    #[inline]
    pub(crate) fn discard(self, pool: &mut Pool<T>) {
        if !mem::needs_drop::<T>() {
            self.drain(pool, |_, _| ());
        }
    }

    /// Asks for all of the entries to be brought into the cache, if the queue is large.
    #[inline]
    pub(crate) fn prefetch(&self, pool: &Pool<T>) {
        if pool.block_len >= BLOCK_MAX {
            let mut blocks = self.blocks();
            while !blocks.upcoming.is_null() {
                prefetch_block(blocks.upcoming, pool);
                blocks.next();
            }
        }
    }

    /// The entries, oldest first, a block at a time.
    #[inline]
    pub(crate) fn blocks(&self) -> Blocks<'_, T> {
        Blocks { chain: self, upcoming: self.foot().map_or(ptr::null_mut(), |foot| foot.next) }
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.blocks().flatten()
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        let (mut blocks, mut bytes) = (self.blocks(), 0);
        // SAFETY: the next block is null, or ours.
        while let Some(foot) = unsafe { blocks.upcoming.as_ref() } {
            bytes += layout::<T>(foot.capacity.into()).size();
            blocks.next();
        }
        bytes
    }
}

/// Reading a foot would itself wait for memory, so this takes the block to be of the usual size. It goes
/// back from the foot a cache line at a time, for at most 4 KiB.
#[inline]
fn prefetch_block<T>(foot: *mut Foot, pool: &Pool<T>) {
    let bytes = pool.block_len * size_of::<Entry<T>>();
    (0..=bytes.min(4096)).step_by(64).for_each(|back| prefetch(foot.wrapping_byte_sub(back)));
}

impl<T> Default for Chain<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// The clone has no free slots, and as few blocks as will do. But the mark of ties depends on where
/// the last block starts, so a marked chain is cloned block for block.
impl<T: Clone> Clone for Chain<T> {
    fn clone(&self) -> Self {
        let (mut clone, mut left) = (Self::new(), self.len());
        for mut entries in self.blocks() {
            while !entries.is_empty() {
                if clone.is_full() {
                    let slots = if self.is_marked_as_ties() { entries.len() } else { left };
                    clone.append(Self::of(Spare::new(slots.min(u8::MAX.into()))));
                }
                // SAFETY: `write` and the foot bound the free slots of the clone's last block. Each
                // entry counts as soon as it is written, so a payload's `Clone` may panic.
                unsafe {
                    let room =
                        clone.last.cast::<Entry<T>>().offset_from_unsigned(clone.next_slot());
                    let (now, later) = entries.split_at(room.min(entries.len()));
                    for entry in now {
                        clone.next_slot().write(entry.clone());
                        clone.write = clone.next_slot().add(1).cast();
                    }
                    (entries, left) = (later, left - now.len());
                }
            }
        }
        if self.is_marked_as_ties() {
            clone.mark_as_ties();
        }
        clone
    }
}

impl<T> Drop for Chain<T> {
    #[inline]
    fn drop(&mut self) {
        if !self.is_empty() {
            DropBlocks(self).run();
        }
    }
}

/// Drops a chain block by block, and goes on with the rest if a payload's `Drop` panics.
struct DropBlocks<'a, T>(&'a mut Chain<T>);

impl<T> DropBlocks<'_, T> {
    #[inline(never)]
    fn run(&mut self) {
        while let Some(block) = self.0.pop_block().map(mem::ManuallyDrop::new) {
            // This frees the block once its entries are dropped, also if one of them panics.
            let _spare = Spare::<T>(block.last, PhantomData);
            // SAFETY: the block is not dropped as a chain, so its entries are dropped only here.
            unsafe {
                let start = start::<T>(block.last);
                ptr::slice_from_raw_parts_mut(start, block.len()).drop_in_place();
            }
        }
    }
}

/// There is something left to do only after a panic in `run`.
impl<T> Drop for DropBlocks<'_, T> {
    fn drop(&mut self) {
        self.run();
    }
}

/// The entries of a chain, a block at a time.
pub(crate) struct Blocks<'a, T> {
    chain: &'a Chain<T>,
    /// The block that comes next, or null after the last.
    upcoming: *mut Foot,
}

// SAFETY: it only reads the chain that it borrows.
unsafe impl<T: Sync> Send for Blocks<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Blocks<'_, T> {}

impl<'a, T> Iterator for Blocks<'a, T> {
    type Item = &'a [Entry<T>];

    #[inline]
    fn next(&mut self) -> Option<&'a [Entry<T>]> {
        let foot = self.upcoming;
        // SAFETY: the next block is null, or in the ring of the borrowed chain.
        unsafe {
            let after = foot.as_ref()?.next;
            self.upcoming = if foot == self.chain.last { ptr::null_mut() } else { after };
            Some(self.chain.entries_of(foot))
        }
    }
}

impl<'a, T> IntoIterator for &'a Chain<T> {
    type Item = &'a [Entry<T>];
    type IntoIter = Blocks<'a, T>;

    #[inline]
    fn into_iter(self) -> Blocks<'a, T> {
        self.blocks()
    }
}
