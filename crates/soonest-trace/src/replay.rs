//! Checks a queue against a trace.

use soonest_agenda::{Agenda, Ticket};
use soonest_core::{AddError, Event, EventQueue, Priority, Time};

use crate::{Action, Op, Trace};

/// A queue did not do what a trace says that it must.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct ReplayError {
    file: String,
    line: u64,
    cause: String,
}

impl ReplayError {
    /// The line at which the queue went wrong; the last, if it did so after the trace ended.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl Trace {
    /// Replays the trace on `queue`, checking each removal, then drains it and checks the rest.
    ///
    /// The queue is cleared first. Its time is the trace's [`time_kind`](Self::time_kind), or `u64`,
    /// which stands in for any. A queue cannot cancel, so a cancelled event stays in it, and is
    /// passed over when it comes out.
    ///
    /// # Errors
    ///
    /// If the queue refuses an event, or returns another than our order gives.
    pub fn replay<Q: EventQueue<Payload = u32>>(&self, queue: &mut Q) -> Result<(), ReplayError> {
        self.replay_by(queue, Q::try_add, |_, ()| Ok(State::Cancelled))
    }

    /// As [`replay`](Self::replay), and a cancelled event is cancelled by its handle.
    ///
    /// # Errors
    ///
    /// Those of `replay`, or if a handle does not find its event.
    pub fn replay_on_agenda<Q: EventQueue<Payload = Ticket>>(
        &self,
        agenda: &mut Agenda<u32, Q>,
    ) -> Result<(), ReplayError> {
        self.replay_by(agenda, Agenda::try_add, |agenda, handle| {
            agenda.cancel(handle).map(|_| State::Gone).ok_or("the agenda cancelled nothing".into())
        })
    }

    fn replay_by<Q: EventQueue<Payload = u32>, H: Copy>(
        &self,
        queue: &mut Q,
        add: impl Fn(&mut Q, Event<u32, Q::Time>) -> Result<H, AddError<u32, Q::Time>>,
        cancel: impl Fn(&mut Q, H) -> Result<State, String>,
    ) -> Result<(), ReplayError> {
        let at = |index| {
            move |cause| ReplayError { file: self.name.clone(), line: self.line(index), cause }
        };
        queue.clear();
        let mut replay = Replay { trace: self, queue, states: Vec::new() };
        let mut handles = Vec::new();
        for (index, &op) in self.ops.iter().enumerate() {
            let id = op.id() as usize;
            let done = match op.action() {
                Action::Add => replay.add(op, &add).map(|handle| handles.push(handle)),
                Action::Remove => replay.expect(Some(op)),
                Action::Cancel => {
                    cancel(replay.queue, handles[id]).map(|state| replay.states[id] = state)
                }
            };
            done.map_err(at(index))?;
        }
        replay.drain().map_err(|cause| at(self.ops.len() - 1)(format!("after this line, {cause}")))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Pending,
    /// Still in the queue, but no longer wanted.
    Cancelled,
    Gone,
}

struct Replay<'a, Q> {
    trace: &'a Trace,
    queue: &'a mut Q,
    /// By id.
    states: Vec<State>,
}

impl<Q: EventQueue<Payload = u32>> Replay<'_, Q> {
    fn add<H>(
        &mut self,
        op: Op,
        add: impl Fn(&mut Q, Event<u32, Q::Time>) -> Result<H, AddError<u32, Q::Time>>,
    ) -> Result<H, String> {
        let event = self.event(op);
        if event.time.to_key() != Ok(op.key()) {
            let (kind, time) = (Q::Time::kind(), self.trace.time_kind.show(op.key()));
            return Err(format!("a queue of {kind} times cannot stand in for time {time}"));
        }
        self.states.push(State::Pending);
        add(self.queue, event).map_err(|error| format!("the queue says: {error}"))
    }

    fn drain(&mut self) -> Result<(), String> {
        let pending =
            |op: &Op| op.action() == Action::Add && self.states[op.id() as usize] == State::Pending;
        let mut rest: Vec<Op> = self.trace.ops.iter().copied().filter(pending).collect();
        rest.sort_unstable_by_key(|op| op.place());
        rest.into_iter().try_for_each(|op| self.expect(Some(op)))?;
        self.expect(None)
    }

    /// Removes the first event that is not cancelled, which must be `op`'s.
    fn expect(&mut self, op: Option<Op>) -> Result<(), String> {
        let found = loop {
            let Some(event) = self.queue.remove_first() else { break None };
            let state = self.states.get_mut(event.payload as usize);
            if state.map(|state| std::mem::replace(state, State::Gone)) != Some(State::Cancelled) {
                break Some(event);
            }
        };
        let expected = op.map(|op| self.event(op));
        let keyed =
            |event: Event<u32, Q::Time>| (event.time.to_key(), event.priority, event.payload);
        if found.map(keyed) == expected.map(keyed) {
            return Ok(());
        }
        let show =
            |event: Option<_>| event.map_or("nothing".into(), |event| format!("event {event}"));
        Err(format!("the queue returned {} in place of {}", show(found), show(expected)))
    }

    fn event(&self, op: Op) -> Event<u32, Q::Time> {
        let priority = match op.priority() {
            Priority::MAX => self.queue.max_priority(),
            priority => priority,
        };
        Event { time: Time::from_key(op.key()), priority, payload: op.id() }
    }
}
