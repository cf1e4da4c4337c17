//! A short sorted stretch of a [list](super::list), with room at both ends.

use alloc::vec::Vec;
use core::mem;
use core::ops::Deref;

use soonest_core::threshold;

use super::Place;

/// The most places in a chunk.
pub(super) const CHUNK: usize = threshold!(32, [2, 8, 7]);

/// It derefs to its places.
#[derive(Clone, Default)]
pub(super) struct Chunk {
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
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { buffer: Vec::with_capacity(capacity), start: 0 }
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.len() == CHUNK
    }

    /// Adds places that come after all the others.
    #[inline]
    pub(super) fn extend(&mut self, places: &[Place]) {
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
    pub(super) fn insert(&mut self, place: Place) {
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
    pub(super) fn pop_first(&mut self) {
        self.start += 1;
    }

    /// Removes the place of a slot, which is here.
    #[inline]
    pub(super) fn remove(&mut self, slot: u32) {
        let (places, mut at) = (&mut self.buffer[self.start..], 0);
        let mut carried = places[0];
        while carried.slot != slot {
            at += 1;
            carried = mem::replace(&mut places[at], carried);
        }
        self.start += 1;
    }

    /// Gives away the later half.
    pub(super) fn split(&mut self) -> Self {
        let mut later = Self::with_capacity(CHUNK);
        later.extend(&self[self.len() / 2..]);
        self.buffer.truncate(self.buffer.len() - later.len());
        later
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.buffer.capacity() * size_of::<Place>()
    }
}
