//! Saving and loading a simulator: its agenda, its clock and its periodic events.
//!
//! Every time is stored as its key, because text formats round floats.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use soonest_agenda::{Agenda, Handle, Ticket};
use soonest_core::checkpoint::layer::time_from_key;
use soonest_core::checkpoint::{self, CheckpointError, VERSION};
use soonest_core::{EventQueue, Time};

use crate::periodic::Series;
use crate::time::is_same;
use crate::{SimEvent, SimTime, Simulator};

/// A simulator's checkpoint that has been read, but not yet verified.
///
/// Deserialize it in place of the simulator to load into a queue chosen at run time, or to get a
/// [`CheckpointError`] that can be matched on. Then call [`Simulator::restore`].
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct Checkpoint<E>(Stored<checkpoint::Checkpoint<E>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Simulator")]
struct Stored<A> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    clock: u64,
    stopping: bool,
    /// The handle, start, period and count of each [`Series`].
    periodic: Vec<(Handle, u64, u64, u64)>,
    agenda: A,
}

/// Fails at once, since what follows an unknown version has an unknown shape.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(de::Error::custom(CheckpointError::UnknownVersion(other))),
    }
}

impl<E: SimEvent + Clone, Q: EventQueue<Payload = Ticket, Time: SimTime>> Simulator<E, Q> {
    /// Verifies a checkpoint, and makes its simulator over `queue`. O(n log n).
    ///
    /// ```
    /// # use soonest_heap::HeapQueue;
    /// # type Simulator<E> = soonest_sim::Simulator<E, HeapQueue<soonest_agenda::Ticket>>;
    /// # #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// let mut sim = Simulator::<Tick>::new();
    /// sim.run_until(25, |_, _| Ok(()))?;
    /// let checkpoint = serde_json::from_str(&serde_json::to_string(&sim)?)?;
    ///
    /// let restored = Simulator::<Tick>::restore(checkpoint, HeapQueue::new())?;
    /// assert_eq!(restored.now(), 25);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Agenda::restore`], or if the clock or a periodic event does not fit the agenda.
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn restore(Checkpoint(stored): Checkpoint<E>, queue: Q) -> Result<Self, CheckpointError> {
        let agenda = Agenda::restore(stored.agenda, queue)?;
        let mut sim = Self::resume(time_from_key(stored.clock)?, agenda)
            .map_err(|_| CheckpointError::Damaged("an event is before the clock"))?;
        sim.scheduler.stopping = stored.stopping;
        for (handle, start, period, count) in stored.periodic {
            let (start, period): (Q::Time, _) = (time_from_key(start)?, time_from_key(period)?);
            // Release 0.2.0 put every tick at the plain sum.
            let ticks = [start.nth_tick(period, count), start.after_periods(period, count)];
            let is_tick = |time| ticks.into_iter().flatten().any(|tick| is_same(tick, time));
            if !sim.agenda.get(handle).is_some_and(|event| is_tick(event.time)) {
                return Err(CheckpointError::Damaged("a periodic event is not at its next tick"));
            }
            sim.scheduler.periodic.insert(handle, Series { start, period, count, copy: E::clone });
        }
        Ok(sim)
    }
}

/// Writes a checkpoint, which a simulator over any backend can load. The observer and the listener
/// are not part of it.
impl<E: Serialize, Q: EventQueue<Payload = Ticket>, O, L> Serialize for Simulator<E, Q, O, L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let key = |time: Q::Time| time.to_key().expect("a time that a simulator keeps has a key");
        let periodic = self
            .periodic
            .iter()
            .map(|(&handle, series)| (handle, key(series.start), key(series.period), series.count));
        let stored = Stored {
            version: VERSION,
            clock: key(self.clock.now()),
            stopping: self.stopping,
            periodic: periodic.collect(),
            agenda: &self.agenda,
        };
        stored.serialize(serializer)
    }
}

/// Loads a checkpoint, as [`restore`](Simulator::restore) does. Events must be `Clone`, because
/// some may be periodic.
impl<'de, E, Q> Deserialize<'de> for Simulator<E, Q>
where
    E: SimEvent + Clone + Deserialize<'de>,
    Q: EventQueue<Payload = Ticket, Time: SimTime> + Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let checkpoint = Checkpoint::deserialize(deserializer)?;
        Self::restore(checkpoint, Q::default()).map_err(de::Error::custom)
    }
}
