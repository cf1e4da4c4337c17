//! Operations on a whole queue: iterating, cloning, filtering and adding many events at once.

use std::iter;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Setup;
use super::delays::Shape;
use super::hold::{Draws, Model};
use super::steady::{Lazy, lazy};
use crate::checksum::Checksum;
use crate::entrant::nanoseconds_each;
use crate::queues::{BulkJob, BulkQueue, Id, Oracle, Payload, backends};
use crate::{Contender, Entrant};

/// A lap calls the operation once on each of as many queues as hold this many events. They differ,
/// so that the branch predictor cannot learn one.
const EVENTS_IN_A_LAP: usize = 1 << 16;
/// Each queue first runs hold for at most this many steps, to be as a program would have it.
const MOST_STEPS: usize = 1_000;

type Operation<Q> = fn(&mut Operands<Q>);

/// Each workload's name and what it times. This is the one place to add an operation.
fn operations<Q: BulkQueue>() -> Vec<(&'static str, Operation<Q>)> {
    vec![
        ("iter", |on| on.seen.note_in_any_order(on.queue.events())),
        ("clone", |on| on.copy = on.queue.clone()),
        ("first-ten", |on| on.queue.first_events(10).for_each(|(key, id)| on.seen.note(key, id))),
        ("retain", |on| on.queue.keep(|id| id.is_multiple_of(2))),
        ("extend", |on| on.queue.add_all(&on.more)),
        ("append", |on| on.queue.add_queue(&mut on.other)),
    ]
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    operations::<Oracle>().into_iter().map(|(name, _)| name)
}

/// The entrants for the operation at `index` among [`names`].
pub(super) fn entrants(setup: Setup, index: usize) -> Vec<Entrant> {
    backends::<Id>(&Bulk::new(setup, index))
}

#[derive(Clone)]
struct Bulk {
    index: usize,
    draws: Rc<Lazy<Draws>>,
    expected: Rc<Lazy<Checksum>>,
}

impl Bulk {
    fn new(setup: Setup, index: usize) -> Self {
        let draws = Model::of(Shape::Exponential).at(setup).draws;
        let shared = Rc::clone(&draws);
        let (_, reference) = operations::<Oracle>()[index];
        Self { index, draws, expected: Rc::new(lazy(move || lap(&shared, reference).1)) }
    }
}

impl BulkJob for Bulk {
    fn enter_bulk<Q: BulkQueue>(&self, contender: Contender) -> Entrant {
        let Self { index, draws, expected } = self.clone();
        Entrant::new(contender, move || {
            let (elapsed, sum) = lap(&draws, operations::<Q>()[index].1);
            sum.verify(**expected, contender.kind)?;
            Ok(nanoseconds_each(elapsed, calls(&draws)))
        })
    }
}

fn calls(draws: &Draws) -> usize {
    EVENTS_IN_A_LAP.div_ceil(draws.keys.len())
}

/// The time of all the calls, and the checksum of what they saw and of the queues that they left.
fn lap<Q: BulkQueue>(draws: &Draws, operation: Operation<Q>) -> (Duration, Checksum) {
    let mut all: Vec<_> = (0..calls(draws)).map(|call| Operands::new(draws, call)).collect();
    let clock = Instant::now();
    all.iter_mut().for_each(operation);
    let elapsed = clock.elapsed();

    let mut sum = Checksum::default();
    for Operands { queue, other, copy, seen, .. } in all {
        sum.note_checksum(seen);
        for mut queue in [queue, other, copy] {
            iter::from_fn(|| queue.pop()).for_each(|(key, payload)| sum.note(key, payload.id()));
        }
    }
    (elapsed, sum)
}

/// What one call works on.
struct Operands<Q> {
    queue: Q,
    /// Half as many events as `queue` has, with times among its own.
    more: Vec<(u64, Id)>,
    /// The same events, for an operation on two queues.
    other: Q,
    /// It starts empty.
    copy: Q,
    /// The events that the call has read.
    seen: Checksum,
}

impl<Q: BulkQueue> Operands<Q> {
    fn new(draws: &Draws, call: usize) -> Self {
        let (size, mut seen) = (draws.keys.len(), Checksum::default());
        let [mut queue, mut other, copy] = [(); 3].map(|()| Q::default());
        draws.fill(&mut queue);
        let steps = size.min(MOST_STEPS);
        (call * steps..(call + 1) * steps).for_each(|step| draws.step(&mut queue, step, &mut seen));

        let now = queue.first_key().expect("a hold never empties the queue");
        let keys = draws.keys[..size.div_ceil(2)].iter().map(|key| now + key);
        let more: Vec<_> = keys.zip(size as Id..).collect();
        other.add_all(&more);
        Self { queue, more, other, copy, seen }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PayloadSize;

    #[test]
    fn no_operation_passes_for_another_or_for_doing_nothing() {
        let setup = Setup { size: 5_000, payload: PayloadSize::Small, seed: 1 };
        let draws = Model::of(Shape::Exponential).at(setup).draws;
        let mut sums = vec![lap::<Oracle>(&draws, |_| {}).1];
        for (name, operation) in operations::<Oracle>() {
            let (_, sum) = lap(&draws, operation);
            assert!(!sums.contains(&sum), "{name}");
            sums.push(sum);
        }
    }
}
