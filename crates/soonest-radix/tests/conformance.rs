//! The suite that every backend passes, on each kernel that this processor has.

use soonest_radix::{Kernel, RadixQueue};

soonest_conformance::suite! {
    name: portable,
    queue: RadixQueue::with_kernel(Kernel::PORTABLE),
    invariants: RadixQueue::check_invariants,
    traits: [Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}

soonest_conformance::suite! {
    name: avx2,
    queue: RadixQueue::with_kernel(Kernel::avx2().unwrap()),
    invariants: RadixQueue::check_invariants,
    traits: [Clone],
    only_if: Kernel::avx2().is_some(),
}

soonest_conformance::suite! {
    name: avx512,
    queue: RadixQueue::with_kernel(Kernel::avx512().unwrap()),
    invariants: RadixQueue::check_invariants,
    traits: [Clone],
    only_if: Kernel::avx512().is_some(),
}
