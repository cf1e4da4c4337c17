//! Steps on all four backends at once.

use soonest_agenda::Agenda;
use soonest_calendar::CalendarQueue;
use soonest_conformance::payload::Payload;
use soonest_conformance::{Recipe, Step, TestTime, Trial};
use soonest_heap::HeapQueue;
use soonest_radix::RadixQueue;
use soonest_skiplist::SkiplistQueue;

/// Each step checks the invariants, which takes O(n), so long inputs would only slow the search.
const MOST_STEPS: usize = 64;
/// Enough for a few of the longest bursts.
const MOST_OPERATIONS: u64 = 20_000;

/// Panics unless each backend agrees with the model, and has its invariants, after every step.
pub fn in_lockstep<P: Payload, K: TestTime>(steps: &[Step], under_an_agenda: bool) {
    macro_rules! subjects {
        ($($Queue:ident)*) => {[$(
            if under_an_agenda {
                let recipe = Recipe::of::<P, K>(|| Agenda::with_queue($Queue::new()));
                recipe.with_handles().with_clone().subject()
            } else {
                let recipe = Recipe::of::<P, K>($Queue::new);
                recipe.with_invariants($Queue::check_invariants).with_clone().subject()
            }
        ),*]};
    }
    let subjects = subjects!(RadixQueue CalendarQueue HeapQueue SkiplistQueue);
    let mut trials = subjects.each_ref().map(Trial::new);
    for &step in steps.iter().take(MOST_STEPS) {
        trials.iter_mut().for_each(|trial| trial.step(step));
        if trials[0].operations() > MOST_OPERATIONS {
            break;
        }
    }
    trials.into_iter().for_each(Trial::finish);
}
