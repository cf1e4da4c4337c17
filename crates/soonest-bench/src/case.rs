//! Measures one cell. Its contenders take turns, so that the machine's noise falls on all alike.

use anyhow::{Context, Result};

use crate::entrant::Entrant;
use crate::family::Family;
use crate::results::{Cell, Score};

/// One cell, ready to be measured.
#[derive(Debug)]
pub(crate) struct Case {
    /// The cell, still without scores.
    pub(crate) cell: Cell,
    /// All who can do the cell's job.
    pub(crate) entrants: Vec<Entrant>,
    /// Whether one lap is enough: any number would give the same, or it has a million samples.
    pub(crate) needs_one_lap: bool,
}

impl Case {
    /// A generous estimate of the memory that it takes.
    pub(crate) fn bytes_needed(&self) -> u64 {
        // Each entrant holds a queue, which may have just doubled. So does the reference, and a
        // script has up to a dozen operations for each pending event.
        let queues = (self.entrants.len() + 1) * 2 * (32 + self.cell.payload);
        let script = match self.cell.family {
            Family::Cliffs => 12 * 32,
            Family::Lateness => 512,
            Family::Pauses => 4 * 32,
            _ => 64,
        };
        self.cell.size as u64 * (queues + script) as u64
    }

    /// Takes `laps` samples of each entrant, and fills in the cell.
    ///
    /// # Errors
    ///
    /// If a contender gave a wrong answer.
    pub(crate) fn run(mut self, laps: usize) -> Result<Cell> {
        let mut scores: Vec<_> = self.entrants.iter().map(|e| Score::new(e.contender)).collect();
        for _ in 0..if self.needs_one_lap { 1 } else { laps } {
            for (entrant, score) in self.entrants.iter_mut().zip(&mut scores) {
                let sample = entrant.lap();
                score.push(sample.with_context(|| format!("{} on {}", score.name, self.cell))?);
            }
        }
        Ok(Cell { scores, ..self.cell })
    }
}
