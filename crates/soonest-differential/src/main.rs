//! `cargo differential`: the conformance suite's swarm runs on fresh seeds, for as long as it is told.

#![forbid(unsafe_code)]

mod subjects;

use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use soonest_conformance::swarm;

/// One seed in this many may draw a large queue. Its run takes as long as dozens of the others.
const LARGE_EVERY: u64 = 64;
const LARGE_SIZE: u64 = 1_000_000;

/// Runs random operations on every backend, and on an agenda over each, and checks each answer
/// against a sorted set. It stops at the first limit that it reaches, or the first difference.
#[derive(Parser)]
#[command(bin_name = "cargo differential")]
struct Options {
    /// Stop after this many seconds [default: 60, if there is no other limit]
    #[arg(long)]
    seconds: Option<u64>,
    /// Stop after this many operations, counted over all of the queues
    #[arg(long)]
    operations: Option<u64>,
    /// The first seed; each later run takes the next [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
}

fn main() -> ExitCode {
    let Options { seconds, operations, seed } = Options::parse();
    let time_limit = seconds.or(operations.is_none().then_some(60)).map(Duration::from_secs);
    let first_seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let (subjects, start) = (subjects::all(), Instant::now());
    println!("{} queues, from seed {first_seed}", subjects.len());

    let (mut runs, mut done) = (0, 0);
    loop {
        let seed = first_seed.wrapping_add(runs);
        let size = if seed % LARGE_EVERY == 0 { LARGE_SIZE } else { swarm::SUITE_SIZE };
        for (name, subject) in &subjects {
            let Ok(count) = catch_unwind(AssertUnwindSafe(|| swarm::run(subject, seed, size)))
            else {
                println!("FAILED on {name} with seed {seed}, after {done} operations");
                println!("Repeat it with: cargo differential --seed {seed} --operations 1");
                return ExitCode::FAILURE;
            };
            done += count;
        }
        runs += 1;
        if operations.is_some_and(|limit| done >= limit)
            || time_limit.is_some_and(|limit| start.elapsed() >= limit)
        {
            println!("{done} operations on {runs} seeds in {:.0?}: no difference", start.elapsed());
            return ExitCode::SUCCESS;
        }
    }
}

/// This is what runs on other processors, so it reads no clock and catches no panic.
#[test]
fn every_queue_agrees_with_the_model_on_a_few_seeds() {
    for (_, subject) in subjects::all() {
        let operations: u64 = (0..40).map(|seed| swarm::run(&subject, seed, 5_000)).sum();
        assert!(operations > 100_000, "{operations} operations");
    }
}
