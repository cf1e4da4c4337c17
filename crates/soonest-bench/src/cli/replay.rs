//! The `replay` command, which checks users' traces and compares the queues on them.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use indicatif::HumanCount;
use soonest::agenda::{Agenda, Ticket};
use soonest::trace::{TimeKind, Trace};
use soonest::{AnyQueue, Backend, Time};

use super::options::RunOptions;
use crate::results::{Cell, Results};
use crate::text::printable;
use crate::{Workload, show};

/// Check traces, check every backend against them, and name the fastest
#[derive(Args)]
pub(super) struct Replay {
    /// CSV files, gzip'd or not; `-` is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Check, and time nothing
    #[arg(long, conflicts_with = "json")]
    check: bool,
    #[command(flatten)]
    options: RunOptions,
}

impl Replay {
    pub(super) fn run(self) -> Result<()> {
        if self.check {
            return self.files.iter().try_for_each(|path| checked(&self.options, path).map(drop));
        }
        self.options
            .conclude(&Results::new(self.options.seed, measure(&self.options, &self.files)?))
    }
}

/// Checks and times each file.
pub(super) fn measure(options: &RunOptions, files: &[PathBuf]) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    for path in files {
        let workload = Workload::of_trace(path, &checked(options, path)?);
        let steps = workload.steps.expect("it is a trace");
        for cell in options.run(&[workload])? {
            options.say(&show::verdict(&cell, steps))?;
            cells.push(cell);
        }
    }
    Ok(cells)
}

/// Reads a file, and replays it on the backends.
fn checked(options: &RunOptions, path: &Path) -> Result<Trace> {
    let trace = match path.to_str() {
        Some("-") => Trace::read("standard input", io::stdin().lock())?,
        _ => Trace::open(path)?,
    };
    let is_chosen = |backend: &&Backend| {
        options.backends.is_empty() || options.backends.contains(&backend.to_string())
    };
    let backends: Vec<_> = Backend::ALL.iter().filter(is_chosen).collect();
    for &&backend in &backends {
        let check = match trace.time_kind() {
            TimeKind::U64 => check::<u64>,
            TimeKind::I64 => check::<i64>,
            TimeKind::F64 => check::<f64>,
        };
        check(&trace, backend).with_context(|| format!("the {backend} backend is wrong"))?;
    }

    let counts =
        [trace.adds(), trace.removes(), trace.cancels(), trace.peak_pending(), trace.other_ties()];
    let [adds, removes, cancels, peak, ties] = counts.map(|count| HumanCount(count as u64));
    let backends: Vec<_> = backends.iter().map(|backend| backend.name()).collect();
    options.say(&format!(
        "{}: {adds} adds, {removes} removals, {cancels} cancels; {} times; at most {peak} pending\n\
         {ties} removals broke a tie in another order than ours; replayed correctly on: {}\n\n",
        printable(trace.name()),
        trace.time_kind(),
        backends.join(", "),
    ))?;
    Ok(trace)
}

fn check<K: Time>(trace: &Trace, backend: Backend) -> Result<()> {
    trace.replay(&mut AnyQueue::<u32, K>::new(backend))?;
    if trace.cancels() > 0 {
        trace.replay_on_agenda(&mut Agenda::with_queue(AnyQueue::<Ticket, K>::new(backend)))?;
    }
    Ok(())
}
