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
