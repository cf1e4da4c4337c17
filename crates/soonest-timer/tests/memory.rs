//! A queue gives back what its alarms took. The allocator counts for all threads, so this file has
//! one test.

#![cfg(not(loom))]

use std::alloc::System;
use std::sync::mpsc;
use std::time::Duration;

use cap::Cap;
use soonest_timer::{AlarmId, ManualClock, TimerQueue};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const ALARMS: u64 = 1_000_000;
const HOUR: Duration = Duration::from_secs(3600);

/// Adds a million alarms within the hour, a quarter of them dates, and a later one for each `stay`.
/// It lets `remove` take them away, and gives the bytes that the queue still has then.
fn bytes_left(stay: u64, remove: impl FnOnce(&TimerQueue, &ManualClock, Vec<AlarmId>)) -> usize {
    let clock = ManualClock::new();
    let timers = TimerQueue::with_clock(clock.clone());
    let start = ALLOCATOR.allocated();
    let add = |number: u64| {
        let interval = Duration::from_micros(1 + number * 7919 % ALARMS);
        if number % stay == stay / 2 {
            timers.add_after(2 * HOUR, |_| {});
        }
        match number % 4 {
            0 => timers.add(clock.date() + interval, |_| {}),
            _ => timers.add(interval, |_| {}),
        }
    };
    remove(&timers, &clock, (0..ALARMS).map(add).collect());
    let left = ALLOCATOR.allocated().saturating_sub(start);
    assert_eq!(timers.len() as u64, ALARMS / stay);
    clock.advance(2 * HOUR);
    assert!(timers.is_empty(), "those that stayed still fire");
    left
}

#[test]
fn the_memory_of_a_million_alarms_goes_back() {
    let fire = |_: &_, clock: &ManualClock, _| clock.advance(HOUR);
    let cancel = |timers: &TimerQueue, _: &_, ids: Vec<_>| {
        assert!(ids.into_iter().all(|id| timers.cancel(id)));
    };
    // An alarm is always less than a millisecond away, so there is never a lull.
    let fire_while_busy = |timers: &TimerQueue, clock: &ManualClock, _| {
        let ticker = timers.add_every(Duration::from_millis(1), |_, _| {});
        clock.advance(HOUR);
        clock.advance(Duration::from_secs(1));
        assert!(timers.cancel(ticker));
    };
    // A periodic action takes longer than its period, so an alarm is always due. After a second of that
    // it counts the memory.
    let fire_while_behind = |timers: &TimerQueue, clock: &ManualClock, ids| {
        drop(ids);
        let (inner, (sender, counted), mut runs) = (clock.clone(), mpsc::channel(), 0);
        let ticker = timers.add_every_from(HOUR, Duration::from_millis(1), move |_, _| {
            runs += 1;
            if runs < 500 {
                inner.advance(Duration::from_millis(2));
            } else {
                sender.send(ALLOCATOR.allocated()).unwrap();
            }
        });
        clock.advance(HOUR);
        let while_behind = counted.recv().unwrap();
        assert!(timers.cancel(ticker));
        assert!(while_behind < 3 << 20, "{while_behind} bytes");
    };
    let one_left = [
        bytes_left(ALARMS, fire_while_busy),
        bytes_left(ALARMS, fire_while_behind),
        bytes_left(ALARMS, cancel),
    ];
    assert!(one_left.iter().all(|&bytes| bytes < 3 << 20), "{one_left:?} bytes");
    let ten_thousand_left = bytes_left(100, fire);
    assert!(ten_thousand_left < 8 << 20, "{ten_thousand_left} bytes");
}
