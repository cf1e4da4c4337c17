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
//! The invariant: **the run ascends, and every latecomer sorts before its last stub.** So the run
//! is the last to become empty.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use soonest_core::threshold;

use crate::stub::Stub;

/// The most stubs that an add moves aside.
const REACH: usize = threshold!(32, [2, 4, 9]);

#[derive(Clone)]
pub(crate) struct Today {
    run: VecDeque<Stub>,
    latecomers: BinaryHeap<Reverse<Stub>>,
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
    pub(crate) fn first(&self) -> Option<&Stub> {
        let first = self.run.front()?;
        match self.latecomers.peek() {
            Some(Reverse(latecomer)) if latecomer < first => Some(latecomer),
            _ => Some(first),
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Stub> {
        match self.latecomers.peek() {
            Some(Reverse(latecomer)) if latecomer < self.run.front()? => self.pop_latecomer(),
            _ => self.run.pop_front(),
        }
    }

    #[inline(never)]
    fn pop_latecomer(&mut self) -> Option<Stub> {
        self.latecomers.pop().map(|Reverse(stub)| stub)
    }

    /// Adds a stub, and returns the steps that it took which shorter days might have saved.
    #[inline]
    pub(crate) fn push(&mut self, stub: Stub) -> usize {
        if self.run.back().is_none_or(|last| *last < stub) {
            self.run.push_back(stub);
            return 0;
        }
        let avoidable = stub.key != self.run[0].key;
        let mut steps = 0;
        if self.run.get(REACH).is_some_and(|farthest| *farthest < stub) {
            self.latecomers.push(Reverse(stub));
            steps = REACH;
        } else {
            self.run.push_front(stub);
            while self.run[steps + 1] < stub {
                self.run[steps] = self.run[steps + 1];
                steps += 1;
            }
            self.run[steps] = stub;
        }
        if avoidable { steps } else { 0 }
    }

    /// Forgets all stubs, and lets `fill` write a new run into an empty vector.
    #[inline]
    pub(crate) fn replace(&mut self, fill: impl FnOnce(&mut Vec<Stub>)) {
        self.latecomers.clear();
        self.run.clear();
        let mut run = mem::take(&mut self.run).into();
        fill(&mut run);
        self.run = run.into();
    }

    pub(crate) fn stubs(&self) -> impl Iterator<Item = Stub> {
        self.run.iter().copied().chain(self.latecomers.iter().map(|latecomer| latecomer.0))
    }

    pub(crate) fn shrink_to(&mut self, events: usize) {
        self.run.shrink_to(events);
        self.latecomers.shrink_to(events);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        (self.run.capacity() + self.latecomers.capacity()) * size_of::<Stub>()
    }

    pub(crate) fn check_invariants(&self) {
        assert!(self.run.iter().is_sorted_by(|a, b| a.cmp(b).is_lt()), "the run is out of order");
        assert!(self.stubs().max() == self.run.back().copied(), "a latecomer is after the run");
    }
}
