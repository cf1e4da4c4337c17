//! The suite that every backend passes.

use soonest_calendar::CalendarQueue;

soonest_conformance::suite! {
    name: calendar,
    queue: CalendarQueue::new(),
    invariants: CalendarQueue::check_invariants,
    traits: [Api, Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}
