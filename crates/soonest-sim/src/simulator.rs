use core::fmt;
use core::ops::{Deref, DerefMut};

use soonest_agenda::{Agenda, Ticket};
use soonest_core::{Event, EventQueue, Time};

use crate::scheduler::refused;
use crate::{Observed, Observer, Result, Scheduler, SimEvent, SimTime};

/// The event loop: it moves the clock to each event in turn, and calls a handler.
///
/// Events go by time, then by [ordinal](SimEvent::ordinal), then in the order of scheduling. The
/// methods for scheduling are the [`Scheduler`]'s, by `Deref`.
///
/// A run ends at once with the first error that a handler returns. That event is spent, the clock
/// reads its time, and the run can be taken up again.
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
#[derive(Clone)]
pub struct Simulator<E, Q: EventQueue, O = ()> {
    scheduler: Scheduler<E, Q>,
    observer: O,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Halt {
    /// No event is left.
    Empty,
    /// All events that are left lie beyond the bound.
    Bound,
    /// A handler called [`stop`](Scheduler::stop). The clock reads the time of its event.
    Stopped,
}

impl<E: SimEvent, Q: EventQueue<Payload = Ticket, Time: SimTime>> Simulator<E, Q> {
    /// A simulator with no events, and its clock at zero.
    pub fn new() -> Self
    where
        Q: Default,
    {
        Self::with_queue(Q::default())
    }

    /// The same over the given queue, such as one chosen at run time.
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn with_queue(queue: Q) -> Self {
        let agenda = Agenda::with_queue(queue);
        Self { scheduler: Scheduler { agenda, now: SimTime::ZERO, stopping: false }, observer: () }
    }

    /// A simulator that goes on from a clock and an [agenda](Scheduler::agenda) that were saved, or
    /// that starts at another time than zero.
    ///
    /// # Errors
    ///
    /// If `now` is not a time, or an event is before it.
    pub fn resume(now: Q::Time, agenda: Agenda<E, Q>) -> Result<Self> {
        now.to_key().map_err(|error| refused("resume", format_args!("at {now:?}"), &error))?;
        let scheduler = Scheduler { agenda, now, stopping: false };
        if let Some(first) = scheduler.agenda.peek().filter(|first| scheduler.is_past(first.time)) {
            return Err(scheduler.in_the_past("resume with", first.payload.name(), first.time));
        }
        Ok(Self { scheduler, observer: () })
    }

    /// Has `observer` see each event just before its handler does.
    pub fn observe<F: FnMut(Observed<'_, E, Q::Time>)>(self, observer: F) -> Simulator<E, Q, F> {
        Simulator { scheduler: self.scheduler, observer }
    }
}

impl<E, Q, O> Simulator<E, Q, O>
where
    E: SimEvent,
    Q: EventQueue<Payload = Ticket, Time: SimTime>,
    O: Observer<E, Q::Time>,
{
    /// Handles the next event, and says whether there was one.
    ///
    /// # Errors
    ///
    /// The handler's.
    #[inline]
    pub fn step(
        &mut self,
        handler: impl FnOnce(&mut Scheduler<E, Q>, E) -> Result,
    ) -> Result<bool> {
        let Some(Event { time, priority, payload }) = self.scheduler.agenda.remove_first() else {
            return Ok(false);
        };
        self.scheduler.now = time;
        self.observer.observe(Observed { time, ordinal: priority, event: &payload });
        handler(&mut self.scheduler, payload)?;
        Ok(true)
    }

    /// Handles events until none is left. The clock stays at the last.
    ///
    /// # Errors
    ///
    /// The handler's.
    #[inline]
    pub fn run(&mut self, handler: impl FnMut(&mut Scheduler<E, Q>, E) -> Result) -> Result<Halt> {
        self.run_while(|_| true, handler)
    }

    /// Handles the events up to and including `bound`, and leaves the clock there.
    ///
    /// # Errors
    ///
    /// The handler's, or if `bound` is in the past or is not a time.
    #[inline]
    pub fn run_until(
        &mut self,
        bound: Q::Time,
        handler: impl FnMut(&mut Scheduler<E, Q>, E) -> Result,
    ) -> Result<Halt> {
        self.run_to(bound, |key, bound| key <= bound, handler)
    }

    /// Handles the events before `bound`, and leaves the clock there.
    ///
    /// # Errors
    ///
    /// The handler's, or if `bound` is in the past or is not a time.
    #[inline]
    pub fn run_before(
        &mut self,
        bound: Q::Time,
        handler: impl FnMut(&mut Scheduler<E, Q>, E) -> Result,
    ) -> Result<Halt> {
        self.run_to(bound, |key, bound| key < bound, handler)
    }

    #[inline]
    fn run_to(
        &mut self,
        bound: Q::Time,
        within: impl Fn(u64, u64) -> bool,
        handler: impl FnMut(&mut Scheduler<E, Q>, E) -> Result,
    ) -> Result<Halt> {
        let last = bound.to_key();
        let last = last.map_err(|error| refused("run", format_args!("to {bound:?}"), &error))?;
        if self.is_past(bound) {
            return Err(self.in_the_past("run to", "the bound", bound));
        }
        let is_due = |time: Q::Time| time.to_key().is_ok_and(|key| within(key, last));
        let halt = self.run_while(is_due, handler)?;
        if halt != Halt::Stopped {
            self.scheduler.now = bound;
        }
        Ok(halt)
    }

    #[inline]
    fn run_while(
        &mut self,
        is_due: impl Fn(Q::Time) -> bool,
        mut handler: impl FnMut(&mut Scheduler<E, Q>, E) -> Result,
    ) -> Result<Halt> {
        self.scheduler.stopping = false;
        while !self.scheduler.stopping {
            match self.scheduler.agenda.first_time() {
                Some(time) if is_due(time) => self.step(&mut handler)?,
                Some(_) => return Ok(Halt::Bound),
                None => return Ok(Halt::Empty),
            };
        }
        Ok(Halt::Stopped)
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

impl<E, Q: EventQueue, O> Deref for Simulator<E, Q, O> {
    type Target = Scheduler<E, Q>;

    #[inline]
    fn deref(&self) -> &Scheduler<E, Q> {
        &self.scheduler
    }
}

impl<E, Q: EventQueue, O> DerefMut for Simulator<E, Q, O> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Scheduler<E, Q> {
        &mut self.scheduler
    }
}

impl<E: fmt::Debug, Q: EventQueue<Payload = Ticket>, O> fmt::Debug for Simulator<E, Q, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Simulator").field(&self.scheduler).finish()
    }
}
