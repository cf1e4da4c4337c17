//! A chain for each bucket number, and the moving of entries into them.

#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::slice;

use soonest_core::backend::Entry;

use crate::chain::{Chain, Pool};
use crate::occupancy::Occupancy;
use crate::tuning::BLOCK;

pub(crate) struct Rack<T> {
    chains: Vec<Chain<T>>,
    /// The buckets whose chains are not empty.
    occupied: Occupancy,
    pub(crate) pool: Pool<T>,
}

impl<T> Rack<T> {
    pub(crate) fn new() -> Self {
        Self { chains: Vec::new(), occupied: Occupancy::default(), pool: Pool::new() }
    }

    /// Makes sure that there are this many buckets.
    pub(crate) fn grow(&mut self, buckets: usize) {
        if self.chains.len() < buckets {
            self.chains.resize_with(buckets, Chain::default);
            self.occupied.grow(buckets);
        }
    }

    #[inline]
    pub(crate) fn chain(&self, bucket: usize) -> &Chain<T> {
        &self.chains[bucket]
    }

    pub(crate) fn chains(&self) -> &[Chain<T>] {
        &self.chains
    }

    /// The occupied bucket of the largest number.
    #[inline]
    pub(crate) fn first(&mut self) -> Option<usize> {
        self.occupied.largest()
    }

    /// The occupied buckets, from the largest number down.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = usize> {
        self.occupied.iter()
    }

    #[inline]
    pub(crate) fn take(&mut self, bucket: usize) -> Chain<T> {
        self.occupied.remove(bucket);
        mem::take(&mut self.chains[bucket])
    }

    /// Gives a chain to an empty bucket.
    #[inline]
    pub(crate) fn put(&mut self, bucket: usize, chain: Chain<T>) {
        if chain.len() > 0 {
            self.occupied.insert(bucket);
            self.chains[bucket] = chain;
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, bucket: usize, entry: Entry<T>) {
        self.chains[bucket].push(entry, &mut self.pool, || self.occupied.insert(bucket));
    }

    /// Moves each entry of `chain` to the back of its bucket.
    #[inline(always)]
    pub(crate) fn scatter_chain(
        &mut self,
        mut chain: Chain<T>,
        bucket_of: impl Fn(&Entry<T>) -> usize,
    ) {
        while let Some(batch) = chain.pop_batch() {
            let batch = ManuallyDrop::new(batch);
            // SAFETY: the batch is not dropped, and draining into `forget` drops no entry.
            unsafe { self.scatter(batch.entries(), &bucket_of) };
            self.pool.put(ManuallyDrop::into_inner(batch).drain(mem::forget));
        }
    }

    /// The same for the entries of a vector.
    #[inline(always)]
    pub(crate) fn scatter_vec(
        &mut self,
        entries: &mut Vec<Entry<T>>,
        bucket_of: impl Fn(&Entry<T>) -> usize,
    ) {
        let len = entries.len();
        // SAFETY: a vector of no length drops no entry, and its buffer still holds them.
        unsafe {
            entries.set_len(0);
            for block in slice::from_raw_parts(entries.as_ptr(), len).chunks(BLOCK) {
                self.scatter(block, &bucket_of);
            }
        }
    }

    /// Claims a slot for each of at most a block of entries, and only then copies them.
    ///
    /// Were the two done in turn, each load of a chain's length would wait until the address of the
    /// entry before it was known, as that store might overlap it. Apart, hold is a fifth faster.
    ///
    /// # Safety
    ///
    /// The entries are moved: the caller must not use or drop them afterwards, even after a panic.
    #[inline(always)]
    unsafe fn scatter(&mut self, entries: &[Entry<T>], bucket_of: impl Fn(&Entry<T>) -> usize) {
        /// Writes the slots that were claimed, also if a failed allocation unwinds.
        struct Claimed<'a, T> {
            entries: &'a [Entry<T>],
            slots: &'a mut [MaybeUninit<*mut Entry<T>>],
            len: usize,
        }

        impl<T> Drop for Claimed<'_, T> {
            #[inline(always)]
            fn drop(&mut self) {
                for (slot, entry) in self.slots[..self.len].iter().zip(self.entries) {
                    // SAFETY: the first `len` are slots of chains, each claimed for its entry.
                    unsafe { slot.assume_init().copy_from_nonoverlapping(entry, 1) };
                }
            }
        }

        let mut slots = [MaybeUninit::uninit(); BLOCK];
        let mut claimed = Claimed { entries, slots: &mut slots[..entries.len()], len: 0 };
        let chains = &mut self.chains[..];
        for (slot, entry) in claimed.slots.iter_mut().zip(entries) {
            let bucket = bucket_of(entry);
            let on_grow = || self.occupied.insert(bucket);
            // SAFETY: `claimed` writes the slot before anything else can use the chain.
            slot.write(unsafe { chains[bucket].claim(&mut self.pool, on_grow) });
            claimed.len += 1;
        }
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.chains.capacity() * size_of::<Chain<T>>()
            + self.occupied().map(|bucket| self.chains[bucket].allocated_bytes()).sum::<usize>()
            + self.occupied.allocated_bytes()
            + self.pool.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self) {
        let held = (0..self.chains.len()).rev().filter(|&bucket| self.chains[bucket].len() > 0);
        assert!(held.eq(self.occupied()), "the occupied buckets are those with entries");
    }
}

impl<T: Clone> Clone for Rack<T> {
    fn clone(&self) -> Self {
        Self { chains: self.chains.clone(), occupied: self.occupied.clone(), pool: Pool::new() }
    }
}
