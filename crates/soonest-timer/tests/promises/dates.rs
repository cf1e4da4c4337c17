//! Alarms on the wall clock, and how often they wake the thread.

use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant, SystemTime};

use soonest_timer::{Clock, ManualClock, TimerQueue};

use crate::{Bench, DATE_STEP, HOUR, SECOND, YEAR};

#[test]
fn dates_follow_the_wall_clock_and_intervals_do_not() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    let start = clock.date();
    timers.add_at_wall(start + 10 * SECOND, bench.say("date"));
    timers.add_after(10 * SECOND, bench.say("interval"));
    timers.add_after(20 * SECOND, bench.say("longer"));

    clock.set_date(start - HOUR);
    assert_eq!(bench.during(10 * SECOND), ["interval"]);
    clock.set_date(start + HOUR);
    assert_eq!(bench.during(Duration::ZERO), ["date"]);
}

/// Stands still, reports how long the thread means to sleep, and has it sleep for the time given.
struct Probe(ManualClock, Sender<Duration>, Option<Duration>);

impl Clock for Probe {
    fn now(&self) -> Instant {
        self.0.now()
    }

    fn date(&self) -> SystemTime {
        self.0.date()
    }

    fn real_time(&self, span: Duration) -> Option<Duration> {
        _ = self.1.send(span);
        self.2
    }
}

#[test]
fn the_thread_polls_only_while_a_date_is_pending() {
    let (clock, (sender, sleeps)) = (ManualClock::new(), mpsc::channel());
    let timers = TimerQueue::with_clock(Probe(clock.clone(), sender, Some(SECOND / 1000)));
    timers.add_after(HOUR, |_| {});
    assert_eq!(sleeps.recv(), Ok(HOUR));

    let (sender, fired) = mpsc::channel();
    timers.add_at_wall(clock.date() + 2 * HOUR, move |_| sender.send(()).unwrap());
    assert!(sleeps.iter().find(|&span| span != HOUR).unwrap() < SECOND);
    // The queue is not told of this.
    clock.set_date(clock.date() + 2 * HOUR);
    fired.recv().unwrap();
    assert!(sleeps.iter().any(|span| span == HOUR));
}

#[test]
fn far_dates_let_the_thread_sleep_and_a_near_one_wakes_it() {
    let (clock, (sender, sleeps)) = (ManualClock::new(), mpsc::channel());
    let timers = TimerQueue::with_clock(Probe(clock.clone(), sender, None));
    let far = timers.add_at_wall(clock.date() + YEAR, |_| {});
    sleeps.recv().unwrap();
    for hours in (1..=2000).rev() {
        timers.add_at_wall(clock.date() + hours * HOUR, |_| {});
        timers.reschedule(far, clock.date() + hours * HOUR);
        std::thread::yield_now();
    }
    timers.add_at_wall(clock.date() + DATE_STEP, |_| {});
    let wakings = sleeps.iter().take_while(|&span| span != DATE_STEP).count();
    // A condition variable may wake a thread for no reason.
    assert!(wakings < 3, "the thread woke {wakings} times");
}

#[test]
fn small_advances_add_up_to_the_exact_date() {
    let clock = ManualClock::new();
    let start = clock.date();
    for nanos in [333_333_333, 333_333_333, 333_333_334] {
        clock.advance(Duration::from_nanos(nanos));
    }
    assert_eq!(clock.date(), start + SECOND);
}
