//! What a queue takes when it has little in it.

use soonest_radix::RadixQueue;

#[test]
fn a_new_queue_allocates_nothing_and_a_small_one_little() {
    let mut queue = RadixQueue::<u32>::new();
    assert!(size_of_val(&queue) <= 512 && queue.allocated_bytes() == 0);
    (0..10).for_each(|id| queue.add(u64::from(id), id));
    for step in 0..10_000 {
        let event = queue.remove_first().unwrap();
        queue.add(event.time + step * step % 97, event.payload);
    }
    assert!(queue.allocated_bytes() <= 4096, "{} bytes", queue.allocated_bytes());
}
