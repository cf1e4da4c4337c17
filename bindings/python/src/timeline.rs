//! A queue or an agenda, together with the scale that its keys are on.

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use soonest::{Agenda, Event, EventQueue, Queue};

use crate::time::{Scale, Time};

/// With fewer events than this, their Python objects stay in the processor's cache anyway.
const CACHED: usize = 4096;
/// About as many reads as a processor can wait for at once.
const BATCH: usize = 32;
/// Memory goes back when the events have fallen to this fraction of their peak, from beyond `CACHED`.
const SPARSE: usize = 8;
/// This many events take some ten megabytes.
const HUGE: usize = 250_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Timeline<Q> {
    pub events: Q,
    scale: Scale,
    /// How many of the first events have been warmed.
    #[serde(skip)]
    warm: usize,
    /// The most events that a removal has found since memory was last given back.
    #[serde(skip)]
    peak: usize,
}

impl<Q: Rekey> Timeline<Q> {
    /// The key to add an event of this time under, or `None` if no scale holds both this time and
    /// those of the present events.
    #[inline]
    pub fn key(&mut self, time: Time) -> Option<u64> {
        self.scale.key(time).or_else(|| self.rescale_for_one(time))
    }

    /// Moves to a scale that holds these times too, or returns the first that none holds.
    pub fn make_room(&mut self, times: impl Iterator<Item = Time> + Clone) -> Result<(), Time> {
        if times.clone().all(|time| self.scale.key(time).is_some()) {
            return Ok(());
        }
        let old = self.scale;
        let convert = |key, new: Scale| new.key(old.time(key));
        let mut scales = Vec::from(Scale::ALL);
        scales.retain(|&new| self.events.iter().all(|event| convert(event.time, new).is_some()));
        for time in times {
            scales.retain(|scale| scale.key(time).is_some());
            scales.first().ok_or(time)?;
        }
        self.scale = scales[0];
        self.events.rekey(|key| convert(key, scales[0]).expect("the new scale holds every event"));
        Ok(())
    }

    #[cold]
    fn rescale_for_one(&mut self, time: Time) -> Option<u64> {
        self.make_room([time].into_iter()).ok()?;
        self.scale.key(time)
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
        self.before_removal();
        self.events.remove_first()
    }

    /// Gives memory back if most events have gone. The removals since the peak have paid for that.
    #[inline(always)]
    pub fn before_removal(&mut self) {
        let len = self.events.len();
        self.peak = self.peak.max(len);
        if self.peak > CACHED && len <= self.peak / SPARSE {
            self.shrink();
        }
    }

    #[cold]
    pub fn shrink(&mut self) {
        self.events.shrink_to_fit();
        if std::mem::replace(&mut self.peak, self.events.len()) > HUGE {
            return_pages_to_the_system();
        }
    }

    #[inline(never)]
    fn warm_next(&mut self, touch: impl Fn(&Q::Payload)) {
        if self.warm == 0 {
            let batch = self.events.upcoming().take(BATCH);
            self.warm = batch.inspect(|event| touch(event.payload)).count();
        }
        self.warm = self.warm.saturating_sub(1);
    }
}

/// A queue's blocks are small, and glibc keeps the pages that such blocks leave unless it is asked.
fn return_pages_to_the_system() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: The function has no preconditions.
    let _ = unsafe { libc::malloc_trim(0) };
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
