//! Measurements: what the JSON holds, and all that tables, plots and the page are made from.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use crate::contender::{Contender, Kind, Rival};
use crate::environment::Environment;
use crate::family::Family;
use crate::text::printable;

/// The version of the result file that this release writes.
const FORMAT: u32 = 1;

/// The names that some workloads have in earlier result files, each with the present one.
const RENAMED: [(&str, &str); 4] = [
    ("renewals", "keep-alive"),
    ("agenda-exponential", "agenda-hold"),
    ("event-loop", "simulator"),
    ("lateness-burst", "burst"),
];

/// Everything that one run measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Results {
    format: u32,
    /// Where it ran.
    pub(crate) environment: Environment,
    /// What every workload was drawn from.
    pub(crate) seed: u64,
    /// The cells, in the order in which they ran.
    pub(crate) cells: Vec<Cell>,
}

impl Results {
    /// The results of a run of this program, on this machine.
    pub(crate) fn new(seed: u64, cells: Vec<Cell>) -> Self {
        Self { format: FORMAT, environment: Environment::here(), seed, cells }
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    ///
    /// If it is not a result file, or one of a later format.
    pub(crate) fn from_json(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let Header { format } = serde_json::from_slice(json).context("not a result file")?;
        ensure!(
            format == FORMAT,
            "the results are in format {format}; this program reads {FORMAT}"
        );
        let mut results: Self = serde_json::from_slice(json).context("damaged results")?;
        for cell in &mut results.cells {
            let renamed = RENAMED.iter().find(|(old, _)| *old == cell.workload);
            if let Some((_, new)) = renamed.filter(|_| cell.family != Family::Traces) {
                cell.workload = new.to_string();
            }
            for Score { name, samples, .. } in &cell.scores {
                let sound = !samples.is_empty() && samples.iter().all(|s| (0.0..1e30).contains(s));
                ensure!(sound, "damaged results: the samples of {name} on {cell} are {samples:?}");
            }
        }
        Ok(results)
    }

    /// Reads a result file.
    ///
    /// # Errors
    ///
    /// As [`from_json`](Self::from_json), or if the file cannot be read.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let read = || Self::from_json(&std::fs::read(path)?);
        read().with_context(|| path.display().to_string())
    }

    /// Compact JSON, with a line for each cell so that two files can be diffed.
    pub(crate) fn to_json(&self) -> String {
        let json = serde_json::to_string(self).expect("all keys are strings");
        // Inside a string, the quotes would be escaped.
        json.replace(r#"{"family":"#, "\n{\"family\":") + "\n"
    }

    /// Each family that has cells, with those.
    pub(crate) fn families(&self) -> impl Iterator<Item = (Family, Vec<&Cell>)> {
        let families = Family::value_variants().iter().map(|&family| (family, self.of(family)));
        families.filter(|(_, cells)| !cells.is_empty())
    }

    /// The cell that measured the same as `cell`, which is from another run.
    pub(crate) fn counterpart(&self, cell: &Cell) -> Option<&Cell> {
        self.cells.iter().find(|other| {
            (other.family, &other.workload, other.size, other.payload)
                == (cell.family, &cell.workload, cell.size, cell.payload)
        })
    }

    /// The cells of one family.
    fn of(&self, family: Family) -> Vec<&Cell> {
        self.cells.iter().filter(|cell| cell.family == family).collect()
    }
}

/// The figures of one workload at one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    /// The workload's family.
    pub(crate) family: Family,
    /// The workload's name, or the trace's.
    pub(crate) workload: String,
    /// The number of pending events; for a trace, their mean.
    pub(crate) size: usize,
    /// The bytes in a payload.
    pub(crate) payload: usize,
    /// One for each who took part.
    pub(crate) scores: Vec<Score>,
}

impl Cell {
    /// The score of the contender of this name.
    pub(crate) fn score(&self, name: &str) -> Option<&Score> {
        self.scores.iter().find(|score| score.name == name)
    }

    /// The best score among those whom `rival` stands for.
    pub(crate) fn best(&self, rival: Rival) -> Option<&Score> {
        let rivals = self.scores.iter().filter(|score| match rival {
            Rival::AnyPeer => matches!(score.kind, Kind::Exact | Kind::Loose),
            Rival::ExactPeer => score.kind == Kind::Exact,
            Rival::Ours => score.kind == Kind::Ours,
            Rival::Named(name) => score.name == name,
        });
        rivals.min_by(|a, b| a.median().total_cmp(&b.median()))
    }

    /// How many times as fast as `rival` the contender of this name was.
    pub(crate) fn speedup(&self, name: &str, rival: Rival) -> Option<f64> {
        Some(self.best(rival)?.median() / self.score(name)?.median())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", printable(&self.workload), HumanCount(self.size as u64))
    }
}

/// What one contender did in one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    /// The contender's name.
    pub(crate) name: String,
    /// The contender's kind.
    pub(crate) kind: Kind,
    samples: Vec<f64>,
}

impl Score {
    pub(crate) fn new(contender: Contender) -> Self {
        Self { name: contender.name.to_owned(), kind: contender.kind, samples: Vec::new() }
    }

    /// Keeps two decimals: more would be noise, and treble the size of the file.
    pub(crate) fn push(&mut self, sample: f64) {
        self.samples.push((sample * 100.0).round() / 100.0);
    }

    /// The median of the laps.
    pub(crate) fn median(&self) -> f64 {
        let mut sorted = self.samples.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }
}
