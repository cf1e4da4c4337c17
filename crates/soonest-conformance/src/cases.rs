//! Named cases: one for each sentence of the contract, and for each way in which queues have failed.
//!
//! A case only acts. The [`Trial`] knows the right answer to each operation, and checks it. Times
//! and priorities past a queue's limits become the last that it can hold.

use std::panic::{AssertUnwindSafe, catch_unwind};

use soonest_core::{Priority, TimeError};

use crate::rng::noise;
use crate::{Limits, PlantedPanic, Subject, Trial, UserCode};

/// Sizes on either side of where a backend is likely to change its ways.
const SIZES: [u16; 6] = [0, 1, 5, 40, 150, 1_100];

const KEYLESS: [TimeError; 3] = [TimeError::NotANumber, TimeError::TooEarly, TimeError::TooLate];

/// Runs `case` on a new queue, and checks what it leaves.
fn on_empty(subject: &Subject, case: impl FnOnce(&mut Trial<'_>, Limits)) {
    let mut trial = Trial::new(subject);
    let limits = trial.limits();
    case(&mut trial, limits);
    trial.finish();
}

/// Runs `case` on used queues of several sizes. Each then gets more events, which tie with the old.
pub(crate) fn on_used(subject: &Subject, case: impl Fn(&mut Trial<'_>, u16)) {
    for size in SIZES {
        let mut trial = used(subject, size);
        case(&mut trial, size);
        trial.inspect();
        scatter(&mut trial, 50);
        trial.finish();
    }
}

/// A queue that has given events back, and then taken some before them.
pub(crate) fn used(subject: &Subject, size: u16) -> Trial<'_> {
    let mut trial = Trial::new(subject);
    scatter(&mut trial, size);
    (0..size / 4).for_each(|_| _ = trial.remove_first());
    scatter(&mut trial, size / 4);
    trial
}

/// Adds events of a few dozen times, near and far, and a few priorities, so that many tie.
pub(crate) fn scatter(trial: &mut Trial<'_>, count: u16) {
    for _ in 0..count {
        let seed = u64::from(trial.adds());
        let ticks = noise(seed, 3) << (5 * noise(!seed, 3));
        let priority = [None, None, Some(0), Some(1)][noise(seed << 32, 2) as usize];
        trial.add(trial.limits().at(ticks), priority);
    }
}

/// Panics at the first of `calls` calls, at the second, halfway and at the last.
pub(crate) fn planted_panics(code: UserCode, calls: u16) -> [Option<PlantedPanic>; 4] {
    [0, 1, calls / 2, calls.saturating_sub(1)].map(|after| Some(PlantedPanic { code, after }))
}

/// Every method works on a queue with no events, new or drained.
pub fn an_empty_queue_gives_nothing(subject: &Subject) {
    on_used(subject, |trial, _| {
        trial.drain();
        trial.remove_due(Ok(trial.limits().max_key));
        trial.remove_first_if(true, None);
        trial.retain(&|_| true, None);
        trial.inspect();
        trial.shrink_to_fit();
        trial.clear(None);
        trial.reserve(0);
        trial.remove_first();
    });
}

/// Order is time, then priority (lower first), then the order of adding.
pub fn order_is_time_then_priority_then_adding(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        for (ticks, priority) in [(21, 0), (20, 2), (20, 1), (20, 2), (19, 3), (20, 1), (20, 2)] {
            trial.add(limits.at(ticks), Some(priority));
        }
    });
    on_used(subject, |_, _| {});
}

/// Every bit of a priority counts, and none outweighs a tick of time.
pub fn every_bit_of_a_priority_counts(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        for bit in (0..Priority::BITS).rev() {
            for (ticks, priority) in [(8, 0), (7, (1 << bit) + 1), (7, 1 << bit), (7, !(1 << bit))]
            {
                trial.add(limits.at(ticks), Some(priority));
            }
        }
    });
}

/// `add` is `add_with_priority` at `max_priority()`.
pub fn add_is_at_the_lowest_priority(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        let last = limits.max_priority;
        for priority in [None, Some(last), None, Some(last.saturating_sub(1)), Some(last)] {
            trial.add(limits.at(20), priority);
        }
    });
}

/// Add at 10, remove it, add at 100, peek, add at 50: then 50 comes first.
pub fn a_peek_commits_to_nothing(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        trial.add(limits.at(10), None);
        trial.remove_first();
        // A trial peeks after every operation.
        trial.add(limits.at(100), None);
        trial.add(limits.at(50), None);
    });
}

/// Three events share a time, and an unrelated one is added between them.
pub fn ties_keep_their_order_around_another_event(subject: &Subject) {
    for other in [0, 29, 31, 1 << 40] {
        for place in 0..=3 {
            on_empty(subject, |trial, limits| {
                let mut times = vec![30; 3];
                times.insert(place, other);
                times.into_iter().for_each(|ticks| trial.add(limits.at(ticks), None));
            });
        }
    }
}

/// Events of one time are added from afar, from close by, and while that time is being drained.
pub fn ties_keep_their_order_as_their_time_nears(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        let tied = limits.between(u64::MAX / 3 * 2);
        for bit in (0..u64::BITS).rev() {
            trial.add(tied.saturating_sub(1 << bit), Some(0));
            (0..5).for_each(|_| trial.add(tied, None));
            trial.remove_first();
        }
        for _ in 0..400 {
            trial.remove_first();
            trial.add(tied, None);
        }
    });
}

/// Many events tie, the first few are removed, and a burst of urgent ones goes ahead of the rest.
pub fn ties_keep_their_order_behind_an_urgent_burst(subject: &Subject) {
    for (ties, removed, urgent) in [(89, 24, 17), (200, 24, 17), (1_000, 100, 20), (300, 1, 300)] {
        on_empty(subject, |trial, limits| {
            (0..ties).for_each(|_| trial.add(limits.at(5), None));
            (0..removed).for_each(|_| _ = trial.remove_first());
            (0..urgent).for_each(|_| trial.add(limits.at(5), Some(0)));
        });
    }
}

/// In an agenda, many events tie, the first few are cancelled, and some earlier ones are added.
pub fn ties_keep_their_order_when_the_first_are_cancelled(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        (0..200).for_each(|_| trial.add(limits.at(50), None));
        let first: Vec<_> = trial.model().iter().copied().take(24).collect();
        first.into_iter().for_each(|record| trial.cancel(record));
        (0..17).for_each(|ticks| trial.add(limits.at(ticks), None));
    });
}

/// A thousand agents wake at each tick, and now and then one adds urgent events for that tick.
pub fn agents_wake_in_turn_among_urgent_events(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        (0..1_000).for_each(|_| trial.add(limits.at(0), None));
        for seed in 0..10_000 {
            let woken = trial.remove_first().expect("the agents are always there");
            if woken.priority == limits.max_priority {
                trial.add(woken.key + 1, None);
                if noise(seed, 7) == 0 {
                    (0..20).for_each(|_| trial.add(woken.key, Some(0)));
                }
            }
        }
    });
}

/// Priorities decide ties whether there are many events to a tick or many ticks to an event.
pub fn priorities_decide_ties_at_every_density(subject: &Subject) {
    for (count, span_bits) in (1..14).flat_map(|bits| [(150, bits), (700, bits), (3_000, bits)]) {
        on_empty(subject, |trial, limits| {
            for seed in 0..count {
                let priority = (noise(!seed, 1) == 0).then_some(0);
                trial.add(limits.at(noise(seed, span_bits)), priority);
            }
        });
    }
}

/// A few later events follow a crowd of ties that is coming out, and then the crowd is thinned.
pub fn later_events_stay_in_order_behind_a_thinned_crowd(subject: &Subject) {
    for ties in (6_000..6_064).step_by(7) {
        on_empty(subject, |trial, limits| {
            (0..ties).for_each(|_| trial.add(limits.at(5), None));
            (0..1_000).for_each(|_| _ = trial.remove_first());
            (6..26).rev().for_each(|ticks| trial.add(limits.at(ticks), None));
            trial.retain(&|record| record.digest() % 8 != 0, None);
        });
    }
}

/// Any time may be added at any moment, also one before the last that was removed.
pub fn a_time_in_the_past_comes_first(subject: &Subject) {
    on_used(subject, |trial, size| {
        (0..size / 2).for_each(|_| _ = trial.remove_first());
        for seed in 0..300 {
            trial.add(trial.now().saturating_sub(noise(seed, (seed % 24) as u8)), None);
            if seed % 3 == 0 {
                trial.remove_first();
            }
        }
    });
}

/// A crowd has come to the front, and then hundreds of tying events arrive before it. That is too
/// many for a short sorted run, and too few to be worth filing the crowd anew.
pub fn a_burst_before_a_crowd_keeps_its_order(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        (0..2_500).for_each(|seed| trial.add(limits.at(1 << 16 | noise(seed, 14)), None));
        trial.remove_first();
        for seed in 0..700 {
            trial.add(limits.at(noise(seed, 5)), Some(noise(!seed, 1) as Priority));
            match seed % 140 {
                120..=135 => (0..3).for_each(|_| _ = trial.remove_first()),
                137 => trial.inspect(),
                138 => trial.retain(&|record| record.digest() % 16 != 0, None),
                139 if seed < 200 => trial.shrink_to_fit(),
                _ => {}
            }
        }
    });
}

/// Times step across 2^k - 1, 2^k and 2^k + 1 for every k, and reach both limits.
///
/// Among the keys of a float these are `-0.0`, which ties with `0.0`, and the infinities.
pub fn times_cross_every_power_of_two(subject: &Subject) {
    let powers = (0..u64::BITS).map(|k| 1u64 << k).flat_map(|power| [power - 1, power, power + 1]);
    let keys: Vec<u64> = powers.chain([u64::MAX - 1, u64::MAX]).collect();
    for pending in [0, 1, 4, 70, usize::MAX] {
        for keys in [keys.clone(), keys.iter().rev().copied().collect()] {
            on_empty(subject, |trial, _| {
                for key in keys {
                    trial.add(key, None);
                    trial.add(key, None);
                    while trial.model().len() > pending {
                        trial.remove_first();
                    }
                }
            });
        }
    }
}

/// The queue runs on at its last time, and then at its first.
pub fn the_limits_themselves_can_be_held(subject: &Subject) {
    on_empty(subject, |trial, limits| {
        for key in [limits.max_key, limits.min_key, limits.max_key] {
            for round in 0..300 {
                trial.try_add(Ok(key), [limits.max_priority, 0][round % 2]);
                if round % 3 == 0 {
                    trial.remove_due(Ok(key));
                }
            }
        }
    });
}

/// `try_add` gives back an event that is past a limit, says why, and leaves the queue unchanged.
pub fn try_add_refuses_what_is_past_a_limit(subject: &Subject) {
    on_used(subject, |trial, _| past_each_limit(trial, Trial::try_add));
}

/// `add` panics at what is past a limit, names the value and the limit, and changes nothing.
pub fn add_panics_at_what_is_past_a_limit(subject: &Subject) {
    let mut trial = used(subject, 40);
    past_each_limit(&mut trial, Trial::add_past_limit);
    trial.finish();
}

fn past_each_limit<'a>(
    trial: &mut Trial<'a>,
    add: fn(&mut Trial<'a>, crate::KeyOrError, Priority),
) {
    let Limits { min_key, max_key, max_priority } = trial.limits();
    for time in KEYLESS.map(Err).into_iter().chain([Ok(max_key.saturating_add(1)), Ok(u64::MAX)]) {
        add(trial, time, 0);
    }
    for priority in [max_priority.saturating_add(1), Priority::MAX] {
        add(trial, Ok(min_key), priority);
    }
}

/// `remove_due` takes an event at `now` or before, and none after.
pub fn remove_due_includes_now(subject: &Subject) {
    on_used(subject, |trial, _| {
        while let Some(first) = trial.model().first().copied() {
            if let Some(before) = first.key.checked_sub(1) {
                trial.remove_due(Ok(before));
            }
            trial.remove_due(Ok(first.key));
            trial.remove_due(Ok(first.key.saturating_add(1)));
        }
    });
}

/// At a `now` past the limit everything is due, and at NaN nothing.
pub fn remove_due_takes_any_now(subject: &Subject) {
    on_used(subject, |trial, _| {
        let max_key = trial.limits().max_key;
        for now in KEYLESS.map(Err).into_iter().chain([Ok(max_key.saturating_add(1))]) {
            trial.add(max_key, None);
            while trial.remove_due(now).is_some() {}
        }
    });
}

/// `drain` gives the events in order, and drops those that it is not asked for.
pub fn drain_empties_the_queue_in_order(subject: &Subject) {
    for most in [0, 3, usize::MAX] {
        on_used(subject, |trial, _| trial.drain_some(most));
    }
}

/// `drain_due` gives the events up to `now` in order, and leaves those that it is not asked for.
pub fn drain_due_leaves_the_rest(subject: &Subject) {
    on_used(subject, |trial, _| {
        for (ticks, most) in [(1 << 20, 0), (1 << 20, 3), (1 << 12, usize::MAX), (0, usize::MAX)] {
            trial.drain_due(trial.limits().at(ticks), most);
        }
    });
}

/// `append` puts the other queue's events behind their ties, in their own order.
pub fn appended_events_go_behind_their_ties(subject: &Subject) {
    for appended in SIZES {
        on_used(subject, |trial, _| {
            let pending = trial.model().iter().map(|record| (record.key, record.priority));
            let events = pending.chain([(0, 0)]).cycle().step_by(7).take(appended.into());
            trial.append(&events.collect::<Vec<_>>());
        });
    }
}

/// `remove_first_if` shows the first event once, and leaves it if the closure declines or panics.
pub fn remove_first_if_asks_about_the_first(subject: &Subject) {
    on_used(subject, |trial, size| {
        for _ in 0..size / 2 {
            trial.remove_first_if(false, None);
            trial.remove_first_if(true, Some(PlantedPanic { code: UserCode::Closure, after: 0 }));
            trial.remove_first_if(true, None);
        }
    });
}

/// `retain` shows each event once, drops those rejected, and keeps the order of the rest.
pub fn retain_keeps_the_order(subject: &Subject) {
    on_used(subject, |trial, _| trial.retain(&|_| true, None));
    on_used(subject, |trial, _| trial.retain(&|_| false, None));
    on_used(subject, |trial, _| trial.retain(&|record| record.id % 3 != 0, None));
    on_used(subject, |trial, _| {
        let front = trial.limits().at(1 << 12);
        trial.retain(&|record| record.key > front, None);
    });
}

/// `reserve` and `shrink_to_fit` change nothing but memory.
pub fn reserving_and_shrinking_keep_the_order(subject: &Subject) {
    on_used(subject, |trial, size| {
        trial.reserve(3_000);
        trial.inspect();
        for _ in 0..4 {
            trial.shrink_to_fit();
            (0..size / 5).for_each(|_| _ = trial.remove_first());
        }
    });
}

/// A `reserve` for more than memory holds fails at once, or is ignored. It does not allocate until
/// the process is killed.
pub fn an_impossible_reserve_changes_nothing(subject: &Subject) {
    let mut trial = used(subject, 40);
    let before = trial.allocated_bytes();
    _ = catch_unwind(AssertUnwindSafe(|| trial.reserve(usize::MAX)));
    _ = trial.try_reserve(usize::MAX);
    _ = trial.try_reserve(usize::MAX >> 16);
    assert_eq!(trial.allocated_bytes(), before);
    trial.finish();
}

/// `allocated_bytes` has room for the payloads, and `shrink_to_fit` gives that room back.
pub fn memory_is_counted_and_given_back(subject: &Subject) {
    let new = Trial::new(subject).allocated_bytes();
    let mut trial = used(subject, 3_000);
    let (peak, needed) = (trial.allocated_bytes(), 3_000 * subject.payload_size);
    assert!((needed..100 * (needed + 100_000)).contains(&peak), "{peak} bytes for 3,000 events");
    trial.drain();
    trial.shrink_to_fit();
    let kept = trial.allocated_bytes();
    assert!(kept <= new + 4096, "shrink_to_fit kept {kept} bytes for no events");
    trial.finish();
}

/// `clear` drops every payload, and the queue then takes any time again.
pub fn a_cleared_queue_starts_afresh(subject: &Subject) {
    on_used(subject, |trial, _| trial.clear(None));
}

/// Dropping a queue drops each payload in it once.
pub fn dropping_the_queue_drops_each_payload(subject: &Subject) {
    SIZES.into_iter().for_each(|size| used(subject, size).abandon(None));
}

/// `retain`'s closure panics: what is left comes out in order, and each payload is dropped once.
pub fn a_panic_in_retains_closure_leaves_a_working_queue(subject: &Subject) {
    for place in 0..4 {
        on_used(subject, |trial, size| {
            trial.retain(
                &|record| record.digest() % 2 == 0,
                planted_panics(UserCode::Closure, size)[place],
            );
        });
    }
}

/// A payload's `Drop` panics in `retain` or `clear`: the same holds.
pub fn a_panic_in_a_payloads_drop_leaves_a_working_queue(subject: &Subject) {
    for place in 0..4 {
        on_used(subject, |trial, size| {
            trial.retain(
                &|record| record.digest() % 2 == 0,
                planted_panics(UserCode::Drop, size / 3)[place],
            );
        });
        on_used(subject, |trial, size| trial.clear(planted_panics(UserCode::Drop, size)[place]));
    }
}

/// A payload's `Drop` panics as the queue is dropped: the others are still dropped, once each.
pub fn a_panic_while_the_queue_is_dropped_leaks_nothing(subject: &Subject) {
    for size in SIZES {
        planted_panics(UserCode::Drop, size)
            .into_iter()
            .for_each(|planted| used(subject, size).abandon(planted));
    }
}
