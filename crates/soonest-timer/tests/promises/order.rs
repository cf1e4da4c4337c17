//! When alarms fire, in what order, and what their ids find.

use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use soonest_timer::TryCancel;

use crate::{Bench, DATE_STEP, HOUR, NANOSECOND, NOTHING, SECOND, YEAR};

#[test]
fn alarms_fire_in_ascending_order_and_in_turn_on_ties() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    timers.add_after(2 * SECOND, bench.say("c"));
    timers.add_at(clock.now() + 2 * SECOND, bench.say("d"));
    timers.add_after(3 * SECOND, bench.say("f"));
    timers.add_after(SECOND, bench.say("a"));
    timers.add_at_wall(clock.date() + SECOND + DATE_STEP, bench.say("b"));
    timers.add_after(2 * SECOND, bench.say("e"));
    assert_eq!(timers.len(), 6);
    assert_eq!(bench.during(HOUR), ["a", "b", "c", "d", "e", "f"]);
    assert!(timers.is_empty());
}

#[test]
fn no_alarm_fires_a_nanosecond_early() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    timers.add_after(HOUR, bench.say("interval"));
    timers.add_at(clock.now() + HOUR, bench.say("instant"));
    timers.add_at_wall(clock.date() + HOUR, bench.say("date"));
    assert_eq!(bench.during(HOUR - NANOSECOND), NOTHING);
    assert_eq!(bench.during(NANOSECOND), ["interval", "instant", "date"]);
}

#[test]
fn of_alarms_in_the_past_the_most_overdue_fires_first() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    let (_, release) = bench.block(|_| {});
    timers.add_at(clock.now() - NANOSECOND, bench.say("d"));
    timers.add_at(clock.now() - 3 * DATE_STEP, bench.say("b"));
    timers.add_at_wall(clock.date() - 2 * DATE_STEP, bench.say("c"));
    timers.add_at_wall(SystemTime::UNIX_EPOCH, bench.say("a"));
    drop(release);
    assert_eq!(bench.during(Duration::ZERO), ["a", "b", "c", "d"]);
}

#[test]
fn an_action_gets_the_id_that_adding_returned_and_then_it_finds_nothing() {
    let Bench { timers, clock, .. } = Bench::new();
    let (sender, ids) = mpsc::channel();
    let id = timers.add_after(SECOND, move |id| sender.send(id).unwrap());
    assert!(timers.is_pending(id));
    clock.advance(SECOND);
    assert_eq!(ids.try_recv(), Ok(id));

    let successor = timers.add_after(SECOND, |_| {});
    assert!(!timers.cancel(id) && !timers.reschedule(id, HOUR) && !timers.set_name(id, "late"));
    assert_eq!(Bench::new().timers.try_cancel(successor), TryCancel::NotPending);
    assert_eq!(timers.try_cancel(successor), TryCancel::Cancelled);
}

#[test]
fn the_longest_interval_stays_pending_and_delays_nothing() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    let never = timers.add_after(Duration::MAX, bench.say("never"));
    timers.add_at_wall(clock.date() + YEAR * 1000, bench.say("far date"));
    timers.add_every_from(SECOND, Duration::MAX, bench.say_missed());
    assert_eq!(bench.during(SECOND), ["missed 0"]);
    assert_eq!(bench.during(YEAR * 400), NOTHING);
    assert!(timers.cancel(never));
    assert_eq!(timers.len(), 2);
}

#[test]
fn an_alarm_moves_between_times_and_clocks_under_one_id() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    let moved = timers.add_after(SECOND, bench.say("moved"));
    timers.add_after(5 * SECOND, bench.say("tied"));
    assert!(timers.reschedule(moved, clock.date() + 2 * SECOND));
    assert_eq!(bench.during(SECOND), NOTHING);
    assert!(timers.reschedule(moved, 4 * SECOND));
    assert_eq!(bench.during(3 * SECOND), NOTHING);
    assert_eq!(bench.during(SECOND), ["tied", "moved"]);

    let date = timers.add_at_wall(clock.date() + SECOND, bench.say("cancelled"));
    assert!(timers.cancel(date));
    assert_eq!(bench.during(HOUR), NOTHING);
}

#[test]
fn ties_fire_as_added_after_cancels_and_earlier_adds() {
    let bench @ Bench { timers, .. } = &Bench::new();
    let add = |after, number: u32| timers.add_after(after, bench.say(&number.to_string()));
    let ties: Vec<_> = (0..200).map(|number| add(2 * SECOND, number)).collect();
    assert!(ties[..24].iter().all(|&id| timers.cancel(id)));
    (7..24).for_each(|number| _ = add(SECOND, number));
    assert!(bench.during(HOUR).into_iter().eq((7..200).map(|number| number.to_string())));
}

#[test]
fn an_id_finds_nothing_after_a_clear() {
    let Bench { timers, .. } = Bench::new();
    let cleared = timers.add_after(SECOND, |_| {});
    timers.clear();
    let successor = timers.add_after(SECOND, |_| {});
    assert!(!timers.cancel(cleared) && timers.is_pending(successor));
    assert_eq!(format!("{cleared} {successor:?}"), "#0 AlarmId(#1)");
}
