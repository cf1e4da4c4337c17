//! Exponential hold on many small queues at once, as in a model with one for each agent or link.
//!
//! The size is the number of events in all the queues together.

use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use soonest::Priority;

use super::delays::Shape;
use super::hold::{Hold, Model, runner};
use super::{Rng, Setup, memory};
use crate::queues::{BenchQueue, Id, Job, Oracle, main_entrants};
use crate::{Contender, Entrant};

/// What a lap gives.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Time,
    Memory,
}

pub(super) fn entrants(setup: Setup, events_each: usize, measure: Measure) -> Vec<Entrant> {
    let reference = move || Many::<Oracle>::new(events_each, setup);
    let hold = Model::of(Shape::Exponential).checked_by(setup, reference);
    main_entrants::<Id>(&SmallQueues { hold, setup, events_each, measure })
}

#[derive(Clone)]
struct SmallQueues {
    hold: Hold,
    setup: Setup,
    events_each: usize,
    measure: Measure,
}

impl Job for SmallQueues {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let Self { hold, setup, events_each, measure } = self.clone();
        let queues = move || Many::<Q>::new(events_each, setup);
        match measure {
            Measure::Time => {
                hold.verifier.enter(contender, move || runner(Rc::clone(&hold.draws), queues()))
            }
            Measure::Memory => {
                Entrant::new(contender, move || memory::peak(&hold, contender, queues()))
            }
        }
    }
}

/// Many queues that a hold can use as one. The first adds are dealt out among them. From then on a
/// removal picks one at random, and the add that follows goes to the same.
struct Many<Q> {
    queues: Vec<Q>,
    dealt: usize,
    picked: Option<usize>,
    rng: Rng,
}

impl<Q: Default> Many<Q> {
    fn new(events_each: usize, setup: Setup) -> Self {
        let queues = (0..setup.size.div_ceil(events_each)).map(|_| Q::default()).collect();
        Self { queues, dealt: 0, picked: None, rng: Rng::seed_from_u64(!setup.seed) }
    }
}

impl<Q: BenchQueue> BenchQueue for Many<Q> {
    type Payload = Q::Payload;

    #[inline(always)]
    fn push(&mut self, key: u64, priority: Priority, payload: Q::Payload) {
        let index = self.picked.unwrap_or_else(|| {
            self.dealt += 1;
            self.dealt % self.queues.len()
        });
        self.queues[index].push(key, priority, payload);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, Q::Payload)> {
        let index = self.rng.random_range(0..self.queues.len());
        self.picked = Some(index);
        self.queues[index].pop()
    }

    /// It counts the queues themselves too, which are not small beside a few events.
    fn allocated(&self) -> Option<usize> {
        self.queues.iter().map(|queue| Some(size_of::<Q>() + queue.allocated()?)).sum()
    }
}
