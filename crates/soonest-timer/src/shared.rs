//! The timer thread, and how callers meet it.
//!
//! One mutex guards all of [`State`], and nobody holds it while an action runs or is dropped, or
//! for longer than it takes to go through one page of the [schedule](crate::schedule).
//!
//! | Field | Written by | When |
//! |---|---|---|
//! | `schedule` | anyone | any time |
//! | `run` | the thread | set as it takes an action; taken once that has returned and been dropped |
//! | `run.then_clear` | `clear` | before it waits for the run |
//! | `tidying` | the thread | while it has let go of the lock between two pages that it shrinks or rewinds |
//! | `asleep_until` | the thread | as it sleeps; whoever wakes it takes the value, so it is woken once |
//! | `stopped` | the queue's `Drop`; whoever sees the clock panic | never unset |
//!
//! The thread takes an action and sets `run` in one hold of the lock. So a caller finds every alarm
//! either pending, and can stop it, or running, and can wait for it, or over.

use std::cell::Cell;
use std::sync::PoisonError;
use std::time::Duration;

use crate::action::{Action, contain, discard};
use crate::schedule::{Firing, Schedule};
use crate::sync::{Condvar, Mutex, MutexGuard};
use crate::time::{Deadline, NEVER, Nanos, Origin, Reading, duration, nanos};
use crate::{AlarmId, Stopped, When, thread};

/// What [`try_cancel`](crate::TimerQueue::try_cancel) met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TryCancel {
    /// The alarm was pending, and its action will not start.
    Cancelled,
    /// Its action is running, and will not start again.
    Running {
        /// Whether this call cancelled the later ticks of a periodic alarm.
        cancelled: bool,
    },
    /// It has fired or was cancelled.
    NotPending,
}

/// How often the wall clock is read while a date is pending, in case it was set.
const DATE_POLL: Duration = Duration::from_millis(500);

crate::thread_local! {
    /// Whether this thread runs a queue's actions. It must never wait for one: two could deadlock.
    #[allow(clippy::missing_const_for_thread_local, reason = "loom's macro has no const form")]
    static RUNS_ACTIONS: Cell<bool> = Cell::new(false);
}

pub(crate) fn inside_an_action() -> bool {
    RUNS_ACTIONS.try_with(Cell::get).unwrap_or(false)
}

pub(crate) struct Shared {
    pub(crate) origin: Origin,
    state: Mutex<State>,
    /// The thread sleeps on this.
    wake: Condvar,
    /// Callers wait on this for a run to end.
    progress: Condvar,
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) schedule: Schedule,
    pub(crate) stopped: bool,
    run: Option<Run>,
    runs_ended: u64,
    tidying: bool,
    /// While the thread sleeps: on each clock, the earliest deadline that it wakes in time for.
    asleep_until: Option<Reading>,
    /// How many wait on `progress`. To notify nobody would still cost a system call.
    waiting: usize,
}

impl State {
    #[inline]
    fn might_sleep_past(&self, deadline: Deadline) -> bool {
        self.asleep_until.is_some_and(|until| deadline.at < until.on(deadline.clock))
    }
}

struct Run {
    id: AlarmId,
    deadline: Deadline,
    /// Whether to discard every alarm as the run ends, for a `clear` that waits.
    then_clear: bool,
}

type Locked<'a> = MutexGuard<'a, State>;

impl Shared {
    pub(crate) fn new(origin: Origin) -> Self {
        let state = Mutex::new(State::default());
        Self { origin, state, wake: Condvar::new(), progress: Condvar::new() }
    }

    /// Only a [`Clock`](crate::Clock) can panic under the lock, and never amid a change.
    #[inline]
    pub(crate) fn lock(&self) -> Locked<'_> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs code that calls the clock, and stops the queue if it panics: no alarm can be on time by
    /// a clock that cannot be read. The caller must not hold the lock.
    #[inline]
    pub(crate) fn use_clock<R>(&self, code: impl FnOnce(&Origin) -> R) -> Result<R, Stopped> {
        contain(|| code(&self.origin)).ok_or(Stopped).inspect_err(|_| self.stop())
    }

    /// With a period, the alarm is periodic and `when` is its first tick.
    pub(crate) fn add(
        &self,
        when: When,
        period: Option<Duration>,
        action: Action,
    ) -> Result<AlarmId, Stopped> {
        let Ok(deadline) = self.use_clock(|origin| origin.deadline(when)) else {
            return Err(refuse(action));
        };
        let mut state = self.lock();
        if state.stopped {
            drop(state);
            return Err(refuse(action));
        }
        let id = state.schedule.add(deadline, action, period);
        if state.might_sleep_past(deadline) {
            self.wake_thread(state);
        }
        Ok(id)
    }

    pub(crate) fn reschedule(&self, id: AlarmId, when: When) -> bool {
        let Ok(deadline) = self.use_clock(|origin| origin.deadline(when)) else { return false };
        let mut state = self.lock();
        let pending = state.schedule.reschedule(id, deadline);
        if pending && state.might_sleep_past(deadline) {
            self.wake_thread(state);
        }
        pending
    }

    #[cold]
    fn wake_thread(&self, mut state: Locked<'_>) {
        state.asleep_until = None;
        drop(state);
        self.wake.notify_one();
    }

    pub(crate) fn cancel(&self, id: AlarmId, wait: bool) -> TryCancel {
        let mut state = self.lock();
        let action = state.schedule.get_mut(id).and_then(|alarm| alarm.action.take());
        let was_pending = state.schedule.remove(id);
        let outcome = match (state.run.as_ref().is_some_and(|run| run.id == id), was_pending) {
            (true, cancelled) => TryCancel::Running { cancelled },
            (false, true) => TryCancel::Cancelled,
            (false, false) => TryCancel::NotPending,
        };
        if wait && matches!(outcome, TryCancel::Running { .. }) && !inside_an_action() {
            let ended = state.runs_ended;
            state = self.wait_while(state, |state| state.runs_ended == ended);
        }
        drop(state);
        discard(action);
        outcome
    }

    pub(crate) fn clear(&self) {
        let mut state = self.lock();
        let actions = state.schedule.remove_all();
        let ended = state.runs_ended;
        let awaited = state.run.as_mut().filter(|_| !inside_an_action());
        let awaited = awaited.map(|run| run.then_clear = true);
        // The running action may be waiting for one of these to be dropped.
        drop(state);
        discard(actions);
        if awaited.is_some() {
            drop(self.wait_while(self.lock(), |state| state.runs_ended == ended));
        }
    }

    fn wait_while<'a>(
        &'a self,
        mut state: Locked<'a>,
        busy: impl Fn(&mut State) -> bool,
    ) -> Locked<'a> {
        state.waiting += 1;
        while busy(&mut state) {
            state = self.progress.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.waiting -= 1;
        state
    }

    /// Discards the alarms, refuses later ones, and has the thread end.
    #[cold]
    pub(crate) fn stop(&self) {
        let mut state = self.lock();
        state.stopped = true;
        let actions = state.schedule.remove_all();
        drop(state);
        self.wake.notify_one();
        discard(actions);
    }

    /// Has the thread read the clock, and waits until it has run all that is due by this reading,
    /// and tidied up after that.
    pub(crate) fn catch_up(&self) {
        _ = self.use_clock(|origin| {
            let mut state = self.lock();
            let mut reading = origin.read();
            // The thread may be busy, and the clock may have moved again by the time that it looks.
            while state.schedule.follow_wall_clock(reading.wall) {
                state = self.let_others_in(state);
                reading = origin.read();
            }
            self.wake.notify_one();
            if inside_an_action() {
                return;
            }
            drop(self.wait_while(state, |state| {
                // An action may move the clock on for ever, and anyone may set it back.
                let now = reading.min(origin.read());
                let first = state.schedule.first(now).map(|(_, deadline)| deadline);
                let running = state.run.as_ref().map(|run| run.deadline);
                state.tidying || first.into_iter().chain(running).any(|it| now.until(it) <= 0)
            }));
        });
    }

    /// The life of the timer thread.
    pub(crate) fn serve(&self) {
        RUNS_ACTIONS.with(|runs| runs.set(true));
        _ = self.use_clock(|origin| {
            let mut state = self.lock();
            while !state.stopped {
                let now = origin.read();
                let rewinding = state.schedule.follow_wall_clock(now.wall);
                let first = state.schedule.first(now);
                let next = first.map(|(_, deadline)| deadline);
                let has_shrunk = state.schedule.shrink_a_page(now, next);
                if let Some((id, deadline)) = first
                    && now.until(deadline) <= 0
                    && !has_shrunk
                {
                    state = self.fire(state, id, deadline, now);
                } else if rewinding || has_shrunk {
                    state.tidying = true;
                    state = self.let_others_in(state);
                    state.tidying = false;
                } else {
                    state = self.sleep(state, next, now);
                }
            }
        });
        // However the thread ends, nobody is left waiting for it.
        self.end_run(&mut self.lock());
    }

    /// Releases the lock between two steps of a long job.
    fn let_others_in<'a>(&'a self, state: Locked<'a>) -> Locked<'a> {
        drop(state);
        thread::yield_now();
        self.lock()
    }

    fn fire<'a>(
        &'a self,
        mut state: Locked<'a>,
        id: AlarmId,
        deadline: Deadline,
        now: Reading,
    ) -> Locked<'a> {
        let Firing { action, missed } = state.schedule.fire(id, deadline.clock, now);
        state.run = Some(Run { id, deadline, then_clear: false });
        drop(state);
        let again = contain(|| action.run(id, missed)).flatten();

        state = self.lock();
        match (again, state.schedule.get_mut(id)) {
            (Some(action), Some(alarm)) => alarm.action = Some(action),
            // A periodic alarm was cancelled while it ran.
            (Some(action), None) => state = self.discard_unlocked(state, [action]),
            // A periodic alarm's action panicked.
            (None, Some(_)) => _ = state.schedule.remove(id),
            (None, None) => {}
        }
        // Dropping an action may add an alarm in turn.
        while state.run.as_ref().is_some_and(|run| run.then_clear) && state.schedule.len() > 0 {
            let actions = state.schedule.remove_all();
            state = self.discard_unlocked(state, actions);
        }
        self.end_run(&mut state);
        state
    }

    fn discard_unlocked<'a>(
        &'a self,
        state: Locked<'a>,
        actions: impl IntoIterator<Item = Action>,
    ) -> Locked<'a> {
        drop(state);
        discard(actions);
        self.lock()
    }

    fn end_run(&self, state: &mut State) {
        state.run = None;
        state.runs_ended += 1;
        self.report_progress(state);
    }

    fn sleep<'a>(
        &'a self,
        mut state: Locked<'a>,
        first: Option<Deadline>,
        now: Reading,
    ) -> Locked<'a> {
        self.report_progress(&state);
        let poll = state.schedule.has_dates().then_some(DATE_POLL);
        let span = first.map(|first| duration(now.until(first))).into_iter().chain(poll).min();
        let end = |now, span: Option<_>| span.map_or(Nanos::from(NEVER), |span| now + nanos(span));
        state.asleep_until = Some(Reading {
            monotonic: end(now.monotonic, span),
            // A new date need not wake a thread that is soon to read the wall clock anyway.
            wall: end(now.wall, span.filter(|&span| span <= DATE_POLL)),
        });
        let mut state = match span.and_then(|span| self.origin.clock.real_time(span)) {
            Some(real) => {
                self.wake.wait_timeout(state, real).unwrap_or_else(PoisonError::into_inner).0
            }
            None => self.wake.wait(state).unwrap_or_else(PoisonError::into_inner),
        };
        state.asleep_until = None;
        state
    }

    fn report_progress(&self, state: &State) {
        if state.waiting > 0 {
            self.progress.notify_all();
        }
    }
}

#[cold]
fn refuse(action: Action) -> Stopped {
    discard([action]);
    Stopped
}
