//! The events that are about to leave, in order.
//!
//! ```text
//!          first                             last
//! run:   [ 40 41 41 44 47 ... 61 62 62 65 68 70 ]
//!          '---- REACH ---'   '-- latecomers --'
//! ```
//!
//! A day arrives here sorted, as the run. An event added later joins the run if it belongs at the
//! back or near the front, as one without delay does. Any other waits in a binary heap, so a day
//! costs O(log n) an event however crowded it gets.
//!
//! The invariant: **the run ascends, and every latecomer sorts before its last sort key.** So the run
//! is the last to become empty.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use soonest_core::threshold;

use crate::sort_key::SortKey;

/// The most sort keys that an add moves aside.
const REACH: usize = threshold!(32, [2, 4, 9]);

#[derive(Clone)]
pub(crate) struct Today {
    run: VecDeque<SortKey>,
    latecomers: BinaryHeap<Reverse<SortKey>>,
}

impl Today {
    pub(crate) const fn new() -> Self {
        Self { run: VecDeque::new(), latecomers: BinaryHeap::new() }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.run.is_empty()
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<&SortKey> {
        let first = self.run.front()?;
        match self.latecomers.peek() {
            Some(Reverse(latecomer)) if latecomer < first => Some(latecomer),
            _ => Some(first),
        }
    }

    /// The run as far as the first latecomer, and then that one.
    #[inline]
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = &SortKey> {
        let latecomer = self.latecomers.peek().map(|Reverse(latecomer)| latecomer);
        let is_ahead = move |event: &&SortKey| latecomer.is_none_or(|latecomer| *event < latecomer);
        self.run.iter().take_while(is_ahead).chain(latecomer)
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<SortKey> {
        match self.latecomers.peek() {
            Some(Reverse(latecomer)) if latecomer < self.run.front()? => self.pop_latecomer(),
            _ => self.run.pop_front(),
        }
    }

    #[inline(never)]
    fn pop_latecomer(&mut self) -> Option<SortKey> {
        self.latecomers.pop().map(|Reverse(event)| event)
    }

    /// Adds a sort key, and returns the steps that it took which shorter days might have saved.
    #[inline]
    pub(crate) fn push(&mut self, event: SortKey) -> usize {
        if self.run.back().is_none_or(|last| *last < event) {
            self.run.push_back(event);
            return 0;
        }
        let avoidable = event.key != self.run[0].key;
        let mut steps = 0;
        if self.run.get(REACH).is_some_and(|farthest| *farthest < event) {
            self.latecomers.push(Reverse(event));
            steps = REACH;
        } else {
            self.run.push_front(event);
            while self.run[steps + 1] < event {
                self.run[steps] = self.run[steps + 1];
                steps += 1;
            }
            self.run[steps] = event;
        }
        if avoidable { steps } else { 0 }
    }

    /// Forgets all sort keys, and lets `fill` write a new run into an empty vector.
    #[inline]
    pub(crate) fn replace(&mut self, fill: impl FnOnce(&mut Vec<SortKey>)) {
        self.latecomers.clear();
        self.run.clear();
        let mut run = mem::take(&mut self.run).into();
        fill(&mut run);
        self.run = run.into();
    }

    pub(crate) fn sort_keys(&self) -> impl Iterator<Item = SortKey> {
        self.run.iter().copied().chain(self.latecomers.iter().map(|latecomer| latecomer.0))
    }

    pub(crate) fn shrink_to(&mut self, events: usize) {
        self.run.shrink_to(events);
        self.latecomers.shrink_to(events);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        (self.run.capacity() + self.latecomers.capacity()) * size_of::<SortKey>()
    }

    pub(crate) fn check_invariants(&self) {
        assert!(self.run.iter().is_sorted_by(|a, b| a.cmp(b).is_lt()), "the run is out of order");
        assert!(self.sort_keys().max() == self.run.back().copied(), "a latecomer is after the run");
    }
}
