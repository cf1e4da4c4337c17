//! Every interleaving of the races, on the real code. Loom fails a model that deadlocks.
//!
//! Under loom a page of the schedule holds one alarm.

#![cfg(loom)]

use std::time::{Duration, SystemTime};

use loom::sync::atomic::AtomicUsize;
use loom::sync::atomic::Ordering::Relaxed;
use loom::sync::{Mutex, mpsc};
use loom::thread;
use soonest_timer::{ManualClock, TimerHandle, TimerQueue, TryCancel};
use std::sync::Arc;

const NOW: Duration = Duration::ZERO;
const HOUR: Duration = Duration::from_secs(3600);

/// The clock stands still, so an alarm is due at once or never.
fn model(body: fn(TimerQueue)) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(4);
    builder.check(move || body(TimerQueue::with_clock(ManualClock::new())));
}

/// Goes up by one as an action starts, and again as it ends.
#[derive(Clone, Default)]
struct Steps(Arc<AtomicUsize>);

impl Steps {
    fn run(&self) {
        self.0.fetch_add(1, Relaxed);
        self.0.fetch_add(1, Relaxed);
    }

    fn count(&self) -> usize {
        self.0.load(Relaxed)
    }
}

#[test]
fn cancel_against_firing() {
    model(|timers| {
        let steps = Steps::default();
        let action = steps.clone();
        let cancelled = timers.cancel(timers.add_after(NOW, move |_| action.run()));
        let expected = if cancelled { 0 } else { 2 };
        assert_eq!((steps.count(), timers.len()), (expected, 0));
        drop(timers);
        assert_eq!(steps.count(), expected);
    });
}

#[test]
fn cancel_against_a_periodic_firing() {
    model(|timers| {
        let steps = Steps::default();
        let action = steps.clone();
        assert!(timers.cancel(timers.add_every_from(NOW, HOUR, move |_, _| action.run())));
        let seen = steps.count();
        assert!(seen != 1 && Arc::strong_count(&steps.0) == 1, "the action is over and dropped");
        drop(timers);
        assert_eq!(steps.count(), seen);
    });
}

#[test]
fn cancel_against_cancel() {
    model(|timers| {
        let steps = Steps::default();
        let action = steps.clone();
        let id = timers.add_after(NOW, move |_| action.run());
        let handle = timers.handle();
        let other = thread::spawn(move || handle.try_cancel(id) == TryCancel::Cancelled);
        let winners = usize::from(timers.cancel(id)) + usize::from(other.join().unwrap());
        assert_eq!((winners + steps.count() / 2, timers.len()), (1, 0));
    });
}

#[test]
fn an_earlier_alarm_against_going_to_sleep() {
    model(|timers| {
        let (sender, fired) = mpsc::channel();
        timers.add_after(HOUR, |_| {});
        timers.add_after(NOW, move |_| sender.send(()).unwrap());
        fired.recv().unwrap();
    });
}

#[test]
fn an_alarm_moved_earlier_against_going_to_sleep() {
    model(|timers| {
        let (sender, fired) = mpsc::channel();
        assert!(timers.reschedule(timers.add_after(HOUR, move |_| sender.send(()).unwrap()), NOW));
        fired.recv().unwrap();
    });
}

#[test]
fn a_date_that_has_passed_against_going_to_sleep() {
    model(|timers| {
        let (sender, fired) = mpsc::channel();
        timers.add_at_wall(SystemTime::now() + HOUR, |_| {});
        timers.add_at_wall(SystemTime::UNIX_EPOCH, move |_| sender.send(()).unwrap());
        fired.recv().unwrap();
    });
}

#[test]
fn listing_against_firing() {
    model(|timers| {
        let stays = timers.add_after(HOUR, |_| {});
        let goes = timers.add_after(NOW, |_| {});
        let listed: Vec<_> = timers.alarms().into_iter().map(|alarm| alarm.id).collect();
        assert!(listed == [goes, stays] || listed == [stays]);
    });
}

#[test]
fn add_against_drop() {
    model(|timers| {
        let (handle, steps) = (timers.handle(), Steps::default());
        let action = steps.clone();
        let other = thread::spawn(move || {
            let was_stopped = handle.is_stopped();
            let added = handle.add_after(HOUR, move |_| action.run());
            assert!(if added.is_ok() { !was_stopped } else { handle.is_stopped() });
            handle
        });
        drop(timers);
        let handle = other.join().unwrap();
        assert!(handle.is_empty() && Arc::strong_count(&steps.0) == 1, "the action is dropped");
    });
}

fn arm(timers: TimerHandle, steps: Steps, times: usize) {
    _ = timers.clone().add_after(NOW, move |_| {
        steps.run();
        if times > 1 {
            arm(timers, steps, times - 1);
        }
    });
}

#[test]
fn clear_against_an_action_that_rearms_itself() {
    model(|timers| {
        let steps = Steps::default();
        arm(timers.handle(), steps.clone(), 3);
        timers.clear();
        let seen = steps.count();
        assert_eq!((seen % 2, timers.len()), (0, 0));
        drop(timers);
        assert_eq!(steps.count(), seen);
    });
}

#[test]
fn drop_from_inside_an_action() {
    model(|timers| {
        let (handle, owner) = (timers.handle(), Mutex::new(Some(timers)));
        let (sender, dropped) = mpsc::channel();
        let drop_the_queue = move |_| {
            drop(owner.lock().unwrap().take());
            sender.send(()).unwrap();
        };
        handle.add_after(NOW, drop_the_queue).unwrap();
        _ = handle.add_after(NOW, |_| std::process::abort());
        dropped.recv().unwrap();
        assert!(handle.is_stopped() && handle.is_empty());
    });
}
