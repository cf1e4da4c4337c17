//! Cases for the standard traits, which a queue need not have.

use std::fmt::Debug;

use soonest_core::{Event, EventQueue, PeekMut, TryReserveError};

use crate::cases::{on_used, planted_panics, scatter};
use crate::erased::owned;
use crate::payload::Payload;
use crate::rng::noise;
use crate::time::key_of;
use crate::trial::assert_same;
use crate::{Limits, Record, Subject, TestTime, UserCode};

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
        for (planted, reusing) in
            planted_panics(UserCode::Clone, size).into_iter().zip([None, Some(9)].repeat(2))
        {
            if let Some(fork) = trial.fork(reusing, planted) {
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

/// `IntoIterator` for a borrowed queue shows each event once.
pub fn a_borrowed_queue_shows_each_event<Q: Plain>(mut queue: Q)
where
    for<'a> &'a Q: IntoIterator<Item = Event<&'a u32, Q::Time>>,
{
    let events = sample(&queue);
    add_all(&mut queue, &events);
    // `for_each` takes an iterator's `fold`, and `zip` its `next`.
    let (mut folded, mut stepped) = (Vec::new(), Vec::new());
    queue.into_iter().for_each(|event| folded.push(event.cloned()));
    stepped.extend(queue.into_iter().zip(0..).map(|(event, _)| event.cloned()));
    assert_same(&sorted(&folded), &sorted(&events), "what was folded");
    assert_same(&sorted(&stepped), &sorted(&events), "what was stepped through");
}

/// `peek_mut` lends the first payload, and moves no event.
pub fn peek_mut_changes_only_the_first_payload<Q: Plain + PeekMut>(mut queue: Q) {
    assert!(queue.peek_mut().is_none());
    let events = sample(&queue);
    add_all(&mut queue, &events);
    for expected in sorted(&events) {
        let first = queue.peek_mut().expect("an event is left");
        let seen = first.map(|payload| std::mem::replace(payload, !expected.id));
        assert_eq!(owned(seen), expected);
        assert_eq!(queue.remove_first().map(owned), Some(Record { id: !expected.id, ..expected }));
    }
    assert!(queue.peek_mut().is_none());
}

/// Pairs of time and payload, and arrays of those or of events, go in as if added in turn.
pub fn pairs_and_arrays_convert_in_turn<Q>(mut queue: Q)
where
    Q: Plain + Extend<(Q::Time, u32)> + FromIterator<(Q::Time, u32)>,
    Q: From<[(Q::Time, u32); 30]> + From<[Event<u32, Q::Time>; 30]>,
{
    let (sample, priority) = (sample(&queue), queue.max_priority());
    let events: [_; 30] = std::array::from_fn(|index| Event { priority, ..sample[index] });
    let pairs = events.map(|event| (event.time, event.payload));
    queue.extend(pairs);
    for mut queue in [queue, Q::from_iter(pairs), Q::from(pairs), Q::from(events)] {
        assert_sorted(queue.drain(), &events);
    }
}

/// `reserve` allocates most of what the events then need, and refuses what cannot be had.
pub fn reserve_really_allocates<Q: Plain>(mut queue: Q) {
    const EVENTS: usize = 100_000;
    assert_eq!(queue.try_reserve(usize::MAX), Err(TryReserveError::CapacityOverflow));
    queue.reserve(EVENTS);
    let (reserved, limits) = (queue.allocated_bytes(), limits_of(&queue));
    for id in 0..EVENTS as u32 {
        queue.add(soonest_core::Time::from_key(limits.at(noise(id.into(), 30))), id);
    }
    let needed = queue.allocated_bytes();
    assert!(needed <= reserved + reserved / 2, "{reserved} bytes were reserved, of {needed}");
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

fn limits_of<Q: Plain>(queue: &Q) -> Limits {
    let (min_key, max_key) = (key_of(Q::Time::first()), key_of(queue.max_time()));
    Limits { min_key, max_key, max_priority: queue.max_priority() }
}

/// Events in no order and with many ties, all of which the queue can hold.
fn sample<Q: Plain>(queue: &Q) -> Vec<Event<u32, Q::Time>> {
    let limits = limits_of(queue);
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
