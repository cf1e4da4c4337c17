//! Steps on all four backends at once.

use soonest_calendar::CalendarQueue;
use soonest_conformance::payload::Payload;
use soonest_conformance::{Recipe, Step, TestTime, Trial};
use soonest_heap::HeapQueue;
use soonest_radix::RadixQueue;
use soonest_skiplist::SkiplistQueue;

/// Each step checks the invariants, which takes O(n), so long inputs would only slow the search.
const MOST_STEPS: usize = 64;

/// Panics unless each backend agrees with the model, and has its invariants, after every step.
pub fn in_lockstep<P: Payload, K: TestTime>(steps: &[Step]) {
    macro_rules! subjects {
        ($($Queue:ident)*) => {[$(
            Recipe::of::<P, K>($Queue::new).with_invariants($Queue::check_invariants).with_clone().subject()
        ),*]};
    }
    let subjects = subjects!(RadixQueue CalendarQueue HeapQueue SkiplistQueue);
    let mut trials = subjects.each_ref().map(Trial::new);
    for &step in steps.iter().take(MOST_STEPS) {
        trials.iter_mut().for_each(|trial| trial.step(step));
    }
    trials.into_iter().for_each(Trial::finish);
}
