//! The slowest single add or remove, on several shapes of queue.

use anyhow::Result;
use rand::RngExt;

use super::delays::{Shape, tick_scale};
use super::script::{Pattern, Script, Writer};
use super::stopwatch::Stopwatch;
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
            Stopwatch::slowest(|stopwatch| pauses.run(Q::default(), contender.kind, stopwatch))
        })
    }
}

impl Pauses {
    /// Runs the script once, and times the calls that count.
    fn run(&self, mut queue: impl BenchQueue, kind: Kind, stopwatch: &mut Stopwatch) -> Result<()> {
        let mut sum = Checksum::default();
        for op in self.script.ops() {
            let mut call = || op.apply(&mut queue, &mut sum);
            if self.calls == Calls::All || op.is_add() { stopwatch.time(call) } else { call() }
        }
        self.script.verify(sum, kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PayloadSize;
    use crate::queues::Fifo;

    /// The calls that are timed on a queue that gives its events in the order of adding.
    fn timed_calls(pattern: Pattern, calls: Calls) -> Result<usize> {
        let setup = Setup { size: 2, payload: PayloadSize::Small, seed: 1 };
        let pauses = Pauses { script: Script::of_one_round(setup, pattern), calls };
        let mut stopwatch = Stopwatch::default();
        pauses.run(Fifo::<Id>::default(), Kind::Exact, &mut stopwatch)?;
        Ok(stopwatch.calls)
    }

    #[test]
    fn removals_count_only_where_they_are_asked_for() {
        let two_adds_and_a_removal: Pattern = |writer, _, _| {
            writer.add(1);
            writer.add(2);
            writer.remove();
        };
        assert_eq!(timed_calls(two_adds_and_a_removal, Calls::All).unwrap(), 3);
        assert_eq!(timed_calls(two_adds_and_a_removal, Calls::Adds).unwrap(), 2);
    }

    #[test]
    fn a_wrong_order_gives_no_figure() {
        let descending: Pattern = |writer, _, _| {
            writer.add(2);
            writer.add(1);
            writer.remove();
        };
        assert!(timed_calls(descending, Calls::All).is_err());
    }
}
