//! The slowest single add or remove, on several shapes of queue.

use rand::RngExt;

use super::delays::{Shape, tick_scale};
use super::script::{Pattern, Script, Writer};
use super::stopwatch::Stopwatch;
use super::{Rng, Setup, cliffs};
use crate::checksum::Checksum;
use crate::queues::{BenchQueue, Id, Job, main_entrants};
use crate::{Contender, Entrant};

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
        let Self { script, calls } = self.clone();
        Entrant::new(contender, move || {
            Stopwatch::slowest(|stopwatch| {
                let (mut queue, mut sum) = (Q::default(), Checksum::default());
                for op in script.ops() {
                    let mut call = || op.apply(&mut queue, &mut sum);
                    if calls == Calls::All || op.is_add() { stopwatch.time(call) } else { call() }
                }
                script.verify(sum, contender.kind)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::time::Duration;

    use soonest::Priority;

    use super::*;
    use crate::{Kind, PayloadSize};

    /// It gives its events in the order of adding, and takes its time over each.
    #[derive(Default)]
    struct Dawdler(VecDeque<(u64, Id)>);

    impl BenchQueue for Dawdler {
        type Payload = Id;

        fn push(&mut self, key: u64, _: Priority, id: Id) {
            self.0.push_back((key, id));
        }

        fn pop(&mut self) -> Option<(u64, Id)> {
            std::thread::sleep(Duration::from_millis(50));
            self.0.pop_front()
        }
    }

    fn slowest(pattern: Pattern, calls: Calls) -> anyhow::Result<f64> {
        let setup = Setup { size: 2, payload: PayloadSize::Small, seed: 1 };
        let pauses = Pauses { script: Script::of_one_round(setup, pattern), calls };
        pauses.enter::<Dawdler>(Contender::new("dawdler", Kind::Exact)).lap()
    }

    #[test]
    fn removals_count_only_where_they_are_asked_for() {
        let one_event: Pattern = |writer, _, _| {
            writer.add(1);
            writer.drain_to(0);
        };
        assert!(slowest(one_event, Calls::All).unwrap() >= 50_000.0);
        assert!(slowest(one_event, Calls::Adds).unwrap() < 50_000.0);
    }

    #[test]
    fn a_wrong_order_gives_no_figure() {
        let descending: Pattern = |writer, _, _| {
            writer.add(2);
            writer.add(1);
            writer.remove();
        };
        assert!(slowest(descending, Calls::All).is_err());
    }
}
