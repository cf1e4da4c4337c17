//! Saving a queue and loading it again, in any serde format.
//!
//! Every queue is `Serialize` and `Deserialize`. Its checkpoint holds the events in removal order
//! and nothing of the backend, so what one backend saves any other loads. In JSON:
//!
//! ```text
//! {"version":1,"time":"u64","events":[[KEY,PRIORITY,PAYLOAD],…],"handles":null,"checksum":[…]}
//! ```
//!
//! Loading verifies the payloads by serializing them again, so it needs them to be `Serialize` too.
//!
//! Deserialize a [`Checkpoint`] in place of the queue to get a [`CheckpointError`] that can be
//! matched on, to load into a queue chosen at run time, or to load payloads whose type has changed.
//! For a queue that lacks the two traits, this module serves as `#[serde(with = "…")]`.

mod checksum;
mod digest;
mod error;
mod format;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Event, EventQueue, Priority, Time};
use checksum::Checksum;
pub use error::CheckpointError;

/// The version of the format that this release writes.
pub const VERSION: u32 = 1;

/// An event as it is stored: the key of its time, its priority and its payload.
type Row<T> = (u64, Priority, T);

/// What an agenda's checkpoint adds: the serial of the next handle, and each event's handle.
#[doc(hidden)]
pub type Handles = (u32, Vec<(u64, u32, u32)>);

/// All of a checkpoint but its version and its checksum.
#[derive(Clone, Debug)]
struct Contents<T> {
    time: String,
    events: Vec<Row<T>>,
    handles: Option<Handles>,
}

/// A checkpoint that has been read, but not yet verified.
///
/// ```
/// use soonest_core::checkpoint::{Checkpoint, CheckpointError};
/// use soonest_heap::{EventQueue, HeapQueue};
///
/// let mut queue: HeapQueue<u8, f64> = HeapQueue::new();
/// queue.add(0.5, 7);
/// let bytes = postcard::to_allocvec(&queue)?;
///
/// let checkpoint: Checkpoint<u8> = postcard::from_bytes(&bytes)?;
/// let wrong = checkpoint.clone().restore(HeapQueue::<u8, u64>::new());
/// assert!(matches!(wrong, Err(CheckpointError::OtherTime { .. })));
///
/// let restored = checkpoint.restore(HeapQueue::<u8, f64>::new())?;
/// assert_eq!(restored.first_time(), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint<T> {
    /// Or the version, if it is not one that we can read.
    read: Result<(Contents<T>, Checksum), u32>,
    payloads: Payloads,
}

/// How far the payloads that were read may differ from those that were saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Payloads {
    Exact,
    /// Text formats may change the last digit of a float.
    FloatsRounded,
    Trusted,
}

impl<T: Serialize> Checkpoint<T> {
    /// Takes the payloads as they were read, without comparing them to their checksum. All else is
    /// still verified.
    ///
    /// This is for payloads that are meant to load as something other than what was saved, as when
    /// their type has gained a field with a default.
    #[must_use]
    pub fn trust_payloads(self) -> Self {
        Self { payloads: Payloads::Trusted, ..self }
    }

    /// Verifies the checkpoint, and adds its events to `queue`. O(n), and an add for each event.
    ///
    /// # Errors
    ///
    /// If the checkpoint is damaged, is an agenda's, is of another version or time type, or has an
    /// event that the queue cannot hold.
    pub fn restore<Q: EventQueue<Payload = T>>(self, mut queue: Q) -> Result<Q, CheckpointError> {
        let (events, None) = self.verify()? else { return Err(CheckpointError::OfAnAgenda) };
        queue.reserve(events.len());
        for event in events {
            queue.try_add(event)?;
        }
        Ok(queue)
    }

    /// The events in removal order and, if an agenda saved them, their handles.
    #[doc(hidden)]
    pub fn verify<K: Time>(
        self,
    ) -> Result<(impl ExactSizeIterator<Item = Event<T, K>>, Option<Handles>), CheckpointError>
    {
        let (contents, checksum) = self.read.map_err(CheckpointError::UnknownVersion)?;
        checksum.verify_frame(&contents)?;
        if contents.time != K::kind() {
            return Err(CheckpointError::OtherTime { saved: contents.time, wanted: K::kind() });
        }
        checksum.verify_payloads(&contents, self.payloads)?;

        let Contents { events, handles, .. } = contents;
        if !events.iter().all(|&(key, ..)| is_key::<K>(key)) {
            return Err(CheckpointError::Damaged("a key stands for no time"));
        }
        if !events.is_sorted_by_key(|&(key, priority, _)| (key, priority)) {
            return Err(CheckpointError::Damaged("its events are out of order"));
        }
        let event = |(key, priority, payload)| Event { time: K::from_key(key), priority, payload };
        Ok((events.into_iter().map(event), handles))
    }
}

fn is_key<K: Time>(key: u64) -> bool {
    K::MAX.to_key().is_ok_and(|max| key <= max) && K::from_key(key).to_key() == Ok(key)
}

/// Writes a queue's checkpoint. O(n log n).
///
/// # Errors
///
/// Those of the serializer and of the payloads.
pub fn serialize<Q, S>(queue: &Q, serializer: S) -> Result<S::Ok, S::Error>
where
    Q: EventQueue<Payload: Serialize>,
    S: Serializer,
{
    serialize_events(queue.iter_in_order(), None, serializer)
}

/// Writes the checkpoint of events that are in removal order.
#[doc(hidden)]
pub fn serialize_events<T: Serialize, K: Time, S: Serializer>(
    events: impl Iterator<Item = Event<T, K>>,
    handles: Option<Handles>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let row = |event: Event<T, K>| Ok((event.time.to_key()?, event.priority, event.payload));
    let events = events.map(row).collect::<Result<_, _>>();
    let events = events.map_err(<S::Error as ser::Error>::custom::<crate::TimeError>)?;
    Contents { time: K::kind().into(), events, handles }.serialize(serializer)
}

/// Reads a checkpoint into a new queue. O(n), and an add for each event.
///
/// # Errors
///
/// Those of the deserializer, and those of [`Checkpoint::restore`] as its custom errors.
pub fn deserialize<'de, Q, D>(deserializer: D) -> Result<Q, D::Error>
where
    Q: EventQueue<Payload: Serialize + Deserialize<'de>> + Default,
    D: Deserializer<'de>,
{
    Checkpoint::deserialize(deserializer)?.restore(Q::default()).map_err(de::Error::custom)
}
