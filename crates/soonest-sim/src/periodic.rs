//! Events that repeat. Each tick's time is worked out from the start, so rounding never adds up.

use soonest_agenda::{Handle, Listener, Ticket};
use soonest_core::{Event, EventQueue};

use crate::error::Cause;
use crate::time::{is_before, is_same};
use crate::{Result, Scheduler, SimEvent, SimTime};

/// The ticks of one periodic event.
#[derive(Clone)]
pub(crate) struct Series<E, K> {
    pub(crate) start: K,
    pub(crate) period: K,
    /// The number of periods from the start to the pending tick.
    pub(crate) count: u64,
    /// The event's `clone`. It is kept here so that a run needs no such bound.
    pub(crate) copy: fn(&E) -> E,
}

impl<E, K: SimTime> Series<E, K> {
    /// The time of the tick after tick `count`, which is at `time`. `None` if it overflows.
    fn tick_after(&self, count: u64, time: K) -> Result<Option<K>, Cause<K>> {
        match count.checked_add(1).and_then(|count| self.start.nth_tick(self.period, count)) {
            Some(next) if is_same(next, time) || is_before(next, time) => {
                Err(Cause::Stalled { now: time, delay: self.period })
            }
            next => Ok(next),
        }
    }

    /// The time of a new series' first tick, if its period is one that the clock can keep.
    fn first_tick(&self) -> Result<K, Cause<K>> {
        let Self { start, period, count, .. } = *self;
        period.to_key().map_err(|error| Cause::BadPeriod(period, error))?;
        if is_before(period, K::ZERO) {
            return Err(Cause::NegativeDelay(period));
        }
        if !start.is_never() {
            self.tick_after(0, start)?;
        }
        start.nth_tick(period, count).ok_or(Cause::Overflow { now: start, delay: period })
    }
}

impl<E, Q, L> Scheduler<E, Q, L>
where
    E: SimEvent,
    Q: EventQueue<Payload = Ticket, Time: SimTime>,
    L: Listener<Q::Time>,
{
    /// Schedules an event every `period`, first one period from now. Tick k is at the present time
    /// plus k periods, so the ticks do not drift as repeated delays do. On a float clock, short
    /// decimals add up [as decimals do](SimTime::nth_tick): the third tick of 0.1 is at 0.3.
    ///
    /// The handle stays good from tick to tick. Cancelling it ends the ticks, and rescheduling it
    /// moves them all. Each tick is scheduled just before the one before it is handled. The ticks
    /// end by themselves where the type of time or the queue does.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// let tick = sim.schedule_every(10, Tick)?;
    /// sim.run_until(35, |_, _| Ok(()))?;
    /// assert_eq!(sim.agenda().get(tick).unwrap().time, 40);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the period does not move the clock forward, or as [`schedule_in`](Self::schedule_in).
    pub fn schedule_every(&mut self, period: Q::Time, event: E) -> Result<Handle>
    where
        E: Clone,
    {
        self.schedule_series(Series { start: self.now(), period, count: 1, copy: E::clone }, event)
    }

    /// As [`schedule_every`](Self::schedule_every), with the first tick at `start`.
    ///
    /// ```
    /// # #[derive(Clone, Debug, PartialEq)] struct Tick;
    /// # impl soonest_sim::SimEvent for Tick {}
    /// # let mut sim = soonest_sim::Simulator::<Tick, soonest_heap::HeapQueue<_>>::new();
    /// let tick = sim.schedule_every_from(3, 10, Tick)?;
    /// sim.run_until(35, |_, _| Ok(()))?;
    /// assert_eq!(sim.agenda().get(tick).unwrap().time, 43);
    /// # Ok::<(), soonest_sim::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the period does not move the clock forward, or as [`schedule_at`](Self::schedule_at).
    pub fn schedule_every_from(
        &mut self,
        start: Q::Time,
        period: Q::Time,
        event: E,
    ) -> Result<Handle>
    where
        E: Clone,
    {
        self.schedule_series(Series { start, period, count: 0, copy: E::clone }, event)
    }

    fn schedule_series(&mut self, series: Series<E, Q::Time>, event: E) -> Result<Handle> {
        let first = series.first_tick().map_err(|cause| cause.error("schedule", event.name()))?;
        let handle = self.schedule_at(first, event)?;
        self.periodic.insert(handle, series);
        Ok(handle)
    }

    /// If the first event is periodic, schedules its next tick and returns the present one.
    #[inline(never)]
    pub(crate) fn take_tick(&mut self) -> Result<Option<Event<E, Q::Time>>> {
        let Some(handle) = self.agenda.first_handle() else { return Ok(None) };
        let Some(series) = self.periodic.get_mut(&handle) else { return Ok(None) };
        let tick = self.agenda.get(handle).expect("the first event is pending").map(series.copy);
        let next = series.tick_after(series.count, tick.time);
        let next = next.map_err(|cause| cause.error("repeat", tick.payload.name()))?;
        match next.filter(|&next| self.agenda.try_repeat_first(next).is_ok()) {
            Some(next) => {
                series.count += 1;
                self.count_move(handle, tick.time, next);
                Ok(Some(tick))
            }
            // No clock can reach the next tick, so this one goes as an ordinary event does.
            None => {
                self.periodic.remove(&handle);
                Ok(None)
            }
        }
    }
}
