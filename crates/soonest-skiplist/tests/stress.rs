//! `SharedQueue` under more threads than there are cores.

use std::thread;

use soonest_skiplist::SharedQueue;

#[test]
fn every_event_comes_out_exactly_once() {
    let mut queue = SharedQueue::<u64>::new();
    let mut seen: Vec<u64> = thread::scope(|scope| {
        let queue = &queue;
        let work = move |thread: u64| {
            let mut seen = Vec::new();
            for id in thread * 50_000..(thread + 1) * 50_000 {
                queue.add(id.wrapping_mul(0x9e37_79b9) % 1000, id);
                if id % 8 != 0 {
                    seen.push(queue.remove_first().unwrap().payload);
                }
            }
            seen
        };
        let threads: Vec<_> = (0..8).map(|thread| scope.spawn(move || work(thread))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    queue.check_invariants();
    seen.extend(std::iter::from_fn(|| queue.remove_first()).map(|event| event.payload));
    seen.sort_unstable();
    assert!(seen.into_iter().eq(0..400_000));
}
