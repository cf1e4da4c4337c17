//! The options that every measuring command has, and the loop that runs workloads by them.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{Args, value_parser};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use sysinfo::System;

use super::print;
use crate::case::Case;
use crate::queues::HAS_QUICKHEAP;
use crate::results::{Cell, Results};
use crate::workloads::contenders;
use crate::{Contender, Kind, PayloadSize, Setup, Workload, show};

/// Past this size, slow contenders take part only if they are named.
const SLOW_LIMIT: usize = 2_000_000;

const NO_QUICKHEAP: &str =
    "quickheap is left out: it needs a build for this processor, as by `cargo compare`";

fn names(ours: bool) -> PossibleValuesParser {
    let all = contenders().into_iter().filter(|contender| (contender.kind == Kind::Ours) == ours);
    let absent = (!ours && !HAS_QUICKHEAP).then_some("quickheap");
    PossibleValuesParser::new(all.map(|contender| contender.name).chain(absent).chain(["none"]))
}

/// Ids are 32 bits, and a pattern may make several adds for each pending event.
pub(super) fn size_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=250_000_000)
}

/// The options of every command that measures.
#[derive(Args, Clone)]
pub(super) struct RunOptions {
    /// Which of ours take part [default: all]
    #[arg(short, long, alias = "backend", value_delimiter = ',', value_parser = names(true))]
    pub(super) backends: Vec<String>,
    /// Which peers take part [default: all]
    #[arg(short, long, alias = "peer", value_delimiter = ',', value_parser = names(false))]
    pub(super) peers: Vec<String>,
    /// The bytes in a payload, where the workload does not say
    #[arg(long, default_value = "4")]
    pub(super) payload: PayloadSize,
    /// What the workloads are drawn from
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,
    /// The samples of which each figure is the median
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    pub(super) laps: u16,
    /// Print every sample as JSON, in place of the tables
    #[arg(long)]
    pub(super) json: bool,
}

impl RunOptions {
    fn admits(&self, contender: Contender, size: usize) -> bool {
        let named = if contender.kind == Kind::Ours { &self.backends } else { &self.peers };
        named.iter().any(|name| name == contender.name)
            || named.is_empty() && (!contender.slow || size <= SLOW_LIMIT)
    }

    /// The case at each of a workload's sizes that has someone in it, if all fit in memory.
    fn cases(&self, workload: &Workload) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for &size in &workload.sizes {
            let mut case = workload.case(Setup { size, payload: self.payload, seed: self.seed });
            case.entrants.retain(|entrant| self.admits(entrant.contender, size));
            if !case.entrants.is_empty() {
                check_memory(&case)?;
                cases.push(case);
            }
        }
        Ok(cases)
    }

    /// Runs the workloads, and prints each one's table as it ends.
    pub(super) fn run(&self, workloads: &[Workload]) -> Result<Vec<Cell>> {
        ensure!(HAS_QUICKHEAP || self.peers.iter().all(|peer| peer != "quickheap"), NO_QUICKHEAP);
        let cases: Vec<_> =
            workloads.iter().map(|workload| self.cases(workload)).collect::<Result<_>>()?;
        let count = cases.iter().map(Vec::len).sum::<usize>();
        ensure!(
            count > 0,
            "none of the chosen backends and peers takes part in the chosen workloads"
        );
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")?;
        let progress = ProgressBar::new(count as u64).with_style(style);

        let mut cells = Vec::new();
        for cases in cases.into_iter().filter(|cases| !cases.is_empty()) {
            let start = cells.len();
            for case in cases {
                progress.set_message(case.cell.to_string());
                cells.push(case.run(self.laps.into())?);
                progress.inc(1);
            }
            progress.suspend(|| self.say(&(show::scoreboard(&cells[start..]) + "\n")))?;
        }
        progress.finish_and_clear();
        Ok(cells)
    }

    /// Prints text for people, unless JSON was asked for.
    pub(super) fn say(&self, text: &str) -> Result<()> {
        if self.json { Ok(()) } else { print(text) }
    }

    pub(super) fn conclude(&self, results: &Results) -> Result<()> {
        print(&if self.json { results.to_json() } else { show::summary(results) })?;
        if !HAS_QUICKHEAP && self.peers.is_empty() {
            writeln!(io::stderr(), "{NO_QUICKHEAP}")?;
        }
        Ok(())
    }
}

fn check_memory(case: &Case) -> Result<()> {
    let mut system = System::new();
    system.refresh_memory();
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let (free, needed) = (system.available_memory().min(limit), case.bytes_needed());
    ensure!(
        needed <= free || free == 0,
        "{} needs about {} of memory, and {} is free: choose a smaller size or fewer contenders",
        case.cell,
        HumanBytes(needed),
        HumanBytes(free),
    );
    Ok(())
}
