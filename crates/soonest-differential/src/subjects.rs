//! The queues under test: each backend and kernel, by itself and under an agenda.

use soonest_calendar::CalendarQueue;
use soonest_conformance::{Agenda, Recipe, Subject};
use soonest_heap::HeapQueue;
use soonest_radix::{Kernel, RadixQueue};
use soonest_skiplist::SkiplistQueue;

/// Each subject, with the name that a report gives it.
pub(crate) fn all() -> Vec<(String, Subject)> {
    let mut all = Vec::new();
    macro_rules! enter {
        ($name:literal, $Queue:ident::$new:ident($($kernel:expr)?)) => {
            let queue = Recipe::of::<u32, u64>(|| $Queue::$new($($kernel)?));
            let queue = queue.with_invariants($Queue::check_invariants).with_clone();
            all.push(($name.into(), queue.subject()));
            let agenda = Recipe::of::<u32, u64>(|| Agenda::with_queue($Queue::$new($($kernel)?)));
            all.push((format!("agenda on {}", $name), agenda.with_handles().with_clone().subject()));
        };
    }
    enter!("radix", RadixQueue::with_kernel(Kernel::PORTABLE));
    if Kernel::avx2().is_some() {
        enter!("radix with AVX2", RadixQueue::with_kernel(Kernel::avx2().unwrap()));
    }
    enter!("calendar", CalendarQueue::new());
    enter!("heap", HeapQueue::new());
    enter!("skiplist", SkiplistQueue::new());
    all
}
