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
