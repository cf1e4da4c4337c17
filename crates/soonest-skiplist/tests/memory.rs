//! `SharedQueue` gives back what it unlinks. The allocator counts for all threads, so this file has
//! one test that runs by default.

#![cfg(not(loom))]

use std::alloc::System;
use std::thread;

use cap::Cap;
use soonest_skiplist::{Event, SharedQueue};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// Each round allocates some 20 MB of nodes.
fn memory_stays_flat_over(millions: usize) {
    let queue: SharedQueue<u32> = (0..1_000).map(|id| Event::new(id.into(), id)).collect();
    let hold = |steps: u64| {
        for step in 0..steps {
            let event = queue.remove_first().unwrap();
            queue.add(event.time + step * step % 2_003, event.payload);
        }
    };
    // Another crate may stay pinned to crossbeam-epoch's own collector for as long as it likes.
    let _foreign = crossbeam_epoch::pin();
    let start = ALLOCATOR.allocated();
    for round in 0..millions {
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| hold(62_500)))));
        // A thread that is preempted while pinned holds up the freeing, which then catches up.
        hold(100_000);
        let grown = ALLOCATOR.allocated().saturating_sub(start);
        assert!(grown < 1 << 20, "{grown} bytes more after {round} million operations");
    }
}

#[test]
fn memory_stays_flat() {
    memory_stays_flat_over(3);
}

#[test]
#[ignore = "long: cargo test --release -p soonest-skiplist --test memory -- --ignored"]
fn memory_stays_flat_over_a_hundred_million_operations() {
    memory_stays_flat_over(100);
}
