//! `allocated_bytes` says what the allocator does. That counts for all threads, so this file has one
//! test.

use std::alloc::System;

use cap::Cap;
use soonest::agenda::Agenda;
use soonest::{AnyQueue, Backend, EventQueue};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The test harness allocates a little on its own thread.
const SLACK: usize = 2_048;

fn check<Q: EventQueue<Time = u64, Payload: Default>>(name: Backend, new: impl Fn() -> Q) {
    let before = ALLOCATOR.allocated();
    let mut queue = new();
    let agrees = |queue: &Q| {
        let (said, real) = (queue.allocated_bytes(), ALLOCATOR.allocated().saturating_sub(before));
        assert!(said.abs_diff(real) < SLACK, "{name} says {said} bytes, and has {real}");
    };
    for round in 1..4_u64 {
        (0..50_000_u64).for_each(|id| queue.add(id * id % 100_003 / round, Default::default()));
        agrees(&queue);
        let allocations = ALLOCATOR.total_allocated();
        assert_eq!(queue.iter().count(), queue.len());
        assert!(ALLOCATOR.total_allocated() - allocations < SLACK, "{name} allocates to iterate");
        (0..30_000).for_each(|_| _ = queue.remove_first());
        queue.retain(|event| event.time % 4 != 0);
        agrees(&queue);
    }
    queue.shrink_to_fit();
    agrees(&queue);
    drop(queue);
    assert!(ALLOCATOR.allocated().abs_diff(before) < SLACK, "{name} leaks");
}

#[test]
fn allocated_bytes_are_what_was_allocated_and_all_are_freed() {
    for &backend in Backend::ALL {
        check(backend, || AnyQueue::<u32>::new(backend));
        check(backend, || AnyQueue::<[u64; 20]>::new(backend));
        check(backend, || Agenda::<u32, _>::with_queue(AnyQueue::new(backend)));
    }
}
