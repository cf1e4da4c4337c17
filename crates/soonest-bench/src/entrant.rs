//! A contender that is set up for one workload at one size, and gives a sample for each lap.

use std::fmt;
use std::time::Duration;

use anyhow::Result;

use crate::contender::Contender;

/// A contender that is ready to be measured. It allocates nothing before its first lap.
pub struct Entrant {
    pub(crate) contender: Contender,
    lap: Box<dyn FnMut() -> Result<f64>>,
}

impl Entrant {
    pub(crate) fn new(contender: Contender, lap: impl FnMut() -> Result<f64> + 'static) -> Self {
        Self { contender, lap: Box::new(lap) }
    }

    /// The contender's name in options and results.
    pub fn name(&self) -> &'static str {
        self.contender.name
    }

    /// Runs one lap, and gives its sample in the unit of the workload's family.
    ///
    /// # Errors
    ///
    /// If the contender gave a wrong answer.
    pub fn lap(&mut self) -> Result<f64> {
        (self.lap)()
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.contender.fmt(f)
    }
}

/// The nanoseconds that each of `steps` took.
pub(crate) fn nanoseconds_each(elapsed: Duration, steps: usize) -> f64 {
    elapsed.as_secs_f64() * 1e9 / steps as f64
}
