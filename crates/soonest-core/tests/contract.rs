//! What core provides for every queue: its limits, its messages and its iterator.

use std::time::Duration;

use soonest_core::{AddError, Event, Refusal, Time};
use soonest_heap::HeapQueue;

#[test]
fn the_provided_methods_keep_the_contract() {
    let mut queue = HeapQueue::<char, i8>::new();
    assert_eq!((queue.max_time(), queue.max_priority()), (i8::MAX, u32::MAX));
    [(5, 'b'), (-5, 'a'), (9, 'c')].into_iter().for_each(|(time, name)| queue.add(time, name));
    assert_eq!((queue.is_empty(), queue.first_time()), (false, Some(-5)));
    assert_eq!([-6, -5].map(|now| queue.remove_due(now)), [None, Some(Event::new(-5, 'a'))]);

    let mut rest = queue.clone().into_iter();
    assert_eq!((rest.len(), rest.next(), rest.len()), (2, Some(Event::new(5, 'b')), 1));
    queue.clear();
    assert!(queue.is_empty());
}

#[test]
fn an_event_prints_itself() {
    assert_eq!(Event::new(1.5, "tick").to_string(), "tick at 1.5");
    assert_eq!(Event::with_priority(2, 0, "tick").to_string(), "tick at 2 (priority 0)");
}

#[test]
fn a_refusal_names_the_value_and_the_limit_and_needs_nothing_of_the_payload() {
    struct Opaque;
    let error = |reason| AddError { event: Event::with_priority(300, 9, Opaque), reason };
    let message = |reason| error(reason).to_string();
    assert_eq!(message(Refusal::TimeTooLate { max: 255 }), "time 300 is past the limit of 255");
    assert_eq!(message(Refusal::PriorityTooLarge { max: 7 }), "priority 9 is past the limit of 7");
    let debug = format!("{:?}", error(Refusal::TimeTooEarly));
    assert_eq!(debug, "AddError { time: 300, priority: 9, reason: TimeTooEarly, .. }");
    let keyless = Duration::MAX.to_key().unwrap_err();
    assert_eq!(keyless.to_string(), "the time is past the latest that its type allows");
}
