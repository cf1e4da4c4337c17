//! All four backends against the model, by themselves or under an agenda, with the plainest payload.

#![no_main]

mod backends;

use soonest_conformance::Step;

libfuzzer_sys::fuzz_target!(|input: (bool, Vec<Step>)| {
    let (under_an_agenda, steps) = input;
    backends::in_lockstep::<u32, u64>(&steps, under_an_agenda);
});
