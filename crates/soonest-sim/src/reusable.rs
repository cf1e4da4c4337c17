use soonest_agenda::{Handle, Ticket};
use soonest_core::EventQueue;

use crate::ErrorKind::AlreadyScheduled;
use crate::scheduler::not_scheduled;
use crate::{Error, Result, Scheduler, SimEvent, SimTime};

/// An event that is scheduled again and again, but at most once at a time, as a job's completion is.
///
/// To schedule it twice, or to cancel it when it is not scheduled, is a fault in the model, and so
/// an error. It is no longer scheduled once its handler starts.
///
/// ```
/// # use soonest_sim::{Reusable, SimEvent};
/// # type Simulator<E> = soonest_sim::Simulator<E, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
/// #[derive(Clone, Debug)]
/// struct Completion;
///
/// impl SimEvent for Completion {}
///
/// let mut sim = Simulator::new();
/// let mut completion = Reusable::new(Completion);
/// completion.schedule_in(&mut sim, 5)?;
///
/// let twice = completion.schedule_in(&mut sim, 7).unwrap_err();
/// assert_eq!(twice.to_string(), "cannot schedule Completion: it is already scheduled, at 5");
/// completion.cancel(&mut sim)?;
/// # Ok::<(), soonest_sim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reusable<E> {
    event: E,
    /// That of the last scheduling.
    handle: Option<Handle>,
}

impl<E: SimEvent + Clone> Reusable<E> {
    /// An event that is not yet scheduled.
    pub const fn new(event: E) -> Self {
        Self { event, handle: None }
    }

    /// The time for which it is scheduled, if it is.
    pub fn time<Q>(&self, scheduler: &Scheduler<E, Q>) -> Option<Q::Time>
    where
        Q: EventQueue<Payload = Ticket>,
    {
        Some(scheduler.agenda.get(self.handle?)?.time)
    }

    /// Whether it is scheduled.
    pub fn is_scheduled(
        &self,
        scheduler: &Scheduler<E, impl EventQueue<Payload = Ticket>>,
    ) -> bool {
        self.time(scheduler).is_some()
    }

    /// Schedules it at `time`.
    ///
    /// # Errors
    ///
    /// If it is scheduled already, or as [`Scheduler::schedule_at`].
    pub fn schedule_at<Q>(&mut self, scheduler: &mut Scheduler<E, Q>, time: Q::Time) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        if let Some(at) = self.time(scheduler) {
            let name = self.event.name();
            let message =
                format_args!("cannot schedule {name}: it is already scheduled, at {at:?}");
            return Err(Error::new(AlreadyScheduled, message));
        }
        self.handle = Some(scheduler.schedule_at(time, self.event.clone())?);
        Ok(())
    }

    /// Schedules it `delay` from now.
    ///
    /// # Errors
    ///
    /// If it is scheduled already, or as [`Scheduler::schedule_in`].
    pub fn schedule_in<Q>(&mut self, scheduler: &mut Scheduler<E, Q>, delay: Q::Time) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        self.schedule_at(scheduler, scheduler.after(delay, &self.event)?)
    }

    /// Moves it to `time`.
    ///
    /// # Errors
    ///
    /// As [`Scheduler::reschedule_at`].
    pub fn reschedule_at<Q>(&mut self, scheduler: &mut Scheduler<E, Q>, time: Q::Time) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        match self.handle {
            Some(handle) if self.is_scheduled(scheduler) => scheduler.reschedule_at(handle, time),
            _ => Err(not_scheduled("move", self.event.name())),
        }
    }

    /// Moves it to `delay` from now.
    ///
    /// # Errors
    ///
    /// As [`Scheduler::reschedule_in`].
    pub fn reschedule_in<Q>(&mut self, scheduler: &mut Scheduler<E, Q>, delay: Q::Time) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        self.reschedule_at(scheduler, scheduler.after(delay, &self.event)?)
    }

    /// Cancels it.
    ///
    /// # Errors
    ///
    /// If it is not scheduled.
    pub fn cancel<Q>(&mut self, scheduler: &mut Scheduler<E, Q>) -> Result
    where
        Q: EventQueue<Payload = Ticket>,
    {
        let cancelled = self.handle.and_then(|handle| scheduler.agenda.cancel(handle));
        cancelled.map(drop).ok_or_else(|| not_scheduled("cancel", self.event.name()))
    }
}
