//! A series of races: who takes part, and how the results are shown.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{Args, value_parser};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use soonest_bench::results::{Cell, Results};
use soonest_bench::{
    Contender, HAS_QUICKHEAP, Kind, PayloadSize, Race, Setup, Workload, contenders, show,
};
use sysinfo::System;

use super::print;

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
pub(super) struct Meet {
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

impl Meet {
    fn admits(&self, contender: Contender, size: usize) -> bool {
        let named = if contender.kind == Kind::Ours { &self.backends } else { &self.peers };
        named.iter().any(|name| name == contender.name)
            || named.is_empty() && (!contender.slow || size <= SLOW_LIMIT)
    }

    /// The race at each of a workload's sizes that has someone in it, if all fit in memory.
    fn heats(&self, workload: &Workload) -> Result<Vec<Race>> {
        let mut races = Vec::new();
        for &size in &workload.sizes {
            let mut race = workload.race(Setup { size, payload: self.payload, seed: self.seed });
            race.entrants.retain(|entrant| self.admits(entrant.contender, size));
            if !race.entrants.is_empty() {
                check_memory(&race)?;
                races.push(race);
            }
        }
        Ok(races)
    }

    /// Runs the workloads, and prints each one's table as it ends.
    pub(super) fn run(&self, workloads: &[Workload]) -> Result<Vec<Cell>> {
        ensure!(HAS_QUICKHEAP || self.peers.iter().all(|peer| peer != "quickheap"), NO_QUICKHEAP);
        let heats: Vec<_> =
            workloads.iter().map(|workload| self.heats(workload)).collect::<Result<_>>()?;
        let count = heats.iter().map(Vec::len).sum::<usize>();
        ensure!(
            count > 0,
            "none of the chosen backends and peers takes part in the chosen workloads"
        );
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")?;
        let progress = ProgressBar::new(count as u64).with_style(style);

        let mut cells = Vec::new();
        for races in heats.into_iter().filter(|races| !races.is_empty()) {
            let start = cells.len();
            for race in races {
                progress.set_message(race.cell.to_string());
                cells.push(race.run(self.laps.into())?);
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

fn check_memory(race: &Race) -> Result<()> {
    let mut system = System::new();
    system.refresh_memory();
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let (free, needed) = (system.available_memory().min(limit), race.bytes_needed());
    ensure!(
        needed <= free || free == 0,
        "{} needs about {} of memory, and {} is free: choose a smaller size or fewer contenders",
        race.cell,
        HumanBytes(needed),
        HumanBytes(free),
    );
    Ok(())
}
