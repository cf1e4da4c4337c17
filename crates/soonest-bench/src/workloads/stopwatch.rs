//! Finds the slowest single call of a run.
//!
//! The system can interrupt any call for milliseconds, but seldom the same call twice. So a run is
//! made several times, each call counts at its quickest, and the largest of those is the figure.

use std::time::Instant;

use anyhow::Result;

const RUNS: usize = 3;

/// The seconds of each call, at its quickest so far.
#[derive(Default)]
pub(super) struct Stopwatch {
    quickest: Vec<f32>,
    /// The calls that the present run has timed.
    pub(super) calls: usize,
}

impl Stopwatch {
    /// The microseconds of the slowest call that `run` times. It must make the same calls each time.
    pub(super) fn slowest(mut run: impl FnMut(&mut Self) -> Result<()>) -> Result<f64> {
        let mut stopwatch = Self::default();
        for _ in 0..RUNS {
            stopwatch.calls = 0;
            run(&mut stopwatch)?;
        }
        Ok(f64::from(stopwatch.quickest.into_iter().fold(0.0, f32::max)) * 1e6)
    }

    #[inline]
    pub(super) fn time<R>(&mut self, call: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = call();
        self.note(start.elapsed().as_secs_f32());
        result
    }

    fn note(&mut self, seconds: f32) {
        match self.quickest.get_mut(self.calls) {
            Some(quickest) => *quickest = quickest.min(seconds),
            None => self.quickest.push(seconds),
        }
        self.calls += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_counts_at_its_quickest() {
        let mut runs = [[9.0, 2.0], [1.0, 9.0], [9.0, 3.0]].into_iter();
        let slowest = Stopwatch::slowest(|stopwatch| {
            runs.next().into_iter().flatten().for_each(|seconds| stopwatch.note(seconds));
            Ok(())
        });
        assert_eq!(slowest.unwrap(), 2e6);
    }
}
