//! The simulator: a scheduler and an observer, and the ways to make one.

use alloc::collections::BTreeMap;
use core::fmt;
use core::ops::{Deref, DerefMut};

use soonest_agenda::{Agenda, Listener, Ticket};
use soonest_core::{EventQueue, Time};

use crate::clock::Clock;
use crate::error::refused;
use crate::scheduler::is_passive;
use crate::{Observed, Result, Scheduler, SimEvent, SimTime};

/// The event loop: it moves the clock to each event in turn, and calls a handler.
///
/// Events go by time, then by [ordinal](SimEvent::ordinal), then in the order of scheduling. The
/// methods for scheduling are the [`Scheduler`]'s, by `Deref`.
///
/// A run ends at once with the first error that a handler returns. That event is spent, the clock
/// reads its time, and the run can be taken up again. The `try_` methods are for handlers with
/// their own type of error.
///
/// ```
/// # use soonest_sim::{Halt, SimEvent};
/// # type Simulator<E> = soonest_sim::Simulator<E, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
/// #[derive(Debug)]
/// struct Tick(u32);
///
/// impl SimEvent for Tick {}
///
/// let mut trace = Vec::new();
/// let mut sim = Simulator::<Tick>::new().observe(|seen| trace.push(seen.to_string()));
/// sim.schedule_at(5, Tick(0))?;
/// let halt = sim.run_until(25, |scheduler, Tick(count)| {
///     scheduler.schedule_in(10, Tick(count + 1))?;
///     Ok(())
/// })?;
///
/// assert_eq!(halt, Halt::Bound);
/// drop(sim);
/// assert_eq!(trace, ["5 Tick(0)", "15 Tick(1)", "25 Tick(2)"]);
/// # Ok::<(), soonest_sim::Error>(())
/// ```
///
/// A simulator is `Clone` only if its observer and its listener are:
///
/// ```compile_fail,E0599
/// # #[derive(Clone, Debug)] struct Tick;
/// # impl soonest_sim::SimEvent for Tick {}
/// # let sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
/// let mut count = 0;
/// let copy = sim.observe(|_| count += 1).clone();
/// ```
pub struct Simulator<E, Q: EventQueue, O = (), L = ()> {
    pub(crate) scheduler: Scheduler<E, Q, L>,
    pub(crate) observer: O,
}

impl<E: SimEvent, Q: EventQueue<Payload = Ticket, Time: SimTime>> Simulator<E, Q> {
    /// A simulator with no events, and its clock at zero.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # type Simulator<E> = soonest_sim::Simulator<E, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// assert_eq!(Simulator::<Tick>::new().now(), 0);
    /// ```
    pub fn new() -> Self
    where
        Q: Default,
    {
        Self::with_queue(Q::default())
    }

    /// The same over the given queue, such as one chosen at run time.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # use soonest_heap::HeapQueue;
    /// # use soonest_sim::Simulator;
    /// let mut sim = Simulator::with_queue(HeapQueue::new());
    /// sim.schedule_at(0.5, Tick)?;
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn with_queue(queue: Q) -> Self {
        Self::starting(SimTime::ZERO, Agenda::with_queue(queue))
    }

    /// A simulator that starts at `now`, with the events of `agenda`, each of which happens once.
    ///
    /// For a checkpoint, save the simulator itself. That keeps its periodic events, and its clock
    /// exact in formats that round floats.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # type Simulator<E> = soonest_sim::Simulator<E, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// # use soonest_agenda::Agenda;
    /// let mut sim = Simulator::resume(100, Agenda::new())?;
    /// sim.schedule_in(5, Tick)?;
    /// assert_eq!(sim.agenda().first_time(), Some(105));
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `now` is not a time, or an event is before it.
    pub fn resume(now: Q::Time, agenda: Agenda<E, Q>) -> Result<Self> {
        now.to_key().map_err(|error| refused("resume", format_args!("at {now:?}"), &error))?;
        let sim = Self::starting(now, agenda);
        if let Some(first) = sim.agenda.peek() {
            let ahead = sim.clock.check_not_past(first.time);
            ahead.map_err(|cause| cause.error("resume with", first.payload.name()))?;
        }
        Ok(sim)
    }

    fn starting(now: Q::Time, agenda: Agenda<E, Q>) -> Self {
        let passive = agenda.iter().filter(|event| is_passive(event.time, event.payload)).count();
        let (clock, periodic) = (Clock::new(now), BTreeMap::new());
        let scheduler = Scheduler { agenda, clock, periodic, passive, stopping: false };
        Self { scheduler, observer: () }
    }
}

impl<E, Q: EventQueue, L> Simulator<E, Q, (), L> {
    /// Has `observer` see each event just before its handler does.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// sim.schedule_at(5, Tick)?;
    /// let mut seen = Vec::new();
    /// sim.observe(|event| seen.push(event.to_string())).run(|_, _| Ok(()))?;
    /// assert_eq!(seen, ["5 Tick"]);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn observe<F: FnMut(Observed<'_, E, Q::Time>)>(self, observer: F) -> Simulator<E, Q, F, L> {
        Simulator { scheduler: self.scheduler, observer }
    }
}

impl<E, Q: EventQueue<Payload = Ticket>, O> Simulator<E, Q, O> {
    /// Has `listener` told of each change to the agenda, as [`Agenda::with_listener`] does. With a
    /// `soonest::trace::Recording` as the listener, the simulator writes a trace.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// let mut sim = sim.with_listener(Adds(0));
    /// sim.schedule_at(5, Tick)?;
    /// assert_eq!(sim.agenda().listener().0, 1);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn with_listener<L: Listener<Q::Time>>(self, listener: L) -> Simulator<E, Q, O, L> {
        self.map_agenda(|agenda| (agenda.with_listener(listener), ())).0
    }
}

impl<E, Q: EventQueue<Payload = Ticket>, O, L: Listener<Q::Time>> Simulator<E, Q, O, L> {
    /// Makes the handles follow from `identity`, so that equal runs save equal bytes. See
    /// [`Agenda::with_identity`].
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # type Simulator<E> = soonest_sim::Simulator<E, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let run = || Simulator::new().with_identity(7).schedule_at(5, Tick);
    /// assert_eq!(run()?, run()?);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If any event is scheduled.
    #[must_use]
    #[track_caller]
    pub fn with_identity(mut self, identity: u64) -> Self {
        self.scheduler.agenda = self.scheduler.agenda.with_identity(identity);
        self
    }

    /// The listener, to change.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// let mut sim = sim.with_listener(Adds(5));
    /// sim.listener_mut().0 = 0;
    /// assert_eq!(sim.agenda().listener().0, 0);
    /// ```
    pub fn listener_mut(&mut self) -> &mut L {
        self.scheduler.agenda.listener_mut()
    }

    /// Parts the simulator from its listener. The simulator can go on without it.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// let mut sim = sim.with_listener(Adds(0));
    /// sim.schedule_at(5, Tick)?;
    /// let (sim, Adds(count)) = sim.take_listener();
    /// assert_eq!(sim.agenda().len(), count);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    pub fn take_listener(self) -> (Simulator<E, Q, O>, L) {
        self.map_agenda(Agenda::take_listener)
    }

    /// Gives the agenda another type of listener, and passes on what else `change` returns.
    fn map_agenda<M, R>(
        self,
        change: impl FnOnce(Agenda<E, Q, L>) -> (Agenda<E, Q, M>, R),
    ) -> (Simulator<E, Q, O, M>, R) {
        let Scheduler { agenda, clock, periodic, passive, stopping } = self.scheduler;
        let (agenda, rest) = change(agenda);
        let scheduler = Scheduler { agenda, clock, periodic, passive, stopping };
        (Simulator { scheduler, observer: self.observer }, rest)
    }
}

impl<E: Clone, Q: EventQueue + Clone, O: Clone, L: Clone> Clone for Simulator<E, Q, O, L> {
    fn clone(&self) -> Self {
        let (agenda, periodic) = (self.agenda.clone(), self.periodic.clone());
        let scheduler = Scheduler { agenda, periodic, ..self.scheduler };
        Self { scheduler, observer: self.observer.clone() }
    }
}

impl<E, Q> Default for Simulator<E, Q>
where
    E: SimEvent,
    Q: EventQueue<Payload = Ticket, Time: SimTime> + Default,
{
    fn default() -> Self {
        Self::new()
    }
}

impl<E, Q: EventQueue, O, L> Deref for Simulator<E, Q, O, L> {
    type Target = Scheduler<E, Q, L>;

    #[inline]
    fn deref(&self) -> &Scheduler<E, Q, L> {
        &self.scheduler
    }
}

impl<E, Q: EventQueue, O, L> DerefMut for Simulator<E, Q, O, L> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Scheduler<E, Q, L> {
        &mut self.scheduler
    }
}

impl<E: fmt::Debug, Q: EventQueue<Payload = Ticket>, O, L: Listener<Q::Time>> fmt::Debug
    for Simulator<E, Q, O, L>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Simulator").field(&self.scheduler).finish()
    }
}
