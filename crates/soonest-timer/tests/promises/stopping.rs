//! A queue that has stopped says so.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvError};
use std::time::{Duration, Instant, SystemTime};

use soonest_timer::{Clock, Stopped, TimerQueue, Watcher};

use crate::{Bench, HOUR, SECOND};

#[test]
fn adding_through_a_handle_fails_once_the_queue_is_dropped() {
    let Bench { timers, clock, .. } = Bench::new();
    let kept = timers.handle();
    let id = kept.add_after(SECOND, |_| {}).unwrap();
    assert!(!kept.is_stopped());
    drop(timers);

    let added = [
        kept.add(SECOND, |_| {}),
        kept.add_after(SECOND, |_| {}),
        kept.add_at(clock.now(), |_| {}),
        kept.add_at_wall(clock.date(), |_| {}),
        kept.add_every(SECOND, |_, _| {}),
        kept.add_every_from(clock.date(), SECOND, |_, _| {}),
    ];
    assert_eq!(added, [Err(Stopped); 6]);
    assert!(!kept.reschedule(id, HOUR));
    assert_eq!(format!("{kept:?}"), "TimerHandle { len: 0, stopped: true, .. }");
}

/// Stands still, and panics once it is broken.
#[derive(Clone)]
struct Fragile(Instant, Arc<AtomicBool>, mpsc::Sender<Watcher>);

impl Clock for Fragile {
    fn now(&self) -> Instant {
        assert!(!self.1.load(SeqCst), "the clock is broken");
        self.0
    }

    fn date(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH
    }

    fn watch(&self, watcher: Watcher) {
        self.2.send(watcher).unwrap();
    }
}

/// Breaks the clock of a queue that has an alarm, lets `read` find that out, and gives the queue.
fn stopped_by(read: impl FnOnce(&TimerQueue, Watcher)) -> TimerQueue {
    let (broken, (sender, watchers)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let timers = TimerQueue::with_clock(Fragile(Instant::now(), Arc::clone(&broken), sender));
    let (sender, fired) = mpsc::channel();
    timers.add_after(HOUR, move |_| sender.send(()).unwrap());
    broken.store(true, SeqCst);
    read(&timers, watchers.recv().unwrap());

    assert_eq!(fired.recv(), Err(RecvError), "the action is dropped");
    assert!(timers.is_stopped() && timers.is_empty());
    assert_eq!(timers.handle().add_after(Duration::ZERO, |_| {}), Err(Stopped));
    timers
}

#[test]
fn a_clock_that_panics_on_the_timer_thread_stops_the_queue() {
    // Adding a date reads no clock, but wakes the thread.
    stopped_by(|timers, _| _ = timers.handle().add_at_wall(SystemTime::UNIX_EPOCH, |_| {}));
}

#[test]
fn a_clock_that_panics_in_a_call_stops_the_queue() {
    stopped_by(|timers, _| assert_eq!(timers.handle().add_after(HOUR, |_| {}), Err(Stopped)));
    stopped_by(|timers, _| assert_eq!(timers.to_string(), "0 alarms"));
    stopped_by(|_, watcher| watcher.catch_up());
}

#[test]
#[should_panic(expected = "the timer queue has stopped, because its clock panicked")]
fn the_owner_of_a_stopped_queue_gets_no_id_for_an_alarm_that_cannot_fire() {
    stopped_by(|_, watcher| watcher.catch_up()).add_at_wall(SystemTime::UNIX_EPOCH, |_| {});
}
