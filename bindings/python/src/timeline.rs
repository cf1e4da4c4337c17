//! A queue or an agenda, together with the scale that its keys are on.

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use soonest::{Agenda, Event, EventQueue, Queue};

use crate::time::{Scale, Time};

/// With fewer events than this, their Python objects stay in the processor's cache anyway.
const CACHED: usize = 4096;
/// About as many reads as a processor can wait for at once.
const BATCH: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub struct Timeline<Q> {
    pub events: Q,
    scale: Scale,
    /// How many of the first events have been warmed.
    #[serde(skip)]
    warm: usize,
}

impl<Q: Rekey> Timeline<Q> {
    /// The key to add an event of this time under, or `None` if no scale holds both this time and
    /// those of the present events.
    #[inline]
    pub fn key(&mut self, time: Time) -> Option<u64> {
        self.scale.key(time).or_else(|| self.rescale(time))
    }

    /// The number that a key stands for.
    #[inline]
    pub fn time(&self, key: u64) -> Time {
        self.scale.time(key)
    }

    /// Removes the first event. In a large queue it first has `touch` read the objects of the next
    /// batch of events, so that the processor waits for their memory once and not once for each.
    #[inline(always)]
    pub fn remove_warmed(&mut self, touch: impl Fn(&Q::Payload)) -> Option<Event<Q::Payload>> {
        if self.events.len() > CACHED {
            self.warm_next(touch);
        }
        self.events.remove_first()
    }

    #[inline(never)]
    fn warm_next(&mut self, touch: impl Fn(&Q::Payload)) {
        if self.warm == 0 {
            let batch = self.events.upcoming().take(BATCH);
            self.warm = batch.inspect(|event| touch(event.payload)).count();
        }
        self.warm = self.warm.saturating_sub(1);
    }

    #[cold]
    fn rescale(&mut self, time: Time) -> Option<u64> {
        let old = self.scale;
        let convert = |key, new: Scale| new.key(old.time(key));
        let new = Scale::ALL.into_iter().find(|&new| {
            new.key(time).is_some()
                && self.events.iter().all(|event| convert(event.time, new).is_some())
        })?;
        self.events.rekey(|key| convert(key, new).expect("the new scale holds every event"));
        self.scale = new;
        new.key(time)
    }
}

/// Brings the start of an object into the processor's cache.
#[inline]
pub fn touch(object: &Bound<'_, PyAny>) {
    std::hint::black_box(object.get_type_ptr());
}

/// A queue whose events can all be given new keys that are in the same order.
pub trait Rekey: EventQueue<Time = u64> + Default {
    fn rekey(&mut self, convert: impl Fn(u64) -> u64);
}

impl<T> Rekey for Queue<T> {
    fn rekey(&mut self, convert: impl Fn(u64) -> u64) {
        for event in std::mem::take(self).drain() {
            self.add_with_priority(convert(event.time), event.priority, event.payload);
        }
    }
}

impl<T> Rekey for Agenda<T> {
    fn rekey(&mut self, convert: impl Fn(u64) -> u64) {
        let keys: Vec<_> =
            self.entries_in_order().map(|(handle, event)| (handle, event.time)).collect();
        for (handle, key) in keys {
            self.reschedule(handle, convert(key));
        }
    }
}
