//! The suite that every backend passes.

use soonest_heap::HeapQueue;

soonest_conformance::suite! {
    name: heap,
    queue: HeapQueue::new(),
    invariants: HeapQueue::check_invariants,
    traits: [Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}
