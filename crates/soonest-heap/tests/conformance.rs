//! The suite that every backend passes.

use soonest_heap::HeapQueue;

soonest_conformance::suite! {
    name: heap,
    queue: HeapQueue::new(),
    invariants: HeapQueue::check_invariants,
    traits: [Api, Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}

#[test]
fn after_reserve_adding_allocates_nothing() {
    for len in [1, 5, 6, 1_000] {
        let mut queue = HeapQueue::<u64>::new();
        queue.reserve(len as usize);
        let reserved = queue.allocated_bytes();
        (0..len).for_each(|time| queue.add(time, time));
        assert_eq!(queue.allocated_bytes(), reserved);
        assert!(reserved < 1_024 + 4 * 32 * len as usize, "{reserved} bytes for {len} events");
    }
}

#[test]
fn sweeps_go_round_the_heap_a_part_at_a_time_and_keep_the_order() {
    use soonest_heap::{EventQueue, HeapQueue};

    let mut queue: HeapQueue<u64> = (0..10_000).map(|id| (id * 7919 % 1000, id)).collect();
    let mut expected = queue.clone();
    expected.retain(|event| event.payload.is_multiple_of(3));
    let mut cursor = usize::MAX;
    for _ in 0..100 {
        let mut seen = 0;
        queue.sweep(&mut cursor, |event| {
            seen += 1;
            event.payload.is_multiple_of(3)
        });
        assert!(seen < 1000);
        queue.check_invariants();
    }
    assert!(queue.into_iter().eq(expected));
}
