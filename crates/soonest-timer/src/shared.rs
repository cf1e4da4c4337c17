//! The timer thread, and how callers meet it.
//!
//! One mutex guards all of [`State`], and nobody holds it while an action runs or is dropped.
//!
//! | Field | Written by | When |
//! |---|---|---|
//! | `schedule` | anyone | any time |
//! | `run` | the thread | set as it takes an action; taken once that has returned and been dropped |
//! | `run.then_clear` | `clear` | before it waits for the run |
//! | `asleep_until` | the thread | as it sleeps; whoever wakes it takes the value, so it is woken once |
//! | `stopped` | the queue's `Drop` | once |
//!
//! The thread takes an action and sets `run` in one hold of the lock. So a caller finds every alarm
//! either pending, and can stop it, or running, and can wait for it, or over.

use std::cell::Cell;
use std::sync::PoisonError;
use std::time::Duration;

use crate::action::{Action, contain, discard};
use crate::due::{Dial, Due, NEVER, Nanos, Origin, Reading, nanos};
use crate::schedule::{Firing, Schedule};
use crate::sync::{Condvar, Mutex, MutexGuard};
use crate::{AlarmId, TryCancel};

/// How often the wall clock is read while a date is pending, in case it was set forward.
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
    asleep_until: Option<Nanos>,
    /// How many wait on `progress`. To notify nobody would still cost a system call.
    waiting: usize,
}

struct Run {
    id: AlarmId,
    due: Due,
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
    pub(crate) fn lock(&self) -> Locked<'_> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn add(&self, due: Due, period: Option<Nanos>, action: Box<dyn Action>) -> AlarmId {
        let mut state = self.lock();
        let id = state.schedule.add(due, period, action);
        if state.stopped {
            let alarm = state.schedule.remove(id);
            drop(state);
            discard(alarm.and_then(|alarm| alarm.action));
        } else {
            self.wake_by(state, due);
        }
        id
    }

    pub(crate) fn reschedule(&self, id: AlarmId, due: Due) -> bool {
        let mut state = self.lock();
        let pending = state.schedule.reschedule(id, due);
        if pending {
            self.wake_by(state, due);
        }
        pending
    }

    /// Wakes the thread, if it might sleep past `due`.
    fn wake_by(&self, mut state: Locked<'_>, due: Due) {
        let too_long = |until: &mut Nanos| due.dial == Dial::Wall || due.at < *until;
        if state.asleep_until.take_if(too_long).is_some() {
            drop(state);
            self.wake.notify_one();
        }
    }

    pub(crate) fn cancel(&self, id: AlarmId, wait: bool) -> TryCancel {
        let mut state = self.lock();
        let alarm = state.schedule.remove(id);
        let outcome = match (state.run.as_ref().is_some_and(|run| run.id == id), alarm.is_some()) {
            (true, cancelled) => TryCancel::Running { cancelled },
            (false, true) => TryCancel::Cancelled,
            (false, false) => TryCancel::NotPending,
        };
        if wait && matches!(outcome, TryCancel::Running { .. }) {
            let ended = state.runs_ended;
            state = self.wait_while(state, |state| state.runs_ended == ended);
        }
        drop(state);
        discard(alarm.and_then(|alarm| alarm.action));
        outcome
    }

    pub(crate) fn clear(&self, wait: bool) {
        let mut state = self.lock();
        let actions = state.schedule.remove_all();
        let ended = state.runs_ended;
        let awaited = state.run.as_mut().filter(|_| wait).map(|run| run.then_clear = true);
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
        busy: impl Fn(&State) -> bool,
    ) -> Locked<'a> {
        state.waiting += 1;
        while busy(&state) {
            state = self.progress.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.waiting -= 1;
        state
    }

    pub(crate) fn stop(&self) {
        let mut state = self.lock();
        state.stopped = true;
        let actions = state.schedule.remove_all();
        drop(state);
        self.wake.notify_one();
        discard(actions);
    }

    /// Has the thread read the clock, and waits until it has run all that is due by this reading.
    pub(crate) fn catch_up(&self) {
        let state = self.lock();
        self.wake.notify_one();
        if inside_an_action() {
            return;
        }
        let reading = self.origin.read();
        drop(self.wait_while(state, |state| {
            // An action may move the clock on for ever, and anyone may set it back.
            let now = reading.min(self.origin.read());
            let first = state.schedule.first(now).map(|(_, due)| due);
            let mut dues = first.into_iter().chain(state.run.as_ref().map(|run| run.due));
            dues.any(|due| now.until(due) <= 0)
        }));
    }

    /// The life of the timer thread.
    pub(crate) fn serve(&self) {
        RUNS_ACTIONS.with(|runs| runs.set(true));
        let mut state = self.lock();
        while !state.stopped {
            let now = self.origin.read();
            state = match state.schedule.first(now) {
                Some((id, due)) if now.until(due) <= 0 => self.fire(state, id, due, now),
                first => self.sleep(state, first.map(|(_, due)| due), now),
            };
        }
        self.report_progress(&state);
    }

    fn fire<'a>(
        &'a self,
        mut state: Locked<'a>,
        id: AlarmId,
        due: Due,
        now: Reading,
    ) -> Locked<'a> {
        let Firing { action, missed } = state.schedule.fire(id, due, now);
        state.run = Some(Run { id, due, then_clear: false });
        drop(state);
        let again = contain(|| action.run(id, missed)).flatten();

        state = self.lock();
        let mut spent = Vec::new();
        match (again, state.schedule.get_mut(id)) {
            (Some(action), Some(alarm)) => alarm.action = Some(action),
            (Some(action), None) => spent.push(action),
            // If the alarm is still there, it is periodic and its action panicked.
            (None, _) => _ = state.schedule.remove(id),
        }
        loop {
            if state.run.as_ref().is_some_and(|run| run.then_clear) {
                spent.extend(state.schedule.remove_all());
            }
            if spent.is_empty() {
                break;
            }
            drop(state);
            discard(spent.drain(..));
            state = self.lock();
        }
        state.run = None;
        state.runs_ended += 1;
        self.report_progress(&state);
        state
    }

    fn sleep<'a>(&'a self, mut state: Locked<'a>, first: Option<Due>, now: Reading) -> Locked<'a> {
        self.report_progress(&state);
        let mut span = first.map(|due| Duration::from_nanos(now.until(due) as u64));
        if state.schedule.has_dates() {
            span = span.min(Some(DATE_POLL));
        }
        state.asleep_until =
            Some(span.map_or(NEVER, |span| now.monotonic.saturating_add(nanos(span))));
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
