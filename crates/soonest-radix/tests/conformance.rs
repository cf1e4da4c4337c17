//! The suite that every backend passes, on each kernel that this processor has.

use soonest_radix::{Kernel, RadixQueue};

soonest_conformance::suite! {
    name: portable,
    queue: RadixQueue::with_kernel(Kernel::PORTABLE),
    invariants: RadixQueue::check_invariants,
    traits: [Api, Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}

soonest_conformance::suite! {
    name: avx2,
    queue: RadixQueue::with_kernel(Kernel::avx2().unwrap()),
    invariants: RadixQueue::check_invariants,
    traits: [Clone],
    only_if: Kernel::avx2().is_some(),
}

/// Otherwise the suite above could be skipped unnoticed.
#[test]
#[cfg(all(target_arch = "x86_64", feature = "std"))]
fn each_kernel_is_there_if_the_processor_has_it() {
    assert_eq!(Kernel::avx2().is_some(), is_x86_feature_detected!("avx2"));
    assert_eq!(Kernel::best() == Kernel::PORTABLE, Kernel::avx2().is_none());
}

#[test]
fn sweeps_go_round_the_queue_a_part_at_a_time_and_keep_the_order() {
    use soonest_radix::EventQueue;

    // A crowd of ties lies among events that have few.
    let time = |id: u64| if id.is_multiple_of(20) { 5000 } else { id * 7919 % 20_000 };
    let mut queue: RadixQueue<u64> = (0..100_000).map(|id| (time(id), id)).collect();
    let is_kept = |id: &u64| id.is_multiple_of(3);
    let mut expected = queue.clone();
    expected.retain(|event| is_kept(event.payload));
    let mut cursor = usize::MAX;
    for _ in 0..100 {
        let mut seen = 0;
        queue.sweep(&mut cursor, |event| {
            seen += 1;
            is_kept(event.payload)
        });
        assert!(seen < 40_000);
        queue.check_invariants();
    }
    assert!(queue.len() < expected.len() + 5000, "{} events are left", queue.len());
    assert!(queue.into_iter().filter(|event| is_kept(&event.payload)).eq(expected));
}
