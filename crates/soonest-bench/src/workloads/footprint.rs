//! What exponential hold costs besides its mean time: memory, and the longest pause.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Setup;
use super::delays::Shape;
use super::hold::{Draws, Model};
use super::steady::{BATCH, Lazy};
use crate::checksum::Checksum;
use crate::queues::{BenchQueue, Id, Job, entrants};
use crate::{Contender, Entrant, Kind};

/// Ours, and the peers that can tell what they have allocated.
fn comparable(mut entrants: Vec<Entrant>) -> Vec<Entrant> {
    let peers = ["BinaryHeap", "quickheap"];
    entrants.retain(|e| e.contender.kind == Kind::Ours || peers.contains(&e.contender.name));
    entrants
}

pub(super) fn memory(setup: Setup) -> Vec<Entrant> {
    let draws = Model::of(Shape::Exponential).at(setup).draws;
    comparable(entrants::<Id>(&Memory(draws)))
}

/// The most that is allocated, from the fill until each event has had twenty turns.
struct Memory(Rc<Lazy<Draws>>);

impl Job for Memory {
    fn enter<Q: BenchQueue>(&self, contender: Contender) -> Entrant {
        let draws = Rc::clone(&self.0);
        Entrant::new(contender, move || {
            let (mut queue, mut peak, size) = (Q::default(), 0, draws.keys.len());
            draws.fill(&mut queue, |add| add());
            for step in 0..if contender.even { BATCH } else { 20 * size.max(BATCH) } {
                draws.step(&mut queue, step, &mut Checksum::default());
                if step.is_multiple_of(size.min(BATCH)) {
                    peak = peak.max(queue.allocated().expect("only those who can tell take part"));
                }
            }
            Ok(peak as f64 / size as f64)
        })
    }
}

pub(super) fn pauses(setup: Setup) -> Vec<Entrant> {
    comparable(entrants::<Id>(&Pauses(Model::of(Shape::Exponential).at(setup).draws)))
}

/// The slowest add of the fill, or step of the hold until each event has had a turn.
///
/// Each operation counts at its quickest of three runs, which leaves out the system's interruptions.
struct Pauses(Rc<Lazy<Draws>>);

impl Job for Pauses {
    fn enter<Q: BenchQueue>(&self, contender: Contender) -> Entrant {
        let draws = Rc::clone(&self.0);
        Entrant::new(contender, move || {
            let steps = if contender.even { BATCH } else { draws.keys.len().max(BATCH) };
            let mut quickest = vec![Duration::MAX; draws.keys.len() + steps];
            for _ in 0..3 {
                let (mut queue, mut times) = (Q::default(), quickest.iter_mut());
                let mut timed = |operation: &mut dyn FnMut()| {
                    let clock = Instant::now();
                    operation();
                    let (elapsed, time) = (clock.elapsed(), times.next().expect("it was counted"));
                    *time = elapsed.min(*time);
                };
                draws.fill(&mut queue, &mut timed);
                for step in 0..steps {
                    timed(&mut || draws.step(&mut queue, step, &mut Checksum::default()));
                }
            }
            Ok(quickest.into_iter().max().unwrap_or_default().as_secs_f64() * 1e6)
        })
    }
}
