//! A vector in chunks of bounded size, so that growing never copies more than one chunk.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::iter::Flatten;
use core::ops::{Index, IndexMut};
use core::{mem, slice};

use soonest_core::threshold;

/// The items in a chunk. The list of chunks for a million then takes 6 KB, and stays in the cache.
const CHUNK: usize = threshold!(4096, [2, 512, 8]);

pub(crate) type Iter<'a, T> = Flatten<slice::Iter<'a, Vec<T>>>;

/// Item `i` is in chunk `i / CHUNK`. Chunks that were reserved or cleared may be empty.
pub(crate) struct Chunks<T> {
    chunks: Vec<Vec<T>>,
    len: u32,
    /// The sum of the chunks' capacities.
    capacity: usize,
}

impl<T> Chunks<T> {
    pub(crate) const fn new() -> Self {
        Self { chunks: Vec::new(), len: 0, capacity: 0 }
    }

    fn of(chunks: Vec<Vec<T>>, len: u32) -> Self {
        Self { capacity: chunks.iter().map(Vec::capacity).sum(), chunks, len }
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        self.chunks.get(index as usize / CHUNK)?.get(index as usize % CHUNK)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.chunks.get_mut(index as usize / CHUNK)?.get_mut(index as usize % CHUNK)
    }

    /// The items from this one to the end of its chunk.
    #[inline]
    pub(crate) fn rest_of_chunk(&self, index: u32) -> &[T] {
        &self.chunks[index as usize / CHUNK][index as usize % CHUNK..]
    }

    pub(crate) fn iter(&self) -> Iter<'_, T> {
        self.chunks.iter().flatten()
    }

    /// The first chunk doubles as it fills, and the others are allocated whole.
    pub(crate) fn push(&mut self, item: T) {
        let len = self.len as usize;
        let chunk = self.chunk(len / CHUNK);
        let before = chunk.capacity();
        if chunk.len() == before {
            chunk.reserve_exact(len.max(4).min(CHUNK - chunk.len()));
        }
        chunk.push(item);
        self.capacity += chunk.capacity() - before;
        self.len += 1;
    }

    /// The chunk of this number, which is made if it is the next.
    fn chunk(&mut self, number: usize) -> &mut Vec<T> {
        if number == self.chunks.len() {
            self.chunks.push(Vec::new());
        }
        &mut self.chunks[number]
    }

    /// Makes room for `total` items in all.
    pub(crate) fn try_reserve(&mut self, total: usize) -> Result<(), TryReserveError> {
        for number in self.len as usize / CHUNK..total.div_ceil(CHUNK) {
            let chunk = self.chunk(number);
            let (wanted, before) = (total.min(CHUNK), chunk.capacity());
            if before < wanted {
                chunk.try_reserve_exact(wanted.max(2 * before).min(CHUNK) - chunk.len())?;
                self.capacity += chunk.capacity() - before;
            }
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        // The chunks are away while the items are dropped, which may panic.
        let Self { mut chunks, .. } = mem::replace(self, Self::new());
        chunks.iter_mut().for_each(Vec::clear);
        *self = Self::of(chunks, 0);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.chunks.retain(|chunk| !chunk.is_empty());
        self.chunks.iter_mut().for_each(Vec::shrink_to_fit);
        self.chunks.shrink_to_fit();
        *self = Self::of(mem::take(&mut self.chunks), self.len);
    }

    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<Vec<T>>() + self.capacity() * size_of::<T>()
    }
}

impl<T: Clone> Clone for Chunks<T> {
    fn clone(&self) -> Self {
        Self::of(self.chunks.clone(), self.len)
    }
}

impl<T> Index<u32> for Chunks<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }
}

impl<T> IndexMut<u32> for Chunks<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }
}
