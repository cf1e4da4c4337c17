//! An agenda's checkpoint is a queue's, and the handles.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use soonest_core::backend::Entry;
use soonest_core::checkpoint::CheckpointError::{Damaged, OfAQueue};
use soonest_core::checkpoint::{Checkpoint, CheckpointError, serialize_events};
use soonest_core::{AddError, EventQueue};

use crate::handle::Mint;
use crate::slots::{Pending, Slots};
use crate::{Agenda, Handle, Ticket};

impl Handle {
    fn to_numbers(self) -> (u64, u32, u32) {
        (self.origin.get(), self.serial, self.home)
    }

    fn from_numbers((origin, serial, home): (u64, u32, u32)) -> Option<Self> {
        Some(Self { origin: NonZeroU64::new(origin)?, serial, home })
    }
}

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_numbers().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_numbers(Deserialize::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("the handle is damaged"))
    }
}

impl<T: Serialize, Q: EventQueue<Payload = Ticket>> Agenda<T, Q> {
    /// Verifies a checkpoint, and makes its agenda over `queue`. O(n log n).
    ///
    /// The handles of its events are honoured, and find them in O(log n).
    ///
    /// # Errors
    ///
    /// If the checkpoint is damaged, is a queue's, is of another version or time type, or has an
    /// event that the queue cannot hold.
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn restore(checkpoint: Checkpoint<T>, queue: Q) -> Result<Self, CheckpointError> {
        let mut agenda = Self::with_queue(queue);
        let (events, handles) = checkpoint.verify::<Q::Time>()?;
        let (next_serial, handles) = handles.ok_or(OfAQueue)?;
        if handles.len() != events.len() {
            return Err(Damaged("its handles do not match its events"));
        }

        let mut pending = Vec::with_capacity(events.len());
        for (slot, (event, handle)) in (0..).zip(events.zip(handles)) {
            let handle = Handle::from_numbers(handle).ok_or(Damaged("a handle is not valid"))?;
            if let Err(reason) = agenda.tickets.issue(slot, event.time, event.priority) {
                return Err(AddError { event, reason }.into());
            }
            pending.push(Pending { handle, entry: Entry::from_event(event)? });
        }
        agenda.slots = Slots::packed(pending, Mint::starting_at(next_serial));
        if agenda.slots.repeats_a_handle() {
            return Err(Damaged("two events have the same handle"));
        }
        Ok(agenda)
    }
}

/// Writes a checkpoint, which an agenda over any backend can load.
impl<T: Serialize, Q: EventQueue<Payload = Ticket>> Serialize for Agenda<T, Q> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.entries_in_order().map(|(handle, event)| (handle.to_numbers(), event));
        let (handles, events): (Vec<_>, Vec<_>) = entries.unzip();
        let handles = (self.slots.mint().next_serial(), handles);
        serialize_events(events.into_iter(), Some(handles), serializer)
    }
}

/// Loads a checkpoint, as [`restore`](Agenda::restore) does.
impl<'de, T, Q> Deserialize<'de> for Agenda<T, Q>
where
    T: Serialize + Deserialize<'de>,
    Q: EventQueue<Payload = Ticket> + Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let checkpoint = Checkpoint::deserialize(deserializer)?;
        Self::restore(checkpoint, Q::default()).map_err(de::Error::custom)
    }
}
