//! Ways in which cancellable queues are known to fail.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use soonest_agenda::{Event, Handle, Listener, Refusal};

use crate::{Agenda, drain};

#[test]
fn cancelling_from_the_middle_leaves_the_rest_in_order() {
    let mut agenda = Agenda::new();
    let handles = [300, 500, 400, 400, 600, 100, 200].map(|time| agenda.add(time, ()));
    assert_eq!(agenda.cancel(handles[1]), Some(()));
    let times: Vec<u64> = agenda.into_iter().map(|event| event.time).collect();
    assert_eq!(times, [100, 200, 300, 400, 400, 600]);
}

/// The order after `b`, of the events a at 10, b and c at 20, and d at 30, makes these moves.
fn after_moving_b(moves: &[u64]) -> Vec<(u64, char)> {
    let mut agenda = Agenda::new();
    let [_, b, _, _] = [(10, 'a'), (20, 'b'), (20, 'c'), (30, 'd')].map(|(t, p)| agenda.add(t, p));
    for &time in moves {
        assert!(agenda.reschedule(b, time));
    }
    drain(agenda)
}

#[test]
fn a_moved_event_comes_out_once_at_its_new_time_last_among_its_ties() {
    assert_eq!(after_moving_b(&[5]), [(5, 'b'), (10, 'a'), (20, 'c'), (30, 'd')]);
    assert_eq!(after_moving_b(&[10]), [(10, 'a'), (10, 'b'), (20, 'c'), (30, 'd')]);
    assert_eq!(after_moving_b(&[30]), [(10, 'a'), (20, 'c'), (30, 'd'), (30, 'b')]);
    assert_eq!(after_moving_b(&[20]), [(10, 'a'), (20, 'c'), (20, 'b'), (30, 'd')]);
    assert_eq!(after_moving_b(&[5, 40, 20]), [(10, 'a'), (20, 'c'), (20, 'b'), (30, 'd')]);
}

#[test]
fn an_event_that_is_already_due_can_be_moved() {
    let mut agenda = Agenda::new();
    let [_, b, _] = ['a', 'b', 'c'].map(|name| agenda.add(10, name));
    assert_eq!(agenda.remove_due(10), Some(Event::new(10, 'a')));
    assert!(agenda.reschedule(b, 11));
    assert_eq!(agenda.remove_due(10), Some(Event::new(10, 'c')));
    assert_eq!(agenda.remove_due(10), None);
    assert_eq!(drain(agenda), [(11, 'b')]);
}

#[test]
fn a_moved_event_keeps_its_priority() {
    let mut agenda = Agenda::new();
    agenda.add(20, "ordinary");
    let urgent = agenda.add_with_priority(10, 3, "urgent");
    agenda.reschedule(urgent, 20);
    assert_eq!(agenda.remove_first(), Some(Event::with_priority(20, 3, "urgent")));
}

#[test]
fn a_cancelled_event_is_never_first() {
    let mut agenda = Agenda::new();
    let [a, b, c] = [1, 2, 3].map(|time| agenda.add(time, ()));
    agenda.cancel(b);
    agenda.cancel(a);
    assert_eq!(agenda.first_time(), Some(3));
    agenda.cancel(c);
    assert_eq!((agenda.first_time(), agenda.len()), (None, 0));
}

#[test]
fn a_refused_move_leaves_the_event_where_it_was() {
    let mut agenda = Agenda::new();
    let [a, _] = ['a', 'b'].map(|name| agenda.add(1.5, name));
    let error = agenda.try_reschedule(a, f64::NAN, Some(0)).unwrap_err();
    assert_eq!(error.reason, Refusal::NotANumber);
    assert_eq!(drain(agenda), [(1.5, 'a'), (1.5, 'b')]);
}

#[test]
#[should_panic(expected = "cannot reschedule the event: time NaN is not a number")]
fn moving_to_a_time_that_cannot_be_held_panics_with_the_time() {
    let mut agenda = Agenda::new();
    let handle = agenda.add(1.5, ());
    agenda.reschedule(handle, f64::NAN);
}

fn set_and_cancel_timeouts(rounds: u64) {
    let payload = Rc::new(());
    let mut agenda = Agenda::new();
    // While this is first, no cancelled event reaches the front of the queue.
    let keeper = agenda.add(0, Rc::default());
    for round in 0..rounds {
        let timeout = agenda.add(round + 1000, Rc::clone(&payload));
        agenda.reschedule(timeout, round + 2000);
        agenda.cancel(timeout);
        assert_eq!(Rc::strong_count(&payload), 1);
    }
    assert!(agenda.allocated_bytes() < 16 << 10, "{} bytes", agenda.allocated_bytes());
    assert_eq!((agenda.len(), agenda.first_handle()), (1, Some(keeper)));
}

#[test]
fn cancelled_timeouts_free_their_payloads_at_once_and_memory_stays_flat() {
    set_and_cancel_timeouts(1_000_000);
}

#[test]
#[ignore = "long: cargo test --release -p soonest-agenda -- --ignored"]
fn memory_stays_flat_over_a_hundred_million_timeouts() {
    set_and_cancel_timeouts(100_000_000);
}

#[test]
fn the_first_event_is_removed_only_if_it_is_wanted() {
    let mut agenda = Agenda::new();
    agenda.add(1, 'a');
    assert_eq!(agenda.remove_first_if(|event| *event.payload == 'b'), None);
    assert_eq!(agenda.remove_first_if(|event| *event.payload == 'a'), Some(Event::new(1, 'a')));
}

#[test]
fn a_payload_that_cannot_be_made_adds_nothing_and_its_handle_never_finds_anything() {
    let (mut agenda, mut unused) = (Agenda::new(), None);
    let fail = |handle| {
        unused = Some(handle);
        resume_unwind(Box::new(()))
    };
    assert!(catch_unwind(AssertUnwindSafe(|| agenda.add_with(1, fail))).is_err());
    let handle = agenda.add_with(2, |handle| handle);
    agenda.check_invariants();
    assert!(!agenda.contains(unused.unwrap()));
    assert_eq!(drain(agenda), [(2, handle)]);
}

#[test]
fn reserving_makes_room_in_the_agenda_and_in_its_queue() {
    let mut agenda = Agenda::<[u8; 100]>::new();
    agenda.reserve(1_000);
    let in_queue = agenda.queue().allocated_bytes();
    assert!(in_queue >= 16_000 && agenda.allocated_bytes() >= in_queue + 100_000);
}

#[test]
fn a_listener_hears_of_every_change_and_of_nothing_that_was_refused() {
    struct Diary(Vec<String>);

    impl Listener<f64> for Diary {
        fn added(&mut self, handle: Handle, time: f64, _: u32) {
            self.0.push(format!("add {handle} {time}"));
        }

        fn removed(&mut self, handle: Handle, time: f64) {
            self.0.push(format!("remove {handle} {time}"));
        }

        fn cancelled(&mut self, handle: Handle) {
            self.0.push(format!("cancel {handle}"));
        }
    }

    let mut agenda = Agenda::new();
    let early = agenda.add(1.0, ());
    let mut agenda = agenda.with_listener(Diary(Vec::new()));
    agenda.add(2.0, ());
    agenda.try_add(Event::new(f64::NAN, ())).unwrap_err();
    agenda.try_reschedule(early, f64::NAN, None).unwrap_err();
    agenda.try_repeat_first(f64::NAN).unwrap_err();
    agenda.reschedule(early, 3.0);
    agenda.try_repeat_first(4.0).unwrap();
    agenda.remove_first();
    agenda.cancel(early);
    agenda.clear();
    assert_eq!(
        agenda.listener().0.join(", "),
        "add #0 1, add #1 2, cancel #0, add #0 3, remove #1 2, add #1 4, remove #0 3, cancel #1"
    );
}
