//! Giving memory back.

use soonest_delay_queue::DelayQueue;

use crate::ms;

/// A call that goes through the entries also frees memory, which is how this sees it without a clock.
#[test]
fn shrinking_after_each_removal_goes_through_each_entry_only_a_few_times() {
    const ENTRIES: u64 = 20_000;
    let mut queue = DelayQueue::new();
    let keys: Vec<_> = (0..ENTRIES).map(|id| queue.insert(id, ms(id * 7919 % ENTRIES))).collect();
    let mut visited = 0;
    for (id, key) in (0..).zip(keys) {
        assert_eq!(queue.remove(&key).into_inner(), id);
        let passing = [(); 2].map(|()| queue.insert(0, ms(1)));
        passing.iter().for_each(|key| _ = queue.remove(key));
        let before = queue.allocated_bytes();
        queue.shrink_to_fit();
        visited += if queue.allocated_bytes() == before { 0 } else { queue.len() as u64 };
        assert!(visited < 2 * ENTRIES, "{visited} entries by removal {id}");
        assert!(queue.capacity() <= 4 * queue.len());
    }
    assert_eq!(queue.allocated_bytes(), 0);
}
