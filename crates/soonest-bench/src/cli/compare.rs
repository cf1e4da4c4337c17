//! The default command, which compares the queues on built-in workloads.

use std::collections::HashSet;

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::options::{RunOptions, size_parser};
use crate::results::Results;
use crate::{Family, Workload, workloads};

/// Families, and then single workloads.
fn names() -> PossibleValuesParser {
    let all = workloads();
    let mut families: Vec<_> = all.iter().map(|workload| workload.family.name()).collect();
    let mut seen = HashSet::new();
    families.retain(|name| seen.insert(name.clone()));
    PossibleValuesParser::new(
        families.into_iter().chain(all.into_iter().map(|workload| workload.name)),
    )
}

#[derive(Args)]
pub(super) struct Compare {
    /// Workloads, or families of them [default: hold, variations, programs and excerpts]
    #[arg(short, long, alias = "workload", value_delimiter = ',', value_parser = names())]
    workloads: Vec<String>,
    /// Numbers of pending events [default: each workload's own, which an excerpt always keeps]
    #[arg(short, long, alias = "size", value_delimiter = ',', value_parser = size_parser())]
    sizes: Vec<usize>,
    /// Run every workload, at every size up to ten million; this takes several minutes
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    options: RunOptions,
}

impl Compare {
    pub(super) fn run(self) -> Result<()> {
        let chosen: Vec<_> =
            workloads().into_iter().filter_map(|workload| self.choose(workload)).collect();
        self.options.conclude(&Results::new(self.options.seed, self.options.run(&chosen)?))
    }

    /// The workload with the sizes to run it at, if it is to be run.
    fn choose(&self, mut workload: Workload) -> Option<Workload> {
        let is_named = |name: &String| [&workload.name, &workload.family.name()].contains(&name);
        let is_recorded = workload.family.is_recorded();
        let is_quick =
            matches!(workload.family, Family::Hold | Family::Variations | Family::Programs);
        let largest = match (self.workloads.iter().any(is_named), self.workloads.is_empty()) {
            (false, false) => return None,
            _ if self.full => usize::MAX,
            (true, _) => 1_000_000,
            _ if is_recorded && self.sizes.is_empty() => usize::MAX,
            // One large cell shows the trend, and keeps the quick run quick.
            _ if workload.name == "exponential" => 1_000_000,
            _ if is_quick => 30_000,
            _ => return None,
        };
        workload.sizes.retain(|&size| size <= largest);
        if !self.sizes.is_empty() && !is_recorded {
            workload.sizes.clone_from(&self.sizes);
        }
        Some(workload)
    }
}
