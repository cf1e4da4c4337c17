//! Saving and loading an agenda. Its checkpoint is a queue's, with each event's handle as its
//! label.

use alloc::vec;
use alloc::vec::Vec;
use core::num::NonZeroU64;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use soonest_core::backend::Entry;
use soonest_core::checkpoint::CheckpointError::Damaged;
use soonest_core::checkpoint::layer::{self, Layer};
use soonest_core::checkpoint::{Checkpoint, CheckpointError};
use soonest_core::{AddError, EventQueue, Time};

use crate::generator::HandleGenerator;
use crate::order::in_order;
use crate::position::Place;
use crate::slots::Slots;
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

        let handles: Option<Vec<_>> = labels.into_iter().map(Handle::from_parts).collect();
        let handles = handles.ok_or(Damaged("a handle is not valid"))?;
        let (mut ranks, mut refusal) = (Vec::with_capacity(entries.len()), None);
        let payloads = entries.map_while(|entry| {
            if let Err(reason) = agenda.order.admit(Time::from_key(entry.key), entry.priority) {
                refusal = Some(AddError { event: entry.into_event(), reason });
                return None;
            }
            ranks.push((entry.key, entry.priority));
            Some(entry.payload)
        });
        agenda.slots = Slots::packed(handles, payloads, generator);
        if let Some(refusal) = refusal {
            return Err(refusal.into());
        }
        if agenda.slots.repeats_a_handle() {
            return Err(Damaged("two events have the same handle"));
        }
        agenda.order.refill(&mut agenda.slots, &ranks);
        Ok(agenda)
    }
}

/// Writes a checkpoint, which an agenda over any backend can load. The listener is not part of it.
impl<T: Serialize, Q: EventQueue<Payload = Ticket>, L> Serialize for Agenda<T, Q, L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// Enough steps of a serializer to cover a cache miss.
        const LOOKAHEAD: usize = 16;

        let order = in_order(&self.slots);
        // The slots lie all over memory, so each is fetched some steps ahead.
        let visit = || {
            order.iter().enumerate().map(|(at, place)| {
                order.get(at + LOOKAHEAD).inspect(|ahead| self.slots.prefetch(ahead.slot));
                (place, self.slots.pair::<Q::Time>(place.slot))
            })
        };
        let entries = || {
            visit().map(|(&Place { key, priority, .. }, (_, event))| Entry {
                key,
                priority,
                payload: event.payload,
            })
        };
        let labels = || visit().map(|(_, (handle, _))| handle.to_parts());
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
