//! Saving a queue and loading it again, in any serde format.
//!
//! Every queue is `Serialize` and `Deserialize`. Its checkpoint holds the events in removal order
//! and nothing of the backend, so what one backend saves any other loads. Loading checks the
//! version, the type of time, the times and their order. Payloads are stored as a `Vec` stores
//! them.
//!
//! Deserialize a [`Checkpoint`] in place of the queue to get a [`CheckpointError`] that can be
//! matched on, or to load into a queue chosen at run time. For a queue that lacks the two traits,
//! this module serves as `#[serde(with = "…")]`.

mod digest;
mod error;
#[doc(hidden)]
pub mod layer;
mod read;
mod time_name;
mod write;

use alloc::vec::Vec;
use core::iter;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::backend::Entry;
use crate::{EventQueue, Priority};
pub use error::CheckpointError;
use layer::Layer;
use read::Contents;

/// The version of the format that this release writes. It reads all earlier ones too.
pub const VERSION: u32 = 2;

/// The name of the layer in the checkpoint of a plain queue.
const QUEUE: &str = "queue";

/// An event as it is stored: the key of its time, its priority and its payload.
type Row<T> = (u64, Priority, T);

/// A checkpoint that has been read, but not yet verified.
///
/// ```
/// use soonest::checkpoint::{Checkpoint, CheckpointError};
/// use soonest::Queue;
///
/// let mut queue: Queue<u8, f64> = Queue::new();
/// queue.add(0.5, 7);
/// let bytes = postcard::to_allocvec(&queue)?;
///
/// let checkpoint: Checkpoint<u8> = postcard::from_bytes(&bytes)?;
/// let wrong = checkpoint.clone().restore(Queue::<u8, u64>::new());
/// assert!(matches!(wrong, Err(CheckpointError::OtherTime { .. })));
///
/// let restored = checkpoint.restore(Queue::<u8, f64>::new())?;
/// assert_eq!(restored.first_time(), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint<T> {
    /// The error is the version, if it is not one that this release reads.
    contents: Result<Contents<T>, u32>,
}

impl<T> Checkpoint<T> {
    /// Verifies the checkpoint, and adds its events to `queue`. Costs one add for each event.
    ///
    /// # Errors
    ///
    /// If the checkpoint is damaged, is not a plain queue's, is of an unknown version or another
    /// type of time, or has an event that the queue cannot hold.
    pub fn restore<Q: EventQueue<Payload = T>>(self, mut queue: Q) -> Result<Q, CheckpointError> {
        let (entries, _) = layer::verify::<T, Q::Time>(self, QUEUE)?;
        queue.reserve(entries.len());
        for entry in entries {
            queue.try_add(entry.into_event())?;
        }
        Ok(queue)
    }
}

/// Writes a queue's checkpoint. Costs what [`iter_in_order`](EventQueue::iter_in_order) does.
///
/// # Errors
///
/// Those of the serializer and of the payloads.
pub fn serialize<Q, S>(queue: &Q, serializer: S) -> Result<S::Ok, S::Error>
where
    Q: EventQueue<Payload: Serialize>,
    S: Serializer,
{
    let entry = |event| Entry::from_event(event).expect("a time that a queue holds has a key");
    let entries = || queue.iter_in_order().map(entry);
    let layer = Layer { name: QUEUE.into(), state: Vec::new(), labels: iter::empty };
    layer::write::<Q::Time, _, _, _, _>(entries, layer, serializer)
}

/// Reads a checkpoint into a new queue. Costs one add for each event.
///
/// # Errors
///
/// Those of the deserializer, and those of [`Checkpoint::restore`] as its custom errors.
pub fn deserialize<'de, Q, D>(deserializer: D) -> Result<Q, D::Error>
where
    Q: EventQueue<Payload: Deserialize<'de>> + Default,
    D: Deserializer<'de>,
{
    Checkpoint::deserialize(deserializer)?.restore(Q::default()).map_err(de::Error::custom)
}
