//! An event that keeps its own handle, and so is never scheduled twice.

use soonest_agenda::{Handle, Listener, Ticket};
use soonest_core::EventQueue;

use crate::ErrorKind::AlreadyScheduled;
use crate::error::{cannot, not_scheduled};
use crate::{Result, Scheduler, SimEvent, SimTime};

/// An event that is scheduled again and again, but at most once at a time, as a job's completion
/// is.
///
/// To schedule it twice, or to cancel it when it is not scheduled, is a fault in the model, and so
/// an error. It is no longer scheduled once its handler starts. Saved and loaded with its
/// simulator, it still knows whether it is scheduled.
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Reusable<E> {
    event: E,
    /// The handle from the last time that it was scheduled.
    handle: Option<Handle>,
}

impl<E: SimEvent + Clone> Reusable<E> {
    /// An event that is not yet scheduled.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// assert!(!tick.is_scheduled(&sim));
    /// ```
    pub const fn new(event: E) -> Self {
        Self { event, handle: None }
    }

    /// The time for which it is scheduled, if it is.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// tick.schedule_at(&mut sim, 5)?;
    /// assert_eq!(tick.time(&sim), Some(5));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn time<Q>(&self, scheduler: &Scheduler<E, Q, impl Listener<Q::Time>>) -> Option<Q::Time>
    where
        Q: EventQueue<Payload = Ticket>,
    {
        Some(scheduler.agenda.get(self.handle?)?.time)
    }

    /// Whether it is scheduled.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// tick.schedule_at(&mut sim, 5)?;
    /// sim.run(|_, _| Ok(()))?;
    /// assert!(!tick.is_scheduled(&sim));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn is_scheduled<Q>(&self, scheduler: &Scheduler<E, Q, impl Listener<Q::Time>>) -> bool
    where
        Q: EventQueue<Payload = Ticket>,
    {
        self.time(scheduler).is_some()
    }

    /// Schedules it at `time`.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// tick.schedule_at(&mut sim, 5)?;
    /// assert!(tick.schedule_at(&mut sim, 7).is_err());
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is scheduled already, or as [`Scheduler::schedule_at`].
    pub fn schedule_at<Q>(
        &mut self,
        scheduler: &mut Scheduler<E, Q, impl Listener<Q::Time>>,
        time: Q::Time,
    ) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        if let Some(at) = self.time(scheduler) {
            let cause = format_args!("it is already scheduled, at {at:?}");
            return Err(cannot(AlreadyScheduled, "schedule", self.event.name(), &cause));
        }
        self.handle = Some(scheduler.schedule_at(time, self.event.clone())?);
        Ok(())
    }

    /// Schedules it `delay` from now.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// tick.schedule_at(&mut sim, 5)?;
    /// sim.step(|scheduler, _| tick.schedule_in(scheduler, 10))?;
    /// assert_eq!(tick.time(&sim), Some(15));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is scheduled already, or as [`Scheduler::schedule_in`].
    pub fn schedule_in<Q>(
        &mut self,
        scheduler: &mut Scheduler<E, Q, impl Listener<Q::Time>>,
        delay: Q::Time,
    ) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        let time =
            scheduler.after(delay).map_err(|cause| cause.error("schedule", self.event.name()))?;
        self.schedule_at(scheduler, time)
    }

    /// Moves it to `time`.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// tick.schedule_at(&mut sim, 5)?;
    /// tick.reschedule_at(&mut sim, 8)?;
    /// assert_eq!(tick.time(&sim), Some(8));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Scheduler::reschedule_at`].
    pub fn reschedule_at<Q>(
        &mut self,
        scheduler: &mut Scheduler<E, Q, impl Listener<Q::Time>>,
        time: Q::Time,
    ) -> Result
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
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// tick.schedule_at(&mut sim, 5)?;
    /// tick.reschedule_in(&mut sim, 2)?;
    /// assert_eq!(tick.time(&sim), Some(2));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Scheduler::reschedule_in`].
    pub fn reschedule_in<Q>(
        &mut self,
        scheduler: &mut Scheduler<E, Q, impl Listener<Q::Time>>,
        delay: Q::Time,
    ) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        let time =
            scheduler.after(delay).map_err(|cause| cause.error("move", self.event.name()))?;
        self.reschedule_at(scheduler, time)
    }

    /// Cancels it.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # use soonest_sim::Reusable;
    /// let mut tick = Reusable::new(Tick);
    /// tick.schedule_at(&mut sim, 5)?;
    /// tick.cancel(&mut sim)?;
    /// assert!(tick.cancel(&mut sim).is_err());
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is not scheduled.
    pub fn cancel<Q>(&mut self, scheduler: &mut Scheduler<E, Q, impl Listener<Q::Time>>) -> Result
    where
        Q: EventQueue<Payload = Ticket, Time: SimTime>,
    {
        let cancelled = self.handle.and_then(|handle| scheduler.cancel(handle));
        cancelled.map(drop).ok_or_else(|| not_scheduled("cancel", self.event.name()))
    }
}
