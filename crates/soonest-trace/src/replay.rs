//! Checks a queue against a trace.

use soonest_core::{Event, EventQueue, Priority, Time};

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
        let at = |index| {
            move |cause| ReplayError { file: self.name.clone(), line: self.line(index), cause }
        };
        queue.clear();
        let mut replay = Replay { trace: self, queue, states: Vec::new() };
        for (index, &op) in self.ops.iter().enumerate() {
            replay.apply(op).map_err(at(index))?;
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
    fn apply(&mut self, op: Op) -> Result<(), String> {
        match op.action() {
            Action::Add => {
                let event = self.event(op);
                if event.time.to_key() != Ok(op.key()) {
                    let (kind, time) = (Q::Time::kind(), self.trace.time_kind.show(op.key()));
                    return Err(format!("a queue of {kind} times cannot stand in for time {time}"));
                }
                self.queue.try_add(event).map_err(|error| format!("the queue says: {error}"))?;
                self.states.push(State::Pending);
            }
            Action::Remove => self.expect(Some(op))?,
            Action::Cancel => self.states[op.id() as usize] = State::Cancelled,
        }
        Ok(())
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
