//! Actions that panic, block, or call a queue.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use soonest_timer::{Stopped, TimerHandle, TryCancel};

use crate::{Bench, HOUR, SECOND};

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
        handle.add_after(SECOND, last.take().unwrap()).unwrap();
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
struct Caller(TimerHandle, Sender<usize>);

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
    handle.cancel(add().unwrap());
    add().unwrap();
    handle.clear();
    add().unwrap();
    drop(timers);
    assert_eq!(add(), Err(Stopped));
    assert_eq!(dropped.try_iter().collect::<Vec<_>>(), [0; 4]);
}
