//! An allocation that fails by unwinding may cost events, but never drops one twice or makes one up.
//!
//! Only a nightly toolchain can make it unwind. The allocator's limit counts for all threads, so this
//! file has one test.

#![feature(alloc_error_hook)]

use std::alloc::{System, set_alloc_error_hook};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use cap::Cap;
use soonest_radix::{EventQueue, RadixQueue};
use soonest_skiplist::SkiplistQueue;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const STEPS: usize = 3_000;

static DROPS: [AtomicU8; STEPS] = [const { AtomicU8::new(0) }; STEPS];
static FAILURES: AtomicUsize = AtomicUsize::new(0);

/// The step that made it, and that number's complement, so that stray bytes do not pass for one.
struct Payload(usize, usize);

impl Drop for Payload {
    fn drop(&mut self) {
        if self.0 != !self.1 || DROPS[self.0].fetch_add(1, Relaxed) > 0 {
            eprintln!("a payload was dropped twice, or was never made");
            std::process::exit(1);
        }
    }
}

fn take_step(queue: &mut impl EventQueue<Time = u64, Payload = Payload>, step: usize) {
    let time = (step * step % 1_009) as u64;
    match step {
        _ if step % 700 == 699 => queue.retain(|event| event.payload.0 % 5 != 0),
        _ if step % 450 == 449 => queue.shrink_to_fit(),
        _ if step / 500 % 2 == 1 && step % 4 != 0 => drop(queue.remove_first()),
        _ => queue.add(time, Payload(step, !step)),
    }
}

/// From the step `from` on, lets each step allocate only `slack` bytes, until one fails. Gives
/// that step. The queue is then used to the end, and may panic.
fn fail_once<Q>(from: usize, slack: usize) -> Option<usize>
where
    Q: EventQueue<Time = u64, Payload = Payload> + Default,
{
    DROPS.iter().for_each(|drops| drops.store(0, Relaxed));
    let (mut queue, failures, mut failed_at) = (Q::default(), FAILURES.load(Relaxed), None);
    for step in 0..STEPS {
        if step >= from && failed_at.is_none() {
            ALLOCATOR.set_limit(ALLOCATOR.allocated() + slack).unwrap();
        }
        _ = catch_unwind(AssertUnwindSafe(|| take_step(&mut queue, step)));
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        failed_at = failed_at.or((FAILURES.load(Relaxed) > failures).then_some(step));
    }
    failed_at
}

fn fail_each_in_turn<Q: EventQueue<Time = u64, Payload = Payload> + Default>() {
    let failures = FAILURES.load(Relaxed);
    for slack in [0, 100, 1_000, 2_500, 5_000, 10_000, 20_000, 50_000] {
        let mut from = 0;
        while let Some(step) = fail_once::<Q>(from, slack) {
            from = step + 1;
        }
    }
    assert!(FAILURES.load(Relaxed) > failures, "no allocation failed");
}

#[test]
fn no_payload_is_dropped_twice() {
    set_alloc_error_hook(|_| {
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        FAILURES.fetch_add(1, Relaxed);
        resume_unwind(Box::new(()));
    });
    // The other backends have no unsafe code.
    fail_each_in_turn::<RadixQueue<_>>();
    fail_each_in_turn::<SkiplistQueue<_>>();
}
