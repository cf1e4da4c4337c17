//! Replaying, on queues that are right and on queues that are not.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use soonest_agenda::{Agenda, Ticket};
use soonest_core::{AddError, Event, EventQueue, Refusal};
use soonest_heap::HeapQueue;
use soonest_trace::{Action, Trace};

fn trace(rows: &str) -> Trace {
    Trace::read("t.csv", format!("op,time,priority,id\n{rows}").as_bytes()).unwrap()
}

#[test]
fn a_cancel_finds_an_event_that_our_order_would_have_removed() {
    let trace = trace("add,5,,a\nadd,5,,b\nadd,6,,c\nremove,5,,b\ncancel,,,a\nremove,6,,c\n");
    assert_eq!(trace.ops().iter().map(|op| op.id()).collect::<Vec<_>>(), [0, 1, 2, 0, 1, 2]);
    assert_eq!(trace.other_ties(), 1);
    trace.replay(&mut HeapQueue::<u32>::new()).unwrap();
    trace.replay_on_agenda(&mut soonest_agenda::Agenda::<_, HeapQueue<_>>::new()).unwrap();
}

#[test]
fn a_queue_has_the_traces_own_time_or_u64() {
    let floats = trace("add,0.5,,a\nadd,-1,,b\nremove,-1,,b\n");
    floats.replay(&mut HeapQueue::<u32, f64>::new()).unwrap();
    floats.replay(&mut HeapQueue::<u32, u64>::new()).unwrap();
    let error = trace("add,300,,a\n").replay(&mut HeapQueue::<u32, u8>::new()).unwrap_err();
    assert_eq!(error.to_string(), "t.csv:2: a queue of u8 times cannot stand in for time 300");
}

/// A heap, with a function in front that may change, lose or refuse each event.
struct Faulty(HeapQueue<u32>, Tamper);

type Tamper = fn(Event<u32>) -> Result<Vec<Event<u32>>, Refusal>;

impl EventQueue for Faulty {
    type Time = u64;
    type Payload = u32;

    fn try_add(&mut self, event: Event<u32>) -> Result<(), AddError<u32>> {
        self.0.extend(self.1(event).map_err(|reason| AddError { event, reason })?);
        Ok(())
    }
    fn remove_first(&mut self) -> Option<Event<u32>> {
        self.0.remove_first()
    }
    fn len(&self) -> usize {
        self.0.len()
    }
    fn peek(&self) -> Option<Event<&u32>> {
        self.0.peek()
    }
    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&u32>> {
        self.0.iter_in_order()
    }
    fn retain(&mut self, keep: impl FnMut(Event<&u32>) -> bool) {
        self.0.retain(keep);
    }
    fn shrink_to_fit(&mut self) {}
    fn allocated_bytes(&self) -> usize {
        0
    }
}

#[test]
fn a_faulty_queue_is_caught_at_the_line_where_it_shows() {
    let trace = trace("add,5,,a\nadd,5,,b\nadd,9,,c\nremove,5,,a\nremove,5,,b\n");
    let error = |fault| trace.replay(&mut Faulty(HeapQueue::new(), fault)).unwrap_err().to_string();
    assert_eq!(
        error(|event| Ok(vec![event.map(|id| id ^ 1)])),
        "t.csv:5: the queue returned event 1 at 5 in place of event 0 at 5"
    );
    assert_eq!(
        error(|event| Ok(vec![event; usize::from(event.time < 9)])),
        "t.csv:6: after this line, the queue returned nothing in place of event 2 at 9"
    );
    assert_eq!(
        error(|event| Ok(vec![event; 1 + usize::from(event.time == 9)])),
        "t.csv:6: after this line, the queue returned event 2 at 9 in place of nothing"
    );
    assert_eq!(
        error(|_| Err(Refusal::TimeTooLate { max: 3 })),
        "t.csv:2: the queue says: time 5 is past the limit of 3"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// The program cancels any event, and removes any of those that tie for first.
    #[test]
    fn open_ties_are_counted_and_replay_exactly(
        steps in prop::collection::vec((0..6, 0..3u64, 0..2u32, 0..100usize), 0..200),
    ) {
        let mut rows = String::from("add,0,0,0\n");
        let (mut pending, mut other_ties) = (vec![(0, 0, 0)], 0);
        for (id, (action, time, priority, pick)) in (1..).zip(steps) {
            pending.sort_unstable();
            if action < 3 || pending.is_empty() {
                pending.push((time, priority, id));
                writeln!(rows, "add,{time},{priority},{id}")?;
            } else if action == 3 {
                writeln!(rows, "cancel,,,{}", pending.remove(pick % pending.len()).2)?;
            } else {
                let ties = pending.partition_point(|e| (e.0, e.1) == (pending[0].0, pending[0].1));
                other_ties += usize::from(pick % ties != 0);
                let (time, _, id) = pending.remove(pick % ties);
                writeln!(rows, "remove,{time},,{id}")?;
            }
        }
        let trace = trace(&rows);
        prop_assert_eq!(trace.other_ties(), other_ties);
        trace.replay(&mut HeapQueue::<u32>::new())?;

        let (mut agenda, mut handles) = (Agenda::<u32, HeapQueue<Ticket>>::new(), Vec::new());
        for op in trace.ops() {
            let event = Event::with_priority(op.key(), op.priority(), op.id());
            match op.action() {
                Action::Add => handles.push(agenda.try_add(event)?),
                Action::Remove => prop_assert_eq!(agenda.remove_first(), Some(event)),
                Action::Cancel => {
                    prop_assert_eq!(agenda.remove(handles[op.id() as usize]), Some(event));
                }
            }
        }
    }
}
