//! The slowest single add or remove, on several shapes of queue.
//!
//! Each call counts at its quickest of several runs, as with a [stopwatch](super::stopwatch).

use std::time::Instant;

use anyhow::Result;
use rand::RngExt;

use super::delays::{Shape, tick_scale};
use super::script::{Op, Pattern, Script, Writer};
use super::stopwatch::RUNS;
use super::{Rng, Setup, cliffs};
use crate::checksum::Checksum;
use crate::queues::{BenchQueue, Id, Job, main_entrants};
use crate::{Contender, Entrant, Kind};

/// A hold gives each event a turn, and takes at least this many steps.
const FEWEST_STEPS: usize = 4096;

/// Which calls of a script count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Calls {
    All,
    Adds,
}

pub(super) const ALL: [(&str, Pattern, Calls); 6] = [
    ("longest-pause", exponential, Calls::All),
    ("pause-filling", filling, Calls::Adds),
    ("pause-descending", filling_backwards, Calls::Adds),
    ("pause-far-crowd", far_crowd, Calls::All),
    ("pause-ties", ties, Calls::All),
    ("pause-priorities", cliffs::one_time, Calls::All),
];

pub(super) fn entrants(setup: Setup, pattern: Pattern, calls: Calls) -> Vec<Entrant> {
    main_entrants::<Id>(&Pauses { script: Script::of_one_round(setup, pattern), calls })
}

/// Fills the queue, and runs exponential hold.
fn exponential(writer: &mut Writer, size: usize, rng: &mut Rng) {
    let scale = tick_scale(size, rng);
    let mut delay = || (scale * Shape::Exponential.draw(rng)) as u64;
    (0..size).for_each(|_| writer.add(delay()));
    writer.hold(size.max(FEWEST_STEPS), |now| now + delay());
}

/// Fills the queue at random. The removals that follow are there to be verified.
fn filling(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 0, tick_scale(size, rng) as u64, rng);
    writer.drain_to(size.saturating_sub(FEWEST_STEPS));
}

/// The same, in roughly descending order.
fn filling_backwards(writer: &mut Writer, size: usize, rng: &mut Rng) {
    cliffs::jittered_descent(writer, size, rng);
    writer.drain_to(size.saturating_sub(FEWEST_STEPS));
}

/// A crowd arrives far ahead of a hundred busy events, and then comes due.
fn far_crowd(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(100, 0, 1 << 16, rng);
    writer.remove();
    writer.fill(size, 1 << 50, 1 << 30, rng);
    writer.hold(FEWEST_STEPS, |now| now + rng.random_range(0..1 << 16));
    writer.drain_to(0);
}

/// Fills the queue and runs hold, with all the events at ten times.
fn ties(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 0, 10, rng);
    writer.hold(size.max(FEWEST_STEPS), |now| now + rng.random_range(0..10));
}

#[derive(Clone)]
struct Pauses {
    script: Script,
    calls: Calls,
}

impl Job for Pauses {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let pauses = self.clone();
        Entrant::new(contender, move || {
            pauses.slowest(contender.kind, |ops, seconds| time_each(ops, seconds, Q::default()))
        })
    }
}

impl Pauses {
    /// The microseconds of the slowest call. `run` runs the script, and notes each call's seconds.
    fn slowest(
        &self,
        kind: Kind,
        mut run: impl FnMut(&[Op], &mut [f32]) -> Checksum,
    ) -> Result<f64> {
        let ops = self.script.ops();
        let [mut seconds, mut quickest] = [(); 2].map(|()| vec![f32::INFINITY; ops.len()]);
        for _ in 0..RUNS {
            self.script.verify(run(ops, &mut seconds), kind)?;
            for (quickest, &seconds) in quickest.iter_mut().zip(&seconds) {
                *quickest = quickest.min(seconds);
            }
        }
        let counted =
            ops.iter().zip(quickest).filter(|(op, _)| self.calls == Calls::All || op.is_add());
        Ok(f64::from(counted.map(|(_, seconds)| seconds).fold(0.0, f32::max)) * 1e6)
    }
}

fn time_each(ops: &[Op], seconds: &mut [f32], mut queue: impl BenchQueue) -> Checksum {
    let (mut sum, mut start) = (Checksum::default(), Instant::now());
    for (op, seconds) in ops.iter().zip(seconds) {
        op.apply(&mut queue, &mut sum);
        let end = Instant::now();
        (*seconds, start) = ((end - start).as_secs_f32(), end);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PayloadSize;
    use crate::queues::Oracle;

    /// Two adds, and then two removes.
    fn four_calls(calls: Calls) -> Pauses {
        let setup = Setup { size: 2, payload: PayloadSize::Small, seed: 1 };
        Pauses { script: Script::of_one_round(setup, filling), calls }
    }

    #[test]
    fn a_call_that_is_slow_in_every_run_counts_and_an_interruption_does_not() {
        let slowest = |calls| {
            let mut runs =
                [[9.0, 2.0, 3.0, 1.0], [1.0, 9.0, 3.0, 9.0], [9.0, 2.0, 9.0, 1.0]].iter();
            let made_up = |ops: &[Op], seconds: &mut [f32]| {
                let sum = time_each(ops, seconds, Oracle::default());
                seconds.copy_from_slice(runs.next().unwrap());
                sum
            };
            four_calls(calls).slowest(Kind::Exact, made_up).unwrap()
        };
        assert_eq!([Calls::All, Calls::Adds].map(slowest), [3e6, 2e6]);
    }

    #[test]
    fn a_run_that_misses_an_event_gives_no_figure() {
        let run =
            |ops: &[Op], seconds: &mut [f32]| time_each(&ops[1..], seconds, Oracle::default());
        assert!(four_calls(Calls::All).slowest(Kind::Exact, run).is_err());
    }
}
