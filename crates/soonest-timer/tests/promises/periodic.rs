//! Periodic alarms keep to their grid.

use std::time::{Duration, SystemTime};

use soonest_timer::{Due, TimerQueue};

use crate::{Bench, HOUR, MINUTE, NANOSECOND, NOTHING, SECOND, YEAR};

#[test]
fn a_periodic_alarm_does_not_drift_and_skips_what_it_missed() {
    let bench @ Bench { timers, .. } = &Bench::new();
    let id = timers.add_every(10 * SECOND, bench.say_missed());
    assert_eq!(bench.during(13 * SECOND), ["missed 0"]);
    assert_eq!(bench.during(7 * SECOND - NANOSECOND), NOTHING);
    assert_eq!(bench.during(NANOSECOND), ["missed 0"]);
    assert_eq!(bench.during(HOUR + SECOND), ["missed 359"]);
    assert_eq!(bench.during(9 * SECOND), ["missed 0"]);

    assert!(timers.reschedule(id, 3 * SECOND));
    assert_eq!(bench.during(13 * SECOND), ["missed 1"]);
    assert!(timers.cancel(id));
    assert_eq!(bench.during(HOUR), NOTHING);
}

#[test]
fn a_periodic_date_fires_once_when_the_wall_clock_jumps() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    timers.add_every_from(clock.date() + SECOND, SECOND, bench.say_missed());
    clock.set_date(clock.date() + HOUR);
    assert_eq!(bench.during(Duration::ZERO), ["missed 3599"]);
    assert_eq!(bench.during(SECOND), ["missed 0"]);
}

#[test]
#[should_panic(expected = "the period of an alarm must be more than zero")]
fn a_period_of_zero_is_refused() {
    TimerQueue::new().add_every(Duration::ZERO, |_, _| {});
}

#[test]
fn an_action_slower_than_its_period_starves_nothing() {
    let bench @ Bench { timers, clock, log, .. } = &Bench::new();
    let slow = || {
        let clock = clock.clone();
        move |_, _| clock.advance(3 * NANOSECOND)
    };
    timers.add_after(1000 * NANOSECOND, bench.say("other"));
    let first = timers.add_every(NANOSECOND, slow());
    timers.add_every(NANOSECOND, slow());
    clock.advance(NANOSECOND);
    assert_eq!(log.recv().unwrap(), "other");
    assert!(timers.cancel(first));
    // The second still runs as the queue is dropped.
}

#[test]
fn a_periodic_date_ticks_on_its_grid_after_a_jump_is_corrected() {
    // The second is further than a queue can count.
    for jump in [YEAR, 400 * YEAR] {
        let bench @ Bench { timers, clock, .. } = &Bench::new();
        let start = clock.date();
        let id = timers.add_every_from(start + MINUTE, MINUTE, bench.say_missed());
        assert_eq!(bench.during(MINUTE), ["missed 0"]);
        clock.set_date(start + jump);
        assert_eq!(bench.during(Duration::ZERO).len(), 1);

        clock.set_date(start + 90 * SECOND);
        assert_eq!(timers.due(id), Some(Due::AtWall(start + 2 * MINUTE)));
        assert_eq!(bench.during(30 * SECOND - NANOSECOND), NOTHING);
        assert_eq!(bench.during(NANOSECOND), ["missed 0"]);
        assert_eq!(bench.during(MINUTE), ["missed 0"]);
    }
}

#[test]
fn many_periodic_dates_all_follow_a_correction_and_keep_their_order() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    let start = clock.date();
    for number in 0..20_000 {
        let sender = bench.sender.clone();
        let say = move |_, _| sender.send(number.to_string()).unwrap();
        timers.add_every_from(start + MINUTE, MINUTE, say);
    }
    let all = bench.during(YEAR);
    clock.set_date(start);
    assert!(all.len() == 20_000 && bench.during(MINUTE) == all);
}

#[test]
fn setting_the_clock_back_a_little_repeats_no_tick() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    timers.add_every_from(clock.date() + HOUR, HOUR, bench.say_missed());
    assert_eq!(bench.during(3 * HOUR), ["missed 2"]);
    clock.set_date(clock.date() - HOUR);
    assert_eq!(bench.during(2 * HOUR - NANOSECOND), NOTHING);
    assert_eq!(bench.during(NANOSECOND), ["missed 0"]);
}

#[test]
fn setting_the_clock_back_brings_no_tick_before_the_first() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    let start = clock.date();
    let jumped_over = timers.add_every_from(start + HOUR, SECOND, |_, _| {});
    let ahead = timers.add_every_from(start + 2 * YEAR, SECOND, |_, _| {});
    let moved = timers.add_every_from(start + HOUR, SECOND, |_, _| {});
    clock.set_date(start + YEAR);
    assert!(timers.reschedule(moved, start + 3 * YEAR));
    clock.set_date(start);
    let dates = [HOUR, 2 * YEAR, 3 * YEAR].map(|ahead| Some(Due::AtWall(start + ahead)));
    assert_eq!([jumped_over, ahead, moved].map(|id| timers.due(id)), dates);
    assert_eq!(bench.during(MINUTE), NOTHING);
}

#[test]
fn a_grid_may_start_centuries_ago() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    clock.set_date(SystemTime::UNIX_EPOCH + 50 * YEAR + MINUTE);
    let id = timers.add_every_from(SystemTime::UNIX_EPOCH - 350 * YEAR, HOUR, bench.say_missed());
    assert_eq!(bench.during(Duration::ZERO), [format!("missed {}", 400 * 365 * 24)]);
    assert_eq!(timers.due(id), Some(Due::AtWall(clock.date() + 59 * MINUTE)));
}

#[test]
fn a_new_period_counts_from_the_next_tick() {
    let bench @ Bench { timers, .. } = &Bench::new();
    let id = timers.add_every(10 * SECOND, bench.say_missed());
    assert_eq!(bench.during(13 * SECOND), ["missed 0"]);
    assert!(timers.set_period(id, 3 * SECOND));
    assert_eq!(bench.during(7 * SECOND - NANOSECOND), NOTHING);
    assert_eq!(bench.during(NANOSECOND), ["missed 0"]);
    assert_eq!(bench.during(6 * SECOND), ["missed 1"]);

    assert!(timers.cancel(id) && !timers.set_period(id, SECOND));
    assert!(!timers.set_period(timers.add_after(SECOND, |_| {}), SECOND));
}

#[test]
#[should_panic(expected = "the period of an alarm must be more than zero")]
fn a_change_to_a_period_of_zero_is_refused() {
    let timers = TimerQueue::new();
    timers.set_period(timers.add_every(HOUR, |_, _| {}), Duration::ZERO);
}
