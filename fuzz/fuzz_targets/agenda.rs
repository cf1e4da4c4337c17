//! The agenda against its model, over each backend.

#![no_main]

use soonest_conformance::agenda::{Step, run};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Step>)| {
    let (backend, steps) = &input;
    match backend % 4 {
        0 => run::<soonest_radix::RadixQueue<_>>(steps),
        1 => run::<soonest_calendar::CalendarQueue<_>>(steps),
        2 => run::<soonest_heap::HeapQueue<_>>(steps),
        _ => run::<soonest_skiplist::SkiplistQueue<_>>(steps),
    }
});
