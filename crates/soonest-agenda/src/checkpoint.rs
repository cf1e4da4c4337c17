//! Saving and loading an agenda. Its checkpoint is a queue's, with each event's handle as its
//! label.

use alloc::vec;
use alloc::vec::Vec;
use core::num::NonZeroU64;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use soonest_core::checkpoint::CheckpointError::Damaged;
use soonest_core::checkpoint::layer::{self, Layer};
use soonest_core::checkpoint::{Checkpoint, CheckpointError};
use soonest_core::{AddError, EventQueue, Time};

use crate::generator::HandleGenerator;
use crate::slots::{Pending, Slots};
use crate::{Agenda, Handle, Ticket};

/// The name of the agenda's layer in a checkpoint.
const AGENDA: &str = "agenda";

impl HandleGenerator {
    /// The next serial, and the origin if later ones are to follow from it.
    fn to_state(&self) -> Vec<u64> {
        let mut state = vec![self.serial.into()];
        state.extend(self.has_identity.then_some(self.origin.get()));
        state
    }

    /// The generator for an agenda that is loaded, which is a copy of the one that was saved.
    fn from_state(state: &[u64]) -> Option<Self> {
        match *state {
            [serial] => Some(Self::random(serial.try_into().ok()?)),
            [serial, origin] => {
                let (origin, serial) = (NonZeroU64::new(origin)?, serial.try_into().ok()?);
                Some(Self { origin, serial, has_identity: true }.fork())
            }
            _ => None,
        }
    }
}

impl<T, Q: EventQueue<Payload = Ticket>> Agenda<T, Q> {
    /// Verifies a checkpoint, and makes its agenda over `queue`. O(n log n).
    ///
    /// The handles of its events are honoured, and find them in O(log n).
    ///
    /// ```
    /// # use soonest_heap::HeapQueue;
    /// # type Agenda<T> = soonest_agenda::Agenda<T, HeapQueue<soonest_agenda::Ticket>>;
    /// let mut agenda = Agenda::new();
    /// let handle = agenda.add(30, 'a');
    /// let checkpoint = postcard::from_bytes(&postcard::to_allocvec(&agenda)?)?;
    ///
    /// let mut restored = Agenda::restore(checkpoint, HeapQueue::new())?;
    /// assert_eq!(restored.cancel(handle), Some('a'));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the checkpoint is damaged, is not an agenda's, is of an unknown version or another type
    /// of time, or has an event that the queue cannot hold.
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn restore(checkpoint: Checkpoint<T>, queue: Q) -> Result<Self, CheckpointError> {
        let mut agenda = Self::with_queue(queue);
        let (entries, Layer { state, labels, .. }) =
            layer::verify::<T, Q::Time>(checkpoint, AGENDA)?;
        let generator =
            HandleGenerator::from_state(&state).ok_or(Damaged("its next handle is not valid"))?;
        if labels.len() != entries.len() {
            return Err(Damaged("its handles do not match its events"));
        }

        // If there is no room for all at once, the adds below may still find it.
        _ = agenda.tickets.try_reserve(0, entries.len());
        let mut pending = Vec::with_capacity(entries.len());
        for (slot, (entry, label)) in (0..).zip(entries.zip(labels)) {
            let handle = Handle::from_parts(label).ok_or(Damaged("a handle is not valid"))?;
            if let Err(reason) =
                agenda.tickets.issue(slot, Time::from_key(entry.key), entry.priority)
            {
                return Err(AddError { event: entry.into_event(), reason }.into());
            }
            pending.push(Pending { handle, entry });
        }
        agenda.slots = Slots::packed(pending, generator);
        if agenda.slots.repeats_a_handle() {
            return Err(Damaged("two events have the same handle"));
        }
        Ok(agenda)
    }
}

/// Writes a checkpoint, which an agenda over any backend can load. The listener is not part of it.
impl<T: Serialize, Q: EventQueue<Payload = Ticket>, L> Serialize for Agenda<T, Q, L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let order: Vec<u32> = self.tickets.in_order().map(|ticket| ticket.payload).collect();
        let entries = || self.slots.visit(&order).map(|event| event.entry.as_ref());
        let labels = || self.slots.visit(&order).map(|event| event.handle.to_parts());
        let layer = Layer { name: AGENDA.into(), state: self.slots.generator.to_state(), labels };
        layer::write::<Q::Time, _, _, _, _>(entries, layer, serializer)
    }
}

/// Loads a checkpoint, as [`restore`](Agenda::restore) does.
impl<'de, T, Q> Deserialize<'de> for Agenda<T, Q>
where
    T: Deserialize<'de>,
    Q: EventQueue<Payload = Ticket> + Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let checkpoint = Checkpoint::deserialize(deserializer)?;
        Self::restore(checkpoint, Q::default()).map_err(de::Error::custom)
    }
}
