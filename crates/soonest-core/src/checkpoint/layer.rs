//! How a collection that is built on a queue stores its own state in a checkpoint.
//!
//! This is for soonest's own crates. The state is plain numbers, which core stores and guards with
//! the digest, but does not interpret.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use super::write::write;
use super::{Checkpoint, CheckpointError, time_name};
use crate::Time;
use crate::backend::Entry;

/// What a collection stores about one event. The format fixes its shape, so that a checkpoint can be
/// read and verified before it is known which kind of collection saved it.
pub type Label = (u64, u32, u32);

/// What a collection stores beside its events.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer<L = Vec<Label>> {
    /// The kind of collection. No other kind loads the checkpoint.
    pub name: String,
    /// What it stores about itself as a whole.
    pub state: Vec<u64>,
    /// What it stores about each event, in removal order.
    pub labels: L,
}

/// Returns a checkpoint's events in removal order, and its layer, which must be called `name`.
pub fn verify<T, K: Time>(
    checkpoint: Checkpoint<T>,
    name: &'static str,
) -> Result<(impl ExactSizeIterator<Item = Entry<T>>, Layer), CheckpointError> {
    let contents = checkpoint.contents.map_err(CheckpointError::UnknownVersion)?;
    if !contents.matches_its_digest() {
        return Err(CheckpointError::Damaged("its checksum does not match"));
    }
    time_name::check::<K>(&contents.time, contents.version)?;
    if contents.layer.name != name {
        return Err(CheckpointError::OtherCollection { saved: contents.layer.name, wanted: name });
    }
    contents.events.iter().try_for_each(|&(key, ..)| time_from_key::<K>(key).map(drop))?;
    if !contents.events.is_sorted_by_key(|&(key, priority, _)| (key, priority)) {
        return Err(CheckpointError::Damaged("its events are out of order"));
    }
    let entry = |(key, priority, payload)| Entry { key, priority, payload };
    Ok((contents.events.into_iter().map(entry), contents.layer))
}

/// The time that a stored key stands for, or an error if no time has that key.
pub fn time_from_key<K: Time>(key: u64) -> Result<K, CheckpointError> {
    let in_range = K::latest().to_key().is_ok_and(|max| key <= max);
    let time = in_range.then(|| K::from_key(key)).filter(|time| time.to_key() == Ok(key));
    time.ok_or(CheckpointError::Damaged("a key stands for no time"))
}
