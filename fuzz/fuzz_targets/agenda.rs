//! The agenda against its model, over each backend.

#![no_main]

#[path = "../../crates/soonest-agenda/tests/agenda/model.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<model::Step>)| {
    let (backend, steps) = &input;
    match backend % 4 {
        0 => model::run::<soonest_radix::RadixQueue<_>>(steps),
        1 => model::run::<soonest_calendar::CalendarQueue<_>>(steps),
        2 => model::run::<soonest_heap::HeapQueue<_>>(steps),
        _ => model::run::<soonest_skiplist::SkiplistQueue<_>>(steps),
    }
});
