//! Times and verifies workloads that have no end, where each lap goes on from the last.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use crate::checksum::Checksum;
use crate::entrant::nanoseconds_each;
use crate::{Contender, Entrant};

/// The steps between two checksums.
pub(super) const BATCH: usize = 1 << 12;
/// The steps in the shortest lap.
const SHORT_LAP: usize = 24 * BATCH;

/// A queue at work. Each call takes [`BATCH`] steps.
pub(super) type Runner = Box<dyn FnMut() -> Checksum>;

/// Makes something only once it is needed.
pub(super) type Lazy<T> = LazyCell<T, Box<dyn FnOnce() -> T>>;

pub(super) fn lazy<T>(make: impl FnOnce() -> T + 'static) -> Lazy<T> {
    LazyCell::new(Box::new(make))
}

/// Knows the right checksum of each batch, and enters the contenders.
#[derive(Clone)]
pub(super) struct Verifier {
    size: usize,
    answers: Rc<Lazy<RefCell<Answers>>>,
}

/// The reference queue, and its checksums so far.
type Answers = (Runner, Vec<Checksum>);

impl Verifier {
    pub(super) fn new(size: usize, reference: impl FnOnce() -> Runner + 'static) -> Self {
        Self { size, answers: Rc::new(lazy(|| RefCell::new((reference(), Vec::new())))) }
    }

    pub(super) fn answer(&self, batch: usize) -> Checksum {
        let (reference, answers) = &mut *self.answers.borrow_mut();
        while answers.len() <= batch {
            answers.push(reference());
        }
        answers[batch]
    }

    /// A queue with amortized costs gets laps in which every event has its turn, so that all of its
    /// work is counted. An untimed lap comes first.
    pub(super) fn enter(
        &self,
        contender: Contender,
        start: impl Fn() -> Runner + 'static,
    ) -> Entrant {
        let steps = if contender.even { SHORT_LAP } else { SHORT_LAP.max(self.size) };
        let batches = steps.div_ceil(BATCH);
        let (verifier, mut runner, mut done) = (self.clone(), None, 0);
        Entrant::new(contender, move || {
            let mut sums = Vec::with_capacity(2 * batches);
            let runner = runner.get_or_insert_with(|| {
                let mut runner = start();
                sums.extend((0..batches).map(|_| runner()));
                runner
            });
            let clock = Instant::now();
            sums.extend((0..batches).map(|_| runner()));
            let elapsed = clock.elapsed();
            for sum in sums {
                sum.verify(verifier.answer(done), contender.kind)?;
                done += 1;
            }
            Ok(nanoseconds_each(elapsed, batches * BATCH))
        })
    }
}
