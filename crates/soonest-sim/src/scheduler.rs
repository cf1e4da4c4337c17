//! What a handler plans with: the clock, and the methods that change the events to come.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use soonest_agenda::{Agenda, Handle, Listener, Ticket};
use soonest_core::{Event, EventQueue, Priority};

use crate::clock::Clock;
use crate::error::{Cause, not_scheduled, refused};
use crate::periodic::Series;
use crate::{Error, Result, SimEvent, SimTime};

/// The clock and the events to come. A handler gets it to plan with, and a
/// [`Simulator`](crate::Simulator) has all its methods.
///
/// Each method costs what the [`Agenda`]'s does. While p periodic events are scheduled, handling,
/// moving or cancelling any event costs O(log p) more.
// It is not `Clone`, or `clone` on a simulator that cannot be cloned would get here by `Deref`.
pub struct Scheduler<E, Q: EventQueue, L = ()> {
    pub(crate) agenda: Agenda<E, Q, L>,
    /// No event is before it.
    pub(crate) clock: Clock<Q::Time>,
    pub(crate) periodic: BTreeMap<Handle, Series<E, Q::Time>>,
    /// How many of the events are [passive](is_passive).
    pub(crate) passive: usize,
    pub(crate) stopping: bool,
}

/// Whether an event at this time would not keep a run alive.
#[inline]
pub(crate) fn is_passive(time: impl SimTime, event: &impl SimEvent) -> bool {
    event.is_background() || time.is_never()
}

impl<E, Q, L> Scheduler<E, Q, L>
where
    E: SimEvent,
    Q: EventQueue<Payload = Ticket, Time: SimTime>,
    L: Listener<Q::Time>,
{
    /// What the clock reads. In a handler, that is the time of its event.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// sim.run(|_, _| Ok(()))?;
    /// assert_eq!(sim.now(), 5);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    #[inline]
    pub fn now(&self) -> Q::Time {
        self.clock.now()
    }

    /// The events to come, to count or look at. A periodic event is there as its next tick.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// assert_eq!(sim.agenda().len(), 1);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn agenda(&self) -> &Agenda<E, Q, L> {
        &self.agenda
    }

    /// Schedules an event at `time`, which may be now. One at infinity stays scheduled, but never
    /// happens.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// let tick = sim.schedule_at(5, Tick)?;
    /// assert!(sim.agenda().contains(tick));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the time is in the past, or the queue cannot hold it or the ordinal.
    #[inline]
    pub fn schedule_at(&mut self, time: Q::Time, event: E) -> Result<Handle> {
        self.clock.check_not_past(time).map_err(|cause| cause.error("schedule", event.name()))?;
        let priority = match event.ordinal() {
            Priority::MAX => self.agenda.max_priority(),
            ordinal => ordinal,
        };
        let passive = is_passive(time, &event);
        let added = self.agenda.try_add(Event { time, priority, payload: event });
        let handle =
            added.map_err(|error| refused("schedule", error.event.payload.name(), &error))?;
        self.passive += usize::from(passive);
        Ok(handle)
    }

    /// Schedules an event `delay` from now.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// sim.step(|scheduler, tick| scheduler.schedule_in(10, tick).map(drop))?;
    /// assert_eq!(sim.agenda().first_time(), Some(15));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`schedule_at`](Self::schedule_at), or if the delay is negative, overflows the clock, or
    /// keeps being too small to move it.
    #[inline]
    pub fn schedule_in(&mut self, delay: Q::Time, event: E) -> Result<Handle> {
        let time = self.after(delay).map_err(|cause| cause.error("schedule", event.name()))?;
        self.schedule_at(time, event)
    }

    /// Cancels an event and gives it back, or `None` if it has happened or was cancelled.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// let tick = sim.schedule_at(5, Tick)?;
    /// assert_eq!(sim.cancel(tick), Some(Tick));
    /// assert_eq!(sim.cancel(tick), None);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    #[inline]
    pub fn cancel(&mut self, handle: Handle) -> Option<E> {
        let event = self.agenda.remove(handle)?;
        self.count_out(&event);
        if !self.periodic.is_empty() {
            self.periodic.remove(&handle);
        }
        Some(event.payload)
    }

    /// Cancels the events of which `wanted` is true, and returns them in order. O(n log n).
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// sim.schedule_at(50, Tick)?;
    /// assert_eq!(sim.cancel_where(|event| event.time > 10).len(), 1);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn cancel_where(
        &mut self,
        wanted: impl FnMut(Event<&E, Q::Time>) -> bool,
    ) -> Vec<Event<E, Q::Time>> {
        let events = self.agenda.remove_where(wanted);
        events.iter().for_each(|event| self.count_out(event));
        self.periodic.retain(|&handle, _| self.agenda.contains(handle));
        events
    }

    /// Cancels every event. The clock stays where it is.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// sim.clear();
    /// assert!(sim.agenda().is_empty());
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn clear(&mut self) {
        self.passive = 0;
        self.periodic.clear();
        // Last, because an event's `Drop` may panic.
        self.agenda.clear();
    }

    /// Moves an event to `time`, where it goes last among those of its ordinal. A periodic event
    /// counts its periods from there.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// let tick = sim.schedule_at(5, Tick)?;
    /// sim.reschedule_at(tick, 8)?;
    /// assert_eq!(sim.agenda().first_time(), Some(8));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is not scheduled, the time is in the past, or the queue cannot hold the time.
    #[inline]
    pub fn reschedule_at(&mut self, handle: Handle, time: Q::Time) -> Result {
        let event = self.to_move(handle)?;
        let from = event.time;
        self.clock
            .check_not_past(time)
            .map_err(|cause| cause.error("move", event.payload.name()))?;
        if let Err(error) = self.agenda.try_reschedule(handle, time, None) {
            return Err(refused("move", self.to_move(handle)?.payload.name(), &error));
        }
        self.count_move(handle, from, time);
        if let Some(series) = self.periodic.get_mut(&handle) {
            (series.start, series.count) = (time, 0);
        }
        Ok(())
    }

    /// Moves an event to `delay` from now.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// let tick = sim.schedule_at(5, Tick)?;
    /// sim.run_until(2, |_, _| Ok(()))?;
    /// sim.reschedule_in(tick, 10)?;
    /// assert_eq!(sim.agenda().first_time(), Some(12));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`reschedule_at`](Self::reschedule_at), or if [`schedule_in`](Self::schedule_in) would
    /// refuse the delay.
    #[inline]
    pub fn reschedule_in(&mut self, handle: Handle, delay: Q::Time) -> Result {
        match self.after(delay) {
            Ok(time) => self.reschedule_at(handle, time),
            Err(cause) => Err(cause.error("move", self.to_move(handle)?.payload.name())),
        }
    }

    /// Ends the run once the present handler returns. The events to come stay, for a later run.
    ///
    /// Between runs, or under [`step`](crate::Simulator::step), the stop waits: the next run or
    /// step ends at once, and the one after that goes on.
    ///
    /// ```
    /// # use soonest_sim::Halt;
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_every(5, Tick)?;
    /// let halt = sim.run(|scheduler, _| {
    ///     scheduler.stop();
    ///     Ok(())
    /// })?;
    /// assert_eq!((halt, sim.now()), (Halt::Stopped, 5));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    #[inline]
    pub fn stop(&mut self) {
        self.stopping = true;
    }

    /// Whether a [`stop`](Self::stop) has been asked for, and has not yet ended a run or a step.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.stop();
    /// assert!(sim.is_stopping());
    /// ```
    #[inline]
    pub fn is_stopping(&self) -> bool {
        self.stopping
    }

    /// Whether any event is left that keeps a run alive.
    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.agenda.len() > self.passive
    }

    /// Takes the first event, and moves the clock to it.
    #[inline]
    pub(crate) fn take_first(&mut self) -> Result<Event<E, Q::Time>> {
        let tick = if self.periodic.is_empty() { None } else { self.take_tick()? };
        let event = tick.unwrap_or_else(|| {
            let event = self.agenda.remove_first().expect("an event is due");
            self.count_out(&event);
            event
        });
        self.clock.advance(event.time);
        Ok(event)
    }

    #[inline]
    pub(crate) fn after(&mut self, delay: Q::Time) -> Result<Q::Time, Cause<Q::Time>> {
        self.clock.after(delay, self.agenda.len())
    }

    /// Keeps the count of passive events right when this one has left the agenda.
    #[inline]
    fn count_out(&mut self, event: &Event<E, Q::Time>) {
        self.passive -= usize::from(is_passive(event.time, &event.payload));
    }

    /// Keeps the count of passive events right when one has been moved.
    #[inline]
    pub(crate) fn count_move(&mut self, handle: Handle, from: Q::Time, to: Q::Time) {
        if from.is_never() != to.is_never()
            && let Some(Event { payload, .. }) = self.agenda.get(handle)
        {
            self.passive += usize::from(is_passive(to, payload));
            self.passive -= usize::from(is_passive(from, payload));
        }
    }

    #[inline]
    fn to_move(&self, handle: Handle) -> Result<Event<&E, Q::Time>> {
        self.agenda.get(handle).ok_or_else(|| nothing_to_move(handle))
    }
}

#[cold]
fn nothing_to_move(handle: Handle) -> Error {
    not_scheduled("move", format_args!("event {handle}"))
}

impl<E, Q, L> fmt::Debug for Scheduler<E, Q, L>
where
    E: fmt::Debug,
    Q: EventQueue<Payload = Ticket>,
    L: Listener<Q::Time>,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let now = self.clock.now();
        f.debug_struct("Scheduler").field("now", &now).field("agenda", &self.agenda).finish()
    }
}
