use std::collections::BTreeSet;

use soonest_core::Priority;

/// An event with its types erased. Records sort in the order of removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Record {
    /// The key of its time.
    pub key: u64,
    /// Its priority.
    pub priority: Priority,
    /// What its payload holds: the number of adds before it.
    pub id: u32,
}

impl Record {
    /// A hash of all three fields.
    pub(crate) fn digest(self) -> u64 {
        scramble(scramble(self.key) ^ (u64::from(self.priority) << 32 | u64::from(self.id)))
    }
}

/// The contract's order, in a form too simple to be wrong: a sorted set.
///
/// ```
/// use soonest_conformance::{Model, Record};
///
/// let late = Record { key: 21, priority: 0, id: 0 };
/// let tied = [1, 2].map(|id| Record { key: 20, priority: 5, id });
/// let urgent = Record { key: 20, priority: 4, id: 3 };
///
/// let model = Model::from([late, tied[0], tied[1], urgent]);
/// assert!(model.into_iter().eq([urgent, tied[0], tied[1], late]));
/// ```
pub type Model = BTreeSet<Record>;

/// SplitMix64: the same number always gives the same random-looking bits.
pub(crate) fn scramble(number: u64) -> u64 {
    let mut bits = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A random-looking number of at most `bits` bits.
pub(crate) fn noise(number: u64, bits: u8) -> u64 {
    scramble(number).unbounded_shr(64u32.saturating_sub(bits.into()))
}
