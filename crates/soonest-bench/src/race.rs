//! Contenders take turns at one job, so that the machine's moods fall on all of them alike.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::Contender;
use crate::results::{Cell, Family, Score};

/// A contender at the start of a race. It allocates nothing before its first lap.
pub struct Entrant {
    /// Who it is.
    pub contender: Contender,
    lap: Box<dyn FnMut() -> Result<f64>>,
}

impl Entrant {
    pub(crate) fn new(contender: Contender, lap: impl FnMut() -> Result<f64> + 'static) -> Self {
        Self { contender, lap: Box::new(lap) }
    }

    /// Takes one sample, in the unit of the workload's family.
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

/// One cell, ready to be measured.
#[derive(Debug)]
pub struct Race {
    /// The cell, still without scores.
    pub cell: Cell,
    /// All who can do the cell's job.
    pub entrants: Vec<Entrant>,
}

impl Race {
    /// A generous estimate of the memory that it takes.
    pub fn bytes_needed(&self) -> u64 {
        // Each entrant holds a queue, which may have just doubled. So does the reference, and a
        // script has up to a dozen operations for each pending event.
        let queues = (self.entrants.len() + 1) * 2 * (32 + self.cell.payload);
        let script = if self.cell.family == Family::Cliffs { 12 * 32 } else { 64 };
        self.cell.size as u64 * (queues + script) as u64
    }

    /// Takes `laps` samples of each entrant, and fills in the cell.
    ///
    /// # Errors
    ///
    /// If a contender gave a wrong answer.
    pub fn run(mut self, laps: usize) -> Result<Cell> {
        let mut scores: Vec<_> = self.entrants.iter().map(|e| Score::new(e.contender)).collect();
        for _ in 0..if self.cell.family.is_repeatable() { 1 } else { laps } {
            for (entrant, score) in self.entrants.iter_mut().zip(&mut scores) {
                let sample = entrant.lap();
                score.push(sample.with_context(|| format!("{} on {}", score.name, self.cell))?);
            }
        }
        Ok(Cell { scores, ..self.cell })
    }
}

/// The nanoseconds that each of `steps` took.
pub(crate) fn nanoseconds_each(elapsed: Duration, steps: usize) -> f64 {
    elapsed.as_secs_f64() * 1e9 / steps as f64
}
