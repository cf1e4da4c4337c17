//! The event loop, and the ways to start it: by one step, to the end, or to a bound.

use core::mem;

use soonest_agenda::{Listener, Ticket};
use soonest_core::{Event, EventQueue, Time};

use crate::error::refused;
use crate::time::is_before;
use crate::{Error, Observed, Observer, Result, Scheduler, SimEvent, SimTime, Simulator};

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Halt {
    /// No event is left, other than [background](SimEvent::is_background) events and those at
    /// infinity.
    Empty,
    /// All events that are left lie beyond the bound.
    Bound,
    /// [`stop`](Scheduler::stop) was called. The clock stays at the last event that was handled.
    Stopped,
}

impl<E, Q, O, L> Simulator<E, Q, O, L>
where
    E: SimEvent,
    Q: EventQueue<Payload = Ticket, Time: SimTime>,
    O: Observer<E, Q::Time>,
    L: Listener<Q::Time>,
{
    /// Handles the next event and returns true, or returns false where [`run`](Self::run) would
    /// end.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// assert!(sim.step(|_, _| Ok(()))?);
    /// assert!(!sim.step(|_, _| Ok(()))?);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run).
    #[inline]
    pub fn step(
        &mut self,
        handler: impl FnOnce(&mut Scheduler<E, Q, L>, E) -> Result,
    ) -> Result<bool> {
        self.try_step(handler)
    }

    /// Handles events until none is left, other than [background](SimEvent::is_background) events
    /// and those at infinity. The clock stays at the last that was handled.
    ///
    /// ```
    /// # use soonest_sim::Halt;
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// assert_eq!(sim.run(|_, _| Ok(()))?, Halt::Empty);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The handler's, or if the clock has grown too coarse for the period of an event. That event
    /// stays first until it is cancelled.
    #[inline]
    pub fn run(
        &mut self,
        handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result,
    ) -> Result<Halt> {
        self.try_run(handler)
    }

    /// Handles all events up to and including `bound`, background events too, and leaves the clock
    /// there. With a bound of infinity or `Duration::MAX`, this is [`run`](Self::run).
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// sim.run_until(9, |_, _| Ok(()))?;
    /// assert_eq!((sim.now(), sim.agenda().len()), (9, 0));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), or if `bound` is in the past or is not a time.
    #[inline]
    pub fn run_until(
        &mut self,
        bound: Q::Time,
        handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result,
    ) -> Result<Halt> {
        self.try_run_until(bound, handler)
    }

    /// As [`run_until`](Self::run_until), but leaves the events at `bound` for later.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// sim.run_before(5, |_, _| Ok(()))?;
    /// assert_eq!((sim.now(), sim.agenda().len()), (5, 1));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`run_until`](Self::run_until).
    #[inline]
    pub fn run_before(
        &mut self,
        bound: Q::Time,
        handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result,
    ) -> Result<Halt> {
        self.try_run_before(bound, handler)
    }

    /// As [`step`](Self::step), for a handler with its own type of error.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// let outcome: Result<_, Box<dyn std::error::Error>> = sim.try_step(|_, _| Err("no seats".into()));
    /// assert_eq!(outcome.unwrap_err().to_string(), "no seats");
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    #[inline]
    pub fn try_step<Failure: From<Error>>(
        &mut self,
        handler: impl FnOnce(&mut Scheduler<E, Q, L>, E) -> Result<(), Failure>,
    ) -> Result<bool, Failure> {
        if mem::take(&mut self.scheduler.stopping) || !self.is_alive() {
            return Ok(false);
        }
        self.handle_first(handler).map(|()| true)
    }

    /// As [`run`](Self::run), for a handler with its own type of error.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// let outcome: Result<_, Box<dyn std::error::Error>> = sim.try_run(|_, _| Err("no seats".into()));
    /// assert_eq!(outcome.unwrap_err().to_string(), "no seats");
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    #[inline]
    pub fn try_run<Failure: From<Error>>(
        &mut self,
        handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result<(), Failure>,
    ) -> Result<Halt, Failure> {
        self.run_while(Scheduler::is_alive, handler)
    }

    /// As [`run_until`](Self::run_until), for a handler with its own type of error.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// let outcome: Result<_, Box<dyn std::error::Error>> = sim.try_run_until(9, |_, _| Err("no seats".into()));
    /// assert_eq!(outcome.unwrap_err().to_string(), "no seats");
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    #[inline]
    pub fn try_run_until<Failure: From<Error>>(
        &mut self,
        bound: Q::Time,
        handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result<(), Failure>,
    ) -> Result<Halt, Failure> {
        self.run_to(bound, |time| !is_before(bound, time), handler)
    }

    /// As [`run_before`](Self::run_before), for a handler with its own type of error.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// let outcome: Result<_, Box<dyn std::error::Error>> = sim.try_run_before(9, |_, _| Err("no seats".into()));
    /// assert_eq!(outcome.unwrap_err().to_string(), "no seats");
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    #[inline]
    pub fn try_run_before<Failure: From<Error>>(
        &mut self,
        bound: Q::Time,
        handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result<(), Failure>,
    ) -> Result<Halt, Failure> {
        self.run_to(bound, |time| is_before(time, bound), handler)
    }

    #[inline]
    fn run_to<Failure: From<Error>>(
        &mut self,
        bound: Q::Time,
        is_due: impl Fn(Q::Time) -> bool,
        handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result<(), Failure>,
    ) -> Result<Halt, Failure> {
        let is_endless = bound.is_never();
        if !is_endless {
            bound.to_key().map_err(|error| refused("run", format_args!("to {bound:?}"), &error))?;
            self.clock.check_not_past(bound).map_err(|cause| cause.error("run to", "the bound"))?;
        }
        let goes_on = |scheduler: &Scheduler<E, Q, L>| match is_endless {
            true => scheduler.is_alive(),
            false => scheduler.agenda.first_time().is_some_and(&is_due),
        };
        let halt = self.run_while(goes_on, handler)?;
        if halt != Halt::Stopped && !is_endless {
            self.scheduler.clock.advance(bound);
        }
        Ok(halt)
    }

    #[inline]
    fn run_while<Failure: From<Error>>(
        &mut self,
        goes_on: impl Fn(&Scheduler<E, Q, L>) -> bool,
        mut handler: impl FnMut(&mut Scheduler<E, Q, L>, E) -> Result<(), Failure>,
    ) -> Result<Halt, Failure> {
        while !self.scheduler.stopping {
            if !goes_on(&self.scheduler) {
                return Ok(if self.is_alive() { Halt::Bound } else { Halt::Empty });
            }
            self.handle_first(&mut handler)?;
        }
        self.scheduler.stopping = false;
        Ok(Halt::Stopped)
    }

    #[inline]
    fn handle_first<Failure: From<Error>>(
        &mut self,
        handler: impl FnOnce(&mut Scheduler<E, Q, L>, E) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Event { time, priority, payload } = self.scheduler.take_first()?;
        self.observer.observe(Observed { time, ordinal: priority, event: &payload });
        // An error ends the run, which is all that a stop in the same handler asked for.
        handler(&mut self.scheduler, payload).inspect_err(|_| self.scheduler.stopping = false)
    }
}
