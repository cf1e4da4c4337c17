//! The hold model: remove the first event, and add one at its time plus a delay.

use std::rc::Rc;
use std::time::Instant;

use rand::RngExt;
use soonest::{Priority, Time};

use super::delays::{Shape, Table, tick_scale};
use super::steady::{BATCH, Lazy, Runner, Verifier, lazy};
use super::{Rng, Setup};
use crate::checksum::Checksum;
use crate::entrant::nanoseconds_each;
use crate::queues::{BenchQueue, Id, Job, Oracle, Payload, entrants_with};
use crate::{Contender, Entrant};

#[derive(Clone, Copy)]
pub(super) struct Model {
    shape: Shape,
    priorities: bool,
    floats: bool,
}

impl Model {
    pub(super) fn of(shape: Shape) -> Self {
        Self { shape, priorities: false, floats: false }
    }

    /// Every add has a random priority below 256.
    pub(super) fn with_priorities(self) -> Self {
        Self { priorities: true, ..self }
    }

    /// Times are `f64`.
    pub(super) fn with_floats(self) -> Self {
        Self { floats: true, ..self }
    }

    pub(super) fn entrants(self, setup: Setup) -> Vec<Entrant> {
        entrants_with(setup.payload, &self.at(setup))
    }

    pub(super) fn entrants_after_fill(self, setup: Setup) -> Vec<Entrant> {
        entrants_with(setup.payload, &AfterFill(self.at(setup)))
    }

    pub(super) fn at(self, setup: Setup) -> Hold {
        self.checked_by(setup, Oracle::default)
    }

    /// As [`at`](Self::at), with the right answers taken from another queue.
    pub(super) fn checked_by<Q: BenchQueue>(
        self,
        setup: Setup,
        reference: impl FnOnce() -> Q + 'static,
    ) -> Hold {
        let draws = Rc::new(lazy(move || Draws::new(self, setup)));
        let shared = Rc::clone(&draws);
        Hold { draws, verifier: Verifier::new(setup.size, move || runner(shared, reference())) }
    }
}

/// A model at one size.
#[derive(Clone)]
pub(super) struct Hold {
    pub(super) draws: Rc<Lazy<Draws>>,
    pub(super) verifier: Verifier,
}

impl Job for Hold {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let draws = Rc::clone(&self.draws);
        self.verifier.enter(contender, move || runner(Rc::clone(&draws), Q::default()))
    }
}

/// The first turn of each event, on a queue that has only just been filled.
struct AfterFill(Hold);

impl Job for AfterFill {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let Hold { draws, verifier } = self.0.clone();
        Entrant::new(contender, move || {
            let (mut runner, batches) =
                (runner(Rc::clone(&draws), Q::default()), draws.keys.len().div_ceil(BATCH));
            let clock = Instant::now();
            let sums: Vec<_> = (0..batches).map(|_| runner()).collect();
            let elapsed = clock.elapsed();
            for (batch, sum) in sums.into_iter().enumerate() {
                sum.verify(verifier.answer(batch), contender.kind)?;
            }
            Ok(nanoseconds_each(elapsed, batches * BATCH))
        })
    }
}

pub(super) struct Draws {
    model: Model,
    /// The key of each event at the start.
    pub(super) keys: Vec<u64>,
    /// In ticks or, for floats, their bits.
    pub(super) delays: Table<u64>,
    priorities: Table<u8>,
}

impl Draws {
    fn new(model: Model, setup: Setup) -> Self {
        let rng: &mut Rng = &mut setup.rng();
        let scale = tick_scale(setup.size, rng);
        let key = |time: f64| if model.floats { float_key(time) } else { (time * scale) as u64 };
        let delay = |delay: f64| if model.floats { delay.to_bits() } else { key(delay) };
        Self {
            model,
            keys: (0..setup.size).map(|_| key(model.shape.draw_remainder(rng))).collect(),
            delays: Table::new(|| delay(model.shape.draw(rng))),
            priorities: Table::new(|| rng.random()),
        }
    }

    #[inline]
    fn priority(&self, step: usize) -> Priority {
        if self.model.priorities { self.priorities.get(step).into() } else { Priority::MAX }
    }

    /// Adds the events of the start.
    pub(super) fn fill<Q: BenchQueue>(&self, queue: &mut Q) {
        for (id, &key) in self.keys.iter().enumerate() {
            queue.push(key, self.priority(id), Payload::new(id as Id));
        }
    }

    #[inline(always)]
    pub(super) fn step<Q: BenchQueue>(&self, queue: &mut Q, step: usize, sum: &mut Checksum) {
        let (key, payload) = queue.pop().expect("a hold never empties the queue");
        sum.note(key, payload.id());
        let delay = self.delays.get(step);
        let key = match self.model.floats {
            true => float_key(f64::from_key(key) + f64::from_bits(delay)),
            false => key + delay,
        };
        queue.push(key, self.priority(step), payload);
    }
}

#[inline]
fn float_key(time: f64) -> u64 {
    time.to_key().expect("no delay is NaN")
}

/// Fills `queue`, and gives what runs the hold on it.
pub(super) fn runner(draws: Rc<Lazy<Draws>>, mut queue: impl BenchQueue) -> Runner {
    let mut done = 0;
    draws.fill(&mut queue);
    Box::new(move || {
        done += BATCH;
        batch(&draws, &mut queue, done - BATCH)
    })
}

#[inline(never)]
fn batch<Q: BenchQueue>(draws: &Draws, queue: &mut Q, first: usize) -> Checksum {
    let mut sum = Checksum::default();
    for step in first..first + BATCH {
        draws.step(queue, step, &mut sum);
    }
    sum
}
