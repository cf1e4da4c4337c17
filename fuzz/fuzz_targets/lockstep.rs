//! All four backends against the model, with the plainest payload.

#![no_main]

mod backends;

use soonest_conformance::Step;

libfuzzer_sys::fuzz_target!(|steps: Vec<Step>| backends::in_lockstep::<u32, u64>(&steps));
