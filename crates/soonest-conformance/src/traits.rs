//! Cases for the standard traits, which a queue need not have.

use std::fmt::Debug;

use soonest_core::{Event, EventQueue};

use crate::adaptor::owned;
use crate::cases::{fuses, on_used, scatter};
use crate::dice::noise;
use crate::payload::Payload;
use crate::time::key_of;
use crate::trial::assert_same;
use crate::{Hazard, Limits, Record, Subject, TestTime};

/// A clone has the same events in the same order, and a life of its own. So has a `clone_from`.
pub fn a_clone_goes_its_own_way(subject: &Subject) {
    for reusing in [None, Some(0), Some(200)] {
        on_used(subject, |trial, _| {
            let mut fork = trial.fork(reusing, None).expect("the recipe is `with_clone`");
            scatter(&mut fork, 50);
            fork.finish();
        });
    }
}

/// A payload's `Clone` panics: the original is unharmed, and the clones made so far are dropped.
pub fn a_panic_in_a_payloads_clone_leaks_nothing(subject: &Subject) {
    on_used(subject, |trial, size| {
        for (fuse, reusing) in fuses(Hazard::Clone, size).into_iter().zip([None, Some(9)].repeat(2))
        {
            if let Some(fork) = trial.fork(reusing, fuse) {
                fork.abandon(None);
            }
        }
    });
}

/// A queue of the plainest payload.
pub trait Plain: EventQueue<Payload = u32, Time: TestTime> {}

impl<Q: EventQueue<Payload = u32, Time: TestTime>> Plain for Q {}

/// `Debug` shows every payload.
pub fn debug_shows_the_payloads<Q: Plain + Debug>(mut queue: Q) {
    let payloads = [1_234_567, 7_654_321];
    payloads.into_iter().for_each(|payload| queue.add(queue.max_time(), payload));
    let shown = format!("{queue:?}");
    assert!(payloads.iter().all(|payload| shown.contains(&payload.to_string())), "{shown}");
}

/// `Default` gives an empty queue that works.
pub fn default_is_empty<Q: Plain + Default>(_: Q) {
    let mut queue = Q::default();
    let events = sample(&queue);
    add_all(&mut queue, &events);
    assert_sorted(std::iter::from_fn(|| queue.remove_first()), &events);
}

/// `Extend` adds in turn, after what is there.
pub fn extend_adds_in_turn<Q: Plain + Extend<Event<u32, Q::Time>>>(mut queue: Q) {
    let events = sample(&queue);
    let (old, new) = events.split_at(events.len() / 2);
    add_all(&mut queue, old);
    queue.extend(new.iter().copied());
    assert_sorted(std::iter::from_fn(|| queue.remove_first()), &events);
}

/// `FromIterator` adds in turn.
pub fn from_iter_adds_in_turn<Q: Plain + FromIterator<Event<u32, Q::Time>>>(queue: Q) {
    let events = sample(&queue);
    let mut queue: Q = events.iter().copied().collect();
    assert_sorted(std::iter::from_fn(|| queue.remove_first()), &events);
}

/// `IntoIterator` gives the events in order.
pub fn into_iter_is_in_order<Q: Plain + IntoIterator<Item = Event<u32, Q::Time>>>(mut queue: Q) {
    let events = sample(&queue);
    add_all(&mut queue, &events);
    assert_sorted(queue.into_iter(), &events);
}

/// A queue that is filled on one thread can be drained on another.
pub fn another_thread_can_drain_it<Q: Plain + Send>(mut queue: Q) {
    let events = sample(&queue);
    add_all(&mut queue, &events);
    let drain = move || std::iter::from_fn(|| queue.remove_first().map(owned)).collect::<Vec<_>>();
    let drained = std::thread::scope(|scope| scope.spawn(drain).join().unwrap());
    assert_same(&drained, &sorted(&events), "the order of removal");
}

/// Threads can read a queue at once.
pub fn threads_can_share_it<Q: Plain + Sync>(mut queue: Q) {
    let events = sample(&queue);
    add_all(&mut queue, &events);
    let expected = sorted(&events);
    let read = || {
        let read: Vec<_> = queue.iter_in_order().map(|event| owned(event.cloned())).collect();
        assert_same(&read, &expected, "iter_in_order");
    };
    std::thread::scope(|scope| {
        scope.spawn(read);
        read();
    });
}

/// Events in no order and with many ties, all of which the queue can hold.
fn sample<Q: Plain>(queue: &Q) -> Vec<Event<u32, Q::Time>> {
    let (min_key, max_key) = (key_of(Q::Time::MIN), key_of(queue.max_time()));
    let limits = Limits { min_key, max_key, max_priority: queue.max_priority() };
    let event = |id: u32| Event {
        time: soonest_core::Time::from_key(limits.at(noise(id.into(), 5))),
        priority: limits.max_priority.min(id % 3),
        payload: id,
    };
    (0..300).map(event).collect()
}

fn add_all<Q: Plain>(queue: &mut Q, events: &[Event<u32, Q::Time>]) {
    events.iter().for_each(|&event| queue.try_add(event).unwrap());
}

fn sorted<P: Payload, K: TestTime>(events: &[Event<P, K>]) -> Vec<Record> {
    let mut records: Vec<_> = events.iter().cloned().map(owned).collect();
    records.sort_unstable();
    records
}

fn assert_sorted<K: TestTime>(found: impl Iterator<Item = Event<u32, K>>, added: &[Event<u32, K>]) {
    assert_same(&found.map(owned).collect::<Vec<_>>(), &sorted(added), "the order of removal");
}
