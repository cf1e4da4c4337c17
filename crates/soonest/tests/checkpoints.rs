//! What one backend saves midway, any other goes on with, as if it had never stopped.

#![cfg(feature = "serde")]

use std::time::Duration;

use soonest::agenda::{Agenda, Ticket};
use soonest::checkpoint::Checkpoint;
use soonest::{AnyQueue, Backend, Event, EventQueue, Handle, Time};

fn in_both_formats(value: &impl serde::Serialize) -> [Checkpoint<u32>; 2] {
    let json = serde_json::from_str(&serde_json::to_string(value).unwrap());
    [json.unwrap(), postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap()]
}

/// Adds the events of these ids, with many ties, and removes one after every second.
fn play<K: Time>(
    queue: &mut impl EventQueue<Time = K, Payload = u32>,
    ids: std::ops::Range<u32>,
    time: fn(u8) -> K,
) -> Vec<Event<u32, K>> {
    let step = |id: u32| {
        queue.add_with_priority(time((id * id % 101) as u8), id % 2, id);
        queue.remove_first_if(|_| id.is_multiple_of(2))
    };
    ids.filter_map(step).collect()
}

fn pairs() -> impl Iterator<Item = (Backend, Backend)> {
    Backend::ALL.iter().flat_map(|&saver| Backend::ALL.iter().map(move |&loader| (saver, loader)))
}

fn a_queue_goes_on<K: Time + PartialEq>(time: fn(u8) -> K) {
    for (saver, loader) in pairs() {
        let mut original = AnyQueue::new(saver);
        play(&mut original, 0..400, time);
        let checkpoints = in_both_formats(&original);
        let finish =
            |mut queue: AnyQueue<u32, K>| (play(&mut queue, 400..800, time), Vec::from_iter(queue));
        let expected = finish(original);
        for checkpoint in checkpoints {
            assert_eq!(finish(checkpoint.restore(AnyQueue::new(loader)).unwrap()), expected);
        }
    }
}

/// Core's tests have the narrower integers, whose keys are made as these are.
#[test]
fn a_queue_goes_on_from_any_backend_to_any_other() {
    a_queue_goes_on(|tick| u64::MAX - u64::from(tick));
    a_queue_goes_on(|tick| i32::from(tick) - 50);
    a_queue_goes_on(|tick| 1.0 / (f64::from(tick) - 1.0));
    a_queue_goes_on(|tick| f32::from(tick).ln());
    a_queue_goes_on(|tick| Duration::from_micros(tick.into()));
}

#[test]
fn an_agenda_goes_on_from_any_backend_to_any_other_with_its_handles() {
    type AnyAgenda = Agenda<u32, AnyQueue<Ticket, f64>>;
    let change = |agenda: &mut AnyAgenda, handles: &[Handle], every: usize| {
        let moved =
            handles.iter().step_by(every).filter(|&&handle| agenda.reschedule(handle, 5.0)).count();
        let cancelled =
            handles.iter().skip(1).step_by(every).filter_map(|&handle| agenda.cancel(handle));
        (moved, cancelled.collect::<Vec<_>>(), play(agenda, 500..600, f64::from))
    };
    for (saver, loader) in pairs() {
        let mut original = AnyAgenda::with_queue(AnyQueue::new(saver));
        let handles: Vec<_> = (0..400).map(|id| original.add(f64::from(id % 9), id)).collect();
        change(&mut original, &handles, 7);
        let checkpoints = in_both_formats(&original);
        let finish =
            |mut agenda: AnyAgenda| (change(&mut agenda, &handles, 3), Vec::from_iter(agenda));
        let expected = finish(original);
        for checkpoint in checkpoints {
            assert_eq!(
                finish(Agenda::restore(checkpoint, AnyQueue::new(loader)).unwrap()),
                expected
            );
        }
    }
}

#[test]
fn an_event_has_serde() {
    let event = soonest::Event::with_priority(20_u64, 3, "arrival");
    let json = serde_json::to_string(&event).unwrap();
    assert_eq!(json, r#"{"time":20,"priority":3,"payload":"arrival"}"#);
    assert_eq!(serde_json::from_str::<soonest::Event<&str>>(&json).unwrap(), event);
}
