use core::fmt::{self, Display};

use soonest_agenda::{Agenda, Handle, Ticket};
use soonest_core::{Event, EventQueue, Priority, Time};

use crate::ErrorKind::{InThePast, NotScheduled, Overflow, Refused};
use crate::{Error, Result, SimEvent, SimTime};

/// The clock and the events to come. A handler gets it to plan with, and a
/// [`Simulator`](crate::Simulator) has all its methods.
///
/// Each method costs what the [`Agenda`]'s does.
pub struct Scheduler<E, Q: EventQueue> {
    pub(crate) agenda: Agenda<E, Q>,
    /// No event is before it.
    pub(crate) now: Q::Time,
    pub(crate) stopping: bool,
}

impl<E: SimEvent, Q: EventQueue<Payload = Ticket, Time: SimTime>> Scheduler<E, Q> {
    /// What the clock reads. In a handler, that is the time of its event.
    #[inline]
    pub fn now(&self) -> Q::Time {
        self.now
    }

    /// The events to come, to count, look at or save.
    pub fn agenda(&self) -> &Agenda<E, Q> {
        &self.agenda
    }

    /// Schedules an event at `time`, which may be now.
    ///
    /// # Errors
    ///
    /// If the time is in the past, or the queue cannot hold it or the ordinal.
    #[inline]
    pub fn schedule_at(&mut self, time: Q::Time, event: E) -> Result<Handle> {
        if self.is_past(time) {
            return Err(self.in_the_past("schedule", event.name(), time));
        }
        let priority = match event.ordinal() {
            Priority::MAX => self.agenda.max_priority(),
            ordinal => ordinal,
        };
        let added = self.agenda.try_add(Event { time, priority, payload: event });
        added.map_err(|error| refused("schedule", error.event.payload.name(), &error))
    }

    /// Schedules an event `delay` from now.
    ///
    /// # Errors
    ///
    /// As [`schedule_at`](Self::schedule_at), or if the delay overflows the clock.
    #[inline]
    pub fn schedule_in(&mut self, delay: Q::Time, event: E) -> Result<Handle> {
        self.schedule_at(self.after(delay, &event)?, event)
    }

    /// Cancels an event and gives it back, or `None` if it has happened or was cancelled.
    #[inline]
    pub fn cancel(&mut self, handle: Handle) -> Option<E> {
        self.agenda.cancel(handle)
    }

    /// Moves an event to `time`, where it goes last among those of its ordinal.
    ///
    /// # Errors
    ///
    /// If it is not scheduled, the time is in the past, or the queue cannot hold the time.
    #[inline]
    pub fn reschedule_at(&mut self, handle: Handle, time: Q::Time) -> Result {
        if self.is_past(time) {
            return Err(self.in_the_past("move", self.to_move(handle)?.name(), time));
        }
        match self.agenda.try_reschedule(handle, time, None) {
            Ok(true) => Ok(()),
            Ok(false) => Err(nothing_to_move(handle)),
            Err(error) => Err(refused("move", self.to_move(handle)?.name(), &error)),
        }
    }

    /// Moves an event to `delay` from now.
    ///
    /// # Errors
    ///
    /// As [`reschedule_at`](Self::reschedule_at), or if the delay overflows the clock.
    #[inline]
    pub fn reschedule_in(&mut self, handle: Handle, delay: Q::Time) -> Result {
        self.reschedule_at(handle, self.after(delay, self.to_move(handle)?)?)
    }

    /// Ends the run once the present handler returns. The events to come stay, for the next run.
    #[inline]
    pub fn stop(&mut self) {
        self.stopping = true;
    }

    #[inline]
    fn to_move(&self, handle: Handle) -> Result<&E> {
        let event = self.agenda.get(handle).map(|event| event.payload);
        event.ok_or_else(|| nothing_to_move(handle))
    }

    #[inline]
    pub(crate) fn after(&self, delay: Q::Time, event: &E) -> Result<Q::Time> {
        let now = self.now;
        now.after(delay).ok_or_else(|| {
            let name = event.name();
            let message = format_args!("cannot schedule {name}: {now:?} plus {delay:?} overflows");
            Error::new(Overflow, message)
        })
    }

    #[inline]
    pub(crate) fn is_past(&self, time: Q::Time) -> bool {
        matches!((time.to_key(), self.now.to_key()), (Ok(key), Ok(now)) if key < now)
    }

    #[cold]
    pub(crate) fn in_the_past(&self, verb: &str, name: impl Display, time: Q::Time) -> Error {
        let now = self.now;
        let message = format_args!("cannot {verb} {name}: {time:?} is before the clock, {now:?}");
        Error::new(InThePast, message)
    }
}

#[cold]
pub(crate) fn refused(verb: &str, name: impl Display, cause: &dyn Display) -> Error {
    Error::new(Refused, format_args!("cannot {verb} {name}: {cause}"))
}

#[cold]
pub(crate) fn not_scheduled(verb: &str, name: impl Display) -> Error {
    Error::new(NotScheduled, format_args!("cannot {verb} {name}: it is not scheduled"))
}

#[cold]
fn nothing_to_move(handle: Handle) -> Error {
    not_scheduled("move", format_args!("event {handle}"))
}

impl<E: Clone, Q: EventQueue + Clone> Clone for Scheduler<E, Q> {
    fn clone(&self) -> Self {
        Self { agenda: self.agenda.clone(), ..*self }
    }
}

impl<E: fmt::Debug, Q: EventQueue<Payload = Ticket>> fmt::Debug for Scheduler<E, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler").field("now", &self.now).field("agenda", &self.agenda).finish()
    }
}
