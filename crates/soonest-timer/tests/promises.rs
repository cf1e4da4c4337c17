//! Order, clocks and ticks, on a clock that the tests move. Nothing here sleeps.

#![cfg(not(loom))]

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use soonest_timer::{AlarmId, Clock, ManualClock, TimerQueue, TryCancel};

const NANOSECOND: Duration = Duration::from_nanos(1);
const SECOND: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);

/// A queue on a manual clock, and a log of what has fired.
struct Bench {
    clock: ManualClock,
    timers: TimerQueue,
    sender: Sender<String>,
    log: Receiver<String>,
}

impl Bench {
    fn new() -> Self {
        let (clock, (sender, log)) = (ManualClock::new(), mpsc::channel());
        Self { timers: TimerQueue::with_clock(clock.clone()), clock, sender, log }
    }

    fn say(&self, word: &str) -> impl FnOnce(AlarmId) + use<> {
        let (sender, word) = (self.sender.clone(), word.to_owned());
        move |_| sender.send(word).unwrap()
    }

    fn say_missed(&self) -> impl FnMut(AlarmId, u64) + use<> {
        let sender = self.sender.clone();
        move |_, missed| sender.send(format!("missed {missed}")).unwrap()
    }

    /// What fires as the clock moves on by `span`.
    fn during(&self, span: Duration) -> Vec<String> {
        self.clock.advance(span);
        self.log.try_iter().collect()
    }

    /// Starts an action that stays running until the sender is dropped, and then calls `last`.
    fn block(&self, last: impl FnOnce(AlarmId) + Send + 'static) -> (AlarmId, Sender<()>) {
        let ((started, has_started), (release, released)) = (mpsc::channel(), mpsc::channel());
        let id = self.timers.add_after(Duration::ZERO, move |id| {
            started.send(()).unwrap();
            _ = released.recv();
            last(id);
        });
        has_started.recv().unwrap();
        (id, release)
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn alarms_fire_in_ascending_order_and_in_turn_on_ties() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    timers.add_after(2 * SECOND, bench.say("c"));
    timers.add_at(clock.now() + 2 * SECOND, bench.say("d"));
    timers.add_after(3 * SECOND, bench.say("f"));
    timers.add_after(SECOND, bench.say("a"));
    timers.add_at_wall(clock.date() + SECOND + NANOSECOND, bench.say("b"));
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
    timers.add_at(clock.now() - 3 * NANOSECOND, bench.say("b"));
    timers.add_at_wall(clock.date() - 2 * NANOSECOND, bench.say("c"));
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
    timers.add_at_wall(clock.date() + HOUR * 24 * 365 * 1000, bench.say("far date"));
    timers.add_every_from(SECOND, Duration::MAX, bench.say_missed());
    assert_eq!(bench.during(SECOND), ["missed 0"]);
    assert_eq!(bench.during(HOUR * 24 * 365 * 400), NOTHING);
    assert!(timers.cancel(never));
    assert_eq!(timers.len(), 2);
}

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

/// Stands still, and reports how long the thread means to sleep.
struct Probe(ManualClock, Sender<Duration>);

impl Clock for Probe {
    fn now(&self) -> Instant {
        self.0.now()
    }

    fn date(&self) -> SystemTime {
        self.0.date()
    }

    fn real_time(&self, span: Duration) -> Option<Duration> {
        _ = self.1.send(span);
        Some(span.min(Duration::from_millis(1)))
    }
}

#[test]
fn the_thread_polls_only_while_a_date_is_pending() {
    let (clock, (sender, sleeps)) = (ManualClock::new(), mpsc::channel());
    let timers = TimerQueue::with_clock(Probe(clock.clone(), sender));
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
    clock.set_date(clock.date() - HOUR);
    assert_eq!(bench.during(HOUR), NOTHING);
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

/// Panics as it is dropped.
struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("dropped");
    }
}

#[test]
fn a_panic_costs_only_its_own_alarm() {
    let bench @ Bench { timers, .. } = &Bench::new();
    timers.add_after(SECOND, |_| panic!("once"));
    timers.add_after(SECOND, |_| std::panic::panic_any(Bomb));
    timers.add_every(SECOND, |_, _| panic!("periodic"));
    timers.add_after(SECOND, bench.say("later"));
    assert_eq!(bench.during(SECOND), ["later"]);
    assert!(timers.is_empty());

    for bomb in [Bomb, Bomb] {
        timers.add_after(HOUR, move |_| drop(bomb));
    }
    timers.clear();
    timers.add_after(SECOND, bench.say("still"));
    assert_eq!(bench.during(SECOND), ["still"]);
}

#[test]
fn try_cancel_returns_while_the_action_waits_for_the_callers_lock() {
    let bench = Bench::new();
    let lock = Arc::new(Mutex::new(()));
    let held = lock.lock().unwrap();
    let wanted = Arc::clone(&lock);
    let (id, release) = bench.block(move |_| drop(wanted.lock()));
    drop(release);
    assert_eq!(bench.timers.try_cancel(id), TryCancel::Running { cancelled: false });
    drop(held);
}

#[test]
fn cancel_waits_for_the_running_action() {
    let bench = Bench::new();
    let (id, release) = bench.block(bench.say("ended"));
    let timers = bench.timers.handle();
    thread::spawn(move || drop(release));
    assert!(!timers.cancel(id));
    assert_eq!(bench.log.try_recv().unwrap(), "ended");
}

#[test]
fn clear_discards_what_the_running_action_adds() {
    let bench = Bench::new();
    let (timers, again) = (bench.timers.handle(), bench.say("again"));
    let (_, release) = bench.block(move |_| _ = timers.add_after(Duration::ZERO, again));
    // The running action goes on once `clear` has dropped this one.
    bench.timers.add_after(HOUR, move |_| drop(release));
    bench.timers.clear();
    assert_eq!((bench.during(HOUR), bench.timers.len()), (vec![], 0));
}

#[test]
fn an_action_may_call_any_method_of_its_queue() {
    let bench @ Bench { timers, .. } = &Bench::new();
    let (handle, sender, mut last) =
        (timers.handle(), bench.sender.clone(), Some(bench.say("kept")));
    timers.add_after(HOUR, bench.say("cleared"));
    timers.add_every(SECOND, move |id, _| {
        sender.send(format!("{:?} {}", handle.try_cancel(id), handle.cancel(id))).unwrap();
        handle.clear();
        handle.add_after(SECOND, last.take().unwrap());
    });
    assert_eq!(bench.during(SECOND), ["Running { cancelled: true } false"]);
    assert_eq!(bench.during(HOUR), ["kept"]);
}

#[test]
fn an_action_does_not_wait_for_that_of_another_queue() {
    let (ours, theirs) = (Bench::new(), Bench::new());
    let (id, release) = theirs.block(|_| {});
    let done = ours.say("done");
    ours.timers.add_after(SECOND, move |own| {
        theirs.timers.cancel(id);
        theirs.timers.clear();
        drop(theirs.timers);
        done(own);
    });
    assert_eq!(ours.during(SECOND), ["done"]);
    drop(release);
}

/// Calls its queue as it is dropped, which would deadlock under the queue's lock.
struct Caller(soonest_timer::TimerHandle, Sender<usize>);

impl Drop for Caller {
    fn drop(&mut self) {
        self.1.send(self.0.len()).unwrap();
    }
}

#[test]
fn actions_are_dropped_promptly_and_with_no_lock_held() {
    let Bench { timers, .. } = Bench::new();
    let (handle, (sender, dropped)) = (timers.handle(), mpsc::channel());
    let add = || {
        let caller = Caller(handle.clone(), sender.clone());
        handle.add_after(HOUR, move |_| drop(caller))
    };
    handle.cancel(add());
    add();
    handle.clear();
    add();
    assert!(!handle.is_stopped());
    drop(timers);
    assert!(handle.is_stopped() && !handle.is_pending(add()));
    assert_eq!(dropped.try_iter().collect::<Vec<_>>(), [0; 4]);
}

#[test]
fn a_queue_prints_its_count_and_each_alarm_in_order() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    assert_eq!(timers.to_string(), "0 alarms");
    let (_, _release) = bench.block(|_| {});
    timers.add_after(Duration::MAX, |_| {});
    timers.set_name(timers.add_after(3 * SECOND, |_| {}), "two\nlines");
    timers.add_every_from(clock.date() + 2 * SECOND, HOUR, |_, _| {});
    timers.add_at(clock.now() - 5 * NANOSECOND, |_| {});
    let expected = r#"4 alarms
  #4 overdue by 5ns
  #3 in 2s by the wall clock, then every 3600s
  #2 "two\nlines" in 3s
  #1 never"#;
    assert_eq!(timers.to_string(), expected);
}
