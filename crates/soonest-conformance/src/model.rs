//! What every queue is compared with: a sorted set of events.

use std::collections::BTreeSet;

use soonest_core::Priority;

use crate::rng::scramble;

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
