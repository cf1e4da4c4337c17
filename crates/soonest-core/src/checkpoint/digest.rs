//! A 64-bit digest of the numbers that soonest itself puts in a checkpoint.
//!
//! Keys use all 64 bits, so a tool that reads JSON numbers as doubles would move events, and no
//! other check would show it. Payloads are left out: only the bytes of a file can vouch for them.
//!
//! The digest takes in the name of the time type, the events, the labels, the layer's state and the
//! number of events, in that order. It is stored, so it may never change.

use super::Row;
use super::layer::Label;

#[derive(Clone, Copy, Debug)]
pub(super) struct Digest(u64);

impl Digest {
    pub(super) fn start(time_name: &str) -> Self {
        let bytes = time_name.bytes().map(u64::from);
        bytes.fold(Self(0).word(time_name.len() as u64), Self::word)
    }

    pub(super) fn event<T>(self, &(key, priority, _): &Row<T>) -> Self {
        self.word(key).word(priority.into())
    }

    pub(super) fn label(self, &(first, second, third): &Label) -> Self {
        self.word(first).word(second.into()).word(third.into())
    }

    pub(super) fn totals(self, state: &[u64], events: usize) -> Self {
        state.iter().copied().fold(self, Self::word).word(events as u64)
    }

    /// Takes in one word, by SplitMix64's step. That is a bijection, so a change to any single word
    /// always shows.
    #[inline]
    pub(super) fn word(self, word: u64) -> Self {
        let x = (self.0 ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self(x ^ (x >> 31))
    }

    pub(super) fn value(self) -> u64 {
        self.0
    }
}
