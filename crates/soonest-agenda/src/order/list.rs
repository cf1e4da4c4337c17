//! A sorted list of places, from which any one can be removed without leaving a trace.
//!
//! It is kept in short chunks, so an insertion or a removal moves few places. No chunk is empty
//! unless it is the only one, and any two neighbours hold more than half a chunk between them.

use alloc::collections::VecDeque;

use soonest_core::threshold;

use super::Place;

/// The most places in a chunk.
const CHUNK: usize = threshold!(64, [2, 8, 5]);

#[derive(Clone, Default)]
pub(super) struct List {
    chunks: VecDeque<VecDeque<Place>>,
    len: usize,
}

impl List {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(super) fn first(&self) -> Option<&Place> {
        if self.is_empty() { None } else { self.chunks.front()?.front() }
    }

    #[inline]
    pub(super) fn last(&self) -> Option<&Place> {
        self.chunks.back()?.back()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Place> {
        self.chunks.iter().flatten()
    }

    /// Adds a place that comes after all the others.
    #[inline]
    pub(super) fn push(&mut self, place: Place) {
        debug_assert!(self.last().is_none_or(|last| *last < place));
        match self.chunks.back_mut() {
            Some(chunk) if chunk.len() < CHUNK => chunk.push_back(place),
            _ => self.push_chunk(place),
        }
        self.len += 1;
    }

    /// The first chunk grows as it fills, since most lists stay short.
    #[cold]
    fn push_chunk(&mut self, place: Place) {
        let mut chunk = VecDeque::with_capacity(if self.is_empty() { 4 } else { CHUNK });
        chunk.push_back(place);
        self.chunks.push_back(chunk);
    }

    pub(super) fn insert(&mut self, place: Place) {
        if self.last().is_none_or(|last| *last < place) {
            return self.push(place);
        }
        let (index, at) = self.search(place);
        let chunk = &mut self.chunks[index];
        if chunk.len() < CHUNK {
            chunk.insert(at, place);
            self.len += 1;
        } else {
            let mut later = VecDeque::with_capacity(CHUNK);
            later.extend(chunk.drain(CHUNK / 2..));
            self.chunks.insert(index + 1, later);
            self.insert(place);
        }
    }

    #[inline]
    pub(super) fn pop_first(&mut self) -> Option<Place> {
        if self.is_empty() {
            return None;
        }
        let first = self.chunks[0].pop_front();
        self.count_removal(0);
        first
    }

    /// Removes a place that is in the list.
    pub(super) fn remove(&mut self, place: Place) {
        let (index, at) = if self.first() == Some(&place) { (0, 0) } else { self.search(place) };
        let removed = self.chunks[index].remove(at);
        debug_assert_eq!(removed, Some(place));
        self.count_removal(index);
    }

    /// The chunk and the index of the first place that is not before this one.
    fn search(&self, place: Place) -> (usize, usize) {
        // Without branches, since each comparison of a binary search is a toss-up.
        let is_before =
            |other: &Place| other.rank() < place.rank() | u128::from(other.seq < place.seq);
        let index = self.chunks.partition_point(|chunk| chunk.back().is_some_and(is_before));
        (index, self.chunks[index].partition_point(is_before))
    }

    #[inline]
    fn count_removal(&mut self, index: usize) {
        self.len -= 1;
        if self.chunks.len() > 1 && self.chunks[index].len() <= CHUNK / 2 {
            self.merge_around(index);
        }
    }

    fn merge_around(&mut self, index: usize) {
        for later in [index + 1, index] {
            if (1..self.chunks.len()).contains(&later) {
                let lens = [self.chunks[later - 1].len(), self.chunks[later].len()];
                if lens[0] == 0 {
                    self.chunks.remove(later - 1);
                } else if lens[1] == 0 || lens[0] + lens[1] <= CHUNK / 2 {
                    let chunk = self.chunks.remove(later).unwrap_or_default();
                    self.chunks[later - 1].extend(chunk);
                }
            }
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.chunks.retain(|chunk| !chunk.is_empty());
        self.chunks.shrink_to_fit();
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<VecDeque<Place>>()
            + self.chunks.iter().map(VecDeque::capacity).sum::<usize>() * size_of::<Place>()
    }

    pub(super) fn check_invariants(&self) {
        assert_eq!(self.iter().count(), self.len, "the count of places");
        assert!(self.iter().is_sorted(), "the list is sorted");
        for (earlier, later) in self.chunks.iter().zip(self.chunks.iter().skip(1)) {
            assert!(!earlier.is_empty() && !later.is_empty(), "no chunk is empty");
            assert!(earlier.len() + later.len() > CHUNK / 2, "sparse chunks are merged");
        }
    }
}
