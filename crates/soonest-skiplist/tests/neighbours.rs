//! `SharedQueue` in a program whose other crates use crossbeam-epoch too.

#![cfg(not(loom))]

use std::sync::mpsc;

use soonest_skiplist::SharedQueue;

#[test]
fn what_another_crate_defers_never_runs_inside_a_call() {
    let (sender, ran) = mpsc::channel();
    let guard = crossbeam_epoch::pin();
    guard.defer(move || sender.send(()).unwrap());
    guard.flush();
    drop(guard);

    let queue: SharedQueue<()> = SharedQueue::new();
    for time in 0..10_000 {
        queue.add(time, ());
        queue.remove_first();
    }
    assert!(ran.try_recv().is_err());

    (0..10).for_each(|_| crossbeam_epoch::pin().flush());
    assert!(ran.try_recv().is_ok(), "it was there to be run");
}
