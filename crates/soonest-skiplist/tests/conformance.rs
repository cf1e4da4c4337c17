//! The suite that every backend passes.

#![cfg(not(loom))]
use soonest_skiplist::SkiplistQueue;

soonest_conformance::suite! {
    name: skiplist,
    queue: SkiplistQueue::new(),
    invariants: SkiplistQueue::check_invariants,
    traits: [Api, Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}
