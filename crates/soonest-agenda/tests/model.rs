//! Random steps against a sorted list, over each backend. This has a binary to itself, because it is also
//! built with each set of shrunk thresholds.

use soonest_conformance::agenda::random_steps_agree_with_the_model;

#[test]
fn agrees_with_the_model_over_radix() {
    random_steps_agree_with_the_model::<soonest_radix::RadixQueue<_>>();
}

#[test]
fn agrees_with_the_model_over_calendar() {
    random_steps_agree_with_the_model::<soonest_calendar::CalendarQueue<_>>();
}

#[test]
fn agrees_with_the_model_over_heap() {
    random_steps_agree_with_the_model::<soonest_heap::HeapQueue<_>>();
}

#[test]
fn agrees_with_the_model_over_skiplist() {
    random_steps_agree_with_the_model::<soonest_skiplist::SkiplistQueue<_>>();
}
