//! A sorted list of places, from which any one can be removed without leaving a trace.
//!
//! It is kept in short chunks, so an insertion or a removal moves few places. No chunk is empty
//! unless it is the only one. After the first, any two neighbours hold more than half a chunk.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;
use core::ops::Deref;

use soonest_core::threshold;

use crate::position::Place;

/// The most places in a chunk.
const CHUNK: usize = threshold!(32, [2, 8, 7]);

#[derive(Clone, Default)]
pub(super) struct List {
    chunks: VecDeque<Chunk>,
    len: usize,
    /// A copy of the first place, which is asked for far more often than it changes.
    first: Option<Place>,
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
        self.first.as_ref()
    }

    #[inline]
    pub(super) fn last(&self) -> Option<&Place> {
        self.chunks.back()?.last()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Place> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// Adds sorted places that come after all the others. They are no more than a chunk holds.
    #[inline]
    pub(super) fn extend(&mut self, places: &[Place]) {
        debug_assert!(places.len() <= CHUNK && self.last().into_iter().chain(places).is_sorted());
        match self.chunks.back_mut() {
            Some(chunk) if chunk.len() + places.len() <= CHUNK => chunk.extend(places),
            _ => self.add_chunk(places),
        }
        self.len += places.len();
        self.first = self.first.or(places.first().copied());
    }

    /// The first chunk grows as it fills, since most lists stay short.
    #[cold]
    fn add_chunk(&mut self, places: &[Place]) {
        let mut chunk = Chunk::with_capacity(if self.is_empty() { 0 } else { CHUNK });
        chunk.extend(places);
        self.chunks.push_back(chunk);
    }

    #[inline]
    pub(super) fn insert(&mut self, place: Place) {
        let index = self.search(place);
        match self.chunks.get_mut(index) {
            Some(chunk) if !chunk.is_full() => {
                chunk.insert(place);
                self.len += 1;
                self.copy_first();
            }
            _ => self.insert_with_new_chunk(index, place),
        }
    }

    #[cold]
    #[inline(never)]
    fn insert_with_new_chunk(&mut self, index: usize, place: Place) {
        if self.last().is_none_or(|last| *last < place) {
            return self.extend(&[place]);
        }
        let later = self.chunks[index].split();
        self.chunks.insert(index + 1, later);
        self.insert(place);
    }

    #[inline]
    pub(super) fn pop_first(&mut self) -> Option<Place> {
        let first = self.first?;
        self.chunks[0].pop_first();
        self.count_removal(0);
        Some(first)
    }

    /// Removes a place that is in the list.
    #[inline]
    pub(super) fn remove(&mut self, place: Place) {
        let index = self.search(place);
        self.chunks[index].remove(place.slot);
        self.count_removal(index);
    }

    /// The first chunk that does not end before this place, or else the last. Most are near the head.
    #[inline]
    fn search(&self, place: Place) -> usize {
        let is_before = |chunk: &Chunk| chunk.last().is_some_and(|last| last.is_before(&place));
        if self.chunks.len() <= 1 || !is_before(&self.chunks[0]) {
            return 0;
        }
        self.chunks.partition_point(is_before).min(self.chunks.len() - 1)
    }

    #[inline]
    fn count_removal(&mut self, index: usize) {
        self.len -= 1;
        // The first chunk is not merged while it has places, since it is soon used up anyway.
        let sparse = if index == 0 { 0 } else { CHUNK / 2 };
        if self.chunks.len() > 1 && self.chunks[index].len() <= sparse {
            self.merge_around(index);
        }
        self.copy_first();
    }

    #[inline]
    fn copy_first(&mut self) {
        self.first = self.chunks[0].first().copied();
    }

    /// Merges a chunk with the next one and with the one before, where the two are sparse enough.
    #[inline(never)]
    fn merge_around(&mut self, index: usize) {
        for later in [index + 1, index] {
            if (1..self.chunks.len()).contains(&later) {
                let lens = [self.chunks[later - 1].len(), self.chunks[later].len()];
                if lens[0] == 0 {
                    self.chunks.remove(later - 1);
                } else if lens[1] == 0 || lens[0] + lens[1] <= CHUNK / 2 {
                    let chunk = self.chunks.remove(later).unwrap_or_default();
                    self.chunks[later - 1].extend(&chunk);
                }
            }
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.chunks.retain(|chunk| !chunk.is_empty());
        self.chunks.shrink_to_fit();
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.chunks.capacity() * size_of::<Chunk>()
            + self.chunks.iter().map(Chunk::allocated_bytes).sum::<usize>()
    }

    pub(super) fn check_invariants(&self) {
        assert_eq!(self.iter().count(), self.len, "the count of places");
        assert!(self.iter().is_sorted(), "the list is sorted");
        assert_eq!(self.first(), self.iter().next(), "the copy of the first place");
        let lens: Vec<_> = self.chunks.iter().map(|chunk| chunk.len()).collect();
        assert!(lens.len() == 1 || !lens.contains(&0), "no chunk is empty");
        let mut pairs = lens.windows(2).skip(1);
        assert!(pairs.all(|pair| pair[0] + pair[1] > CHUNK / 2), "sparse chunks are merged");
    }
}

/// A short sorted stretch of a list, with room at both ends. It derefs to its places.
#[derive(Clone, Default)]
struct Chunk {
    /// The places from `start` on. What is before that is room.
    buffer: Vec<Place>,
    start: usize,
}

impl Deref for Chunk {
    type Target = [Place];

    #[inline]
    fn deref(&self) -> &[Place] {
        self.buffer.get(self.start..).unwrap_or_default()
    }
}

impl Chunk {
    fn with_capacity(capacity: usize) -> Self {
        Self { buffer: Vec::with_capacity(capacity), start: 0 }
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.len() == CHUNK
    }

    /// Adds places that come after all the others.
    #[inline]
    fn extend(&mut self, places: &[Place]) {
        if self.buffer.capacity() - self.buffer.len() < places.len() {
            self.make_room_behind(places.len());
        }
        self.buffer.extend_from_slice(places);
    }

    #[inline(never)]
    fn make_room_behind(&mut self, room: usize) {
        self.buffer.drain(..self.start);
        self.start = 0;
        self.buffer.reserve_exact((self.len() + room + 3).min(CHUNK - self.len()));
    }

    /// Searching and shifting share one loop, from the nearer end, so only its end is mispredicted.
    #[inline]
    fn insert(&mut self, place: Place) {
        if self.start > 0 && self.get(self.len() / 2).is_none_or(|middle| place.is_before(middle)) {
            self.start -= 1;
            let (places, mut hole) = (&mut self.buffer[self.start..], 0);
            while let Some(&next) = places.get(hole + 1).filter(|next| next.is_before(&place)) {
                places[hole] = next;
                hole += 1;
            }
            places[hole] = place;
        } else {
            self.extend(&[place]);
            let places = &mut self.buffer[self.start..];
            let mut hole = places.len() - 1;
            while hole > 0 && place.is_before(&places[hole - 1]) {
                places[hole] = places[hole - 1];
                hole -= 1;
            }
            places[hole] = place;
        }
    }

    #[inline]
    fn pop_first(&mut self) {
        self.start += 1;
    }

    /// Removes the place of a slot, which is here.
    #[inline]
    fn remove(&mut self, slot: u32) {
        let (places, mut at) = (&mut self.buffer[self.start..], 0);
        // The places before it each move up by one, and the last of those moves overwrites it.
        let mut carried = places[0];
        while carried.slot != slot {
            at += 1;
            carried = mem::replace(&mut places[at], carried);
        }
        self.start += 1;
    }

    /// Gives away the later half.
    fn split(&mut self) -> Self {
        let mut later = Self::with_capacity(CHUNK);
        later.extend(&self[self.len() / 2..]);
        self.buffer.truncate(self.buffer.len() - later.len());
        later
    }

    fn allocated_bytes(&self) -> usize {
        self.buffer.capacity() * size_of::<Place>()
    }
}
