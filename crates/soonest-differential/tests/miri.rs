//! Reaches every `unsafe` block of the backends, in so few operations that Miri can follow.
//!
//! `.ci/miri` runs this with shrunk thresholds. Without Miri, the same tests are larger.

// These need unwinding and threads.
#![cfg(not(target_family = "wasm"))]

use std::thread;

use soonest_conformance::payload::{Counted, Large, Payload, ZeroSized};
use soonest_conformance::{PlantedPanic, Recipe, Subject, Trial, UserCode};
use soonest_radix::{Kernel, PeekMut, RadixQueue};
use soonest_skiplist::{SharedQueue, SkiplistQueue};

const EVENTS: u64 = if cfg!(miri) { 60 } else { 6_000 };

/// A number below `end` that looks random.
fn scatter(number: u64, end: u64) -> u64 {
    ((number + 1).pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) % end
}

/// Fills, holds, thins and copies a queue, and panics in each kind of user code.
fn exercise(subject: &Subject) {
    let mut trial = Trial::new(subject);
    let planted = |code| Some(PlantedPanic { code, after: 5 });
    trial.reserve(8);
    for number in 0..EVENTS {
        trial.add(scatter(number, 4 * EVENTS), [None, Some(0)][number as usize % 2]);
    }
    for number in 0..EVENTS {
        trial.remove_first();
        trial.add(trial.now() + scatter(number, 2 << (number % 8)), None);
    }
    // A burst that lands at one place, a few events from the front.
    let place = trial.model().iter().nth(4).unwrap().key;
    (0..EVENTS / 4).for_each(|_| trial.add(place, None));

    trial.inspect();
    trial.fork(None, planted(UserCode::Clone));
    trial.fork(None, None).unwrap().finish();
    trial.retain(&|record| record.id % 4 > 0, planted(UserCode::Closure));
    trial.retain(&|record| record.id % 4 > 0, planted(UserCode::Drop));
    let before = trial.allocated_bytes();
    trial.shrink_to_fit();
    assert!(trial.allocated_bytes() <= before);
    trial.check_invariants();
    trial.abandon(planted(UserCode::Drop));
}

fn exercise_radix<P: Payload>() {
    let portable = || RadixQueue::with_kernel(Kernel::PORTABLE);
    let new = if size_of::<P>() == 0 { portable } else { RadixQueue::new };
    let recipe = Recipe::of::<P, u64>(new).with_invariants(RadixQueue::check_invariants);
    exercise(&recipe.with_clone().subject());
}

#[test]
fn radix_keeps_payloads_that_own_memory_are_large_or_have_no_size() {
    exercise_radix::<Box<Counted>>();
    exercise_radix::<Large>();
    exercise_radix::<ZeroSized>();
}

#[test]
fn the_skiplist_keeps_payloads_that_own_memory() {
    let recipe = Recipe::of::<Box<Counted>, u64>(SkiplistQueue::new);
    exercise(&recipe.with_invariants(SkiplistQueue::check_invariants).with_clone().subject());
}

/// The other event takes the last block of the ties apart, and the next ties are written to that.
#[test]
fn ties_can_follow_another_event_into_their_bucket() {
    let (ties, more) = if cfg!(miri) { (40, 10) } else { (50_000, 1_000) };
    let mut queue = RadixQueue::<Box<u64>>::new();
    for id in 0..=ties + more {
        queue.add(if id == ties { 6 } else { 5 }, Box::new(id));
    }
    let expected = (0..ties).chain(ties + 1..=ties + more).chain([ties]);
    assert!(queue.into_iter().map(|event| *event.payload).eq(expected));
}

/// Counts each turn of an event through its payload, which no second copy may invalidate.
fn count_turns<'a>(
    mut queue: impl PeekMut<Time = u64, Payload = &'a mut u64>,
    counters: &'a mut [u64],
) {
    counters.iter_mut().for_each(|counter| queue.add(0, counter));
    for turn in 0..EVENTS {
        **queue.peek_mut().unwrap().payload += 1;
        let event = queue.remove_first().unwrap();
        *event.payload += 1;
        queue.add(event.time + scatter(turn, 100), event.payload);
    }
}

#[test]
fn a_payload_can_be_an_exclusive_borrow() {
    let mut counters = [0; 5];
    count_turns(RadixQueue::new(), &mut counters);
    count_turns(SkiplistQueue::new(), &mut counters);
    assert_eq!(counters.iter().sum::<u64>(), 4 * EVENTS);
}

/// crossbeam-epoch follows Tree Borrows but not Stacked Borrows, so `.ci/miri` picks this by its name.
#[test]
fn threads_share_a_queue() {
    let queue = SharedQueue::<Box<u64>>::new();
    let work = || -> u64 {
        let turn = |id| {
            queue.add(scatter(id, 10), Box::new(id));
            *queue.remove_first().unwrap().payload
        };
        (0..EVENTS).map(turn).sum()
    };
    queue.add(u64::MAX, Box::new(0));
    let sums = thread::scope(|scope| [(); 2].map(|()| scope.spawn(work)).map(|it| it.join()));
    assert_eq!(sums.into_iter().flatten().sum::<u64>(), EVENTS * (EVENTS - 1));
}
