//! Workloads that have no end: each lap takes up where the last left off.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use crate::checksum::Checksum;
use crate::race::nanoseconds_each;
use crate::{Contender, Entrant};

/// The steps between two checksums.
pub(super) const STINT: usize = 1 << 12;
/// The steps in the shortest lap.
const SHORT_LAP: usize = 24 * STINT;

/// A queue at work. Each call takes [`STINT`] steps.
pub(super) type Runner = Box<dyn FnMut() -> Checksum>;

/// Makes something only once it is needed.
pub(super) type Lazy<T> = LazyCell<T, Box<dyn FnOnce() -> T>>;

pub(super) fn lazy<T>(make: impl FnOnce() -> T + 'static) -> Lazy<T> {
    LazyCell::new(Box::new(make))
}

/// Knows the right checksum of each stint, and enters the contenders.
#[derive(Clone)]
pub(super) struct Referee {
    size: usize,
    answers: Rc<Lazy<RefCell<Answers>>>,
}

/// The reference queue, and its checksums so far.
type Answers = (Runner, Vec<Checksum>);

impl Referee {
    pub(super) fn new(size: usize, reference: impl FnOnce() -> Runner + 'static) -> Self {
        Self { size, answers: Rc::new(lazy(|| RefCell::new((reference(), Vec::new())))) }
    }

    fn answer(&self, stint: usize) -> Checksum {
        let (reference, answers) = &mut *self.answers.borrow_mut();
        while answers.len() <= stint {
            answers.push(reference());
        }
        answers[stint]
    }

    /// A queue that saves work up gets laps in which every event has its turn, so that all of that
    /// work is counted. An untimed lap comes first.
    pub(super) fn enter(
        &self,
        contender: Contender,
        start: impl Fn() -> Runner + 'static,
    ) -> Entrant {
        let steps = if contender.even { SHORT_LAP } else { SHORT_LAP.max(self.size) };
        let stints = steps.div_ceil(STINT);
        let (referee, mut runner, mut done) = (self.clone(), None, 0);
        Entrant::new(contender, move || {
            let mut sums = Vec::with_capacity(2 * stints);
            let runner = runner.get_or_insert_with(|| {
                let mut runner = start();
                sums.extend((0..stints).map(|_| runner()));
                runner
            });
            let clock = Instant::now();
            sums.extend((0..stints).map(|_| runner()));
            let elapsed = clock.elapsed();
            for sum in sums {
                sum.verify(referee.answer(done), contender.kind)?;
                done += 1;
            }
            Ok(nanoseconds_each(elapsed, stints * STINT))
        })
    }
}
