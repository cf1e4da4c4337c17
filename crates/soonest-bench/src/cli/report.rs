//! The `report` command, which measures everything and writes the folder of results.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::options::{RunOptions, size_parser};
use super::{print, replay};
use crate::queues::HAS_QUICKHEAP;
use crate::results::Results;
use crate::{show, workloads};

const RESULTS: &str = "results.json";
const PLAIN: &str = "plain.json";

/// Measure everything, and write the JSON, the plots and the page; this takes 10 to 15 minutes
#[derive(Args)]
pub(super) struct Report {
    /// Traces to include
    traces: Vec<PathBuf>,
    /// The folder to write
    #[arg(long, default_value = "results")]
    out: PathBuf,
    /// Leave out cells of more events than this
    #[arg(long, value_parser = size_parser())]
    max_size: Option<usize>,
    /// Measure nothing: make the plots and the page from the JSON that is in the folder
    #[arg(long, conflicts_with = "traces")]
    redraw: bool,
    /// Measure nothing: print how ours differ between two result files
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], conflicts_with_all = ["redraw", "traces"])]
    compare: Option<Vec<PathBuf>>,
    #[command(flatten)]
    options: RunOptions,
}

impl Report {
    pub(super) fn run(self) -> Result<()> {
        if let Some([old, new]) = self.compare.as_deref() {
            let changes = show::changes(&Results::open(old)?, &Results::open(new)?);
            return print(&changes.context("the two files have no cell in common")?);
        }
        if !self.redraw {
            self.measure()?;
        }
        let results = Results::open(&self.out.join(RESULTS))?;
        let plain = self.out.join(PLAIN);
        let plain = plain.exists().then(|| Results::open(&plain)).transpose()?;
        for (name, svg) in show::plots(&results)? {
            self.write(&name, &svg)?;
        }
        self.write("README.md", &show::page(&results, plain.as_ref()))?;
        self.options.conclude(&results)
    }

    fn measure(&self) -> Result<()> {
        fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot create {}", self.out.display()))?;
        let mut all = workloads();
        for workload in &mut all {
            workload.sizes.retain(|&size| self.max_size.is_none_or(|largest| size <= largest));
        }
        // Traces go first, so that a wrong file is refused before the long wait.
        let mut cells = replay::measure(&self.options, &self.traces)?;
        cells.extend(self.options.run(&all)?);
        self.write(RESULTS, &Results::new(self.options.seed, cells).to_json())?;

        _ = fs::remove_file(self.out.join(PLAIN));
        match env::var_os("CARGO").filter(|_| HAS_QUICKHEAP && self.max_size.is_none()) {
            Some(cargo) => self.write(PLAIN, &self.measure_plain_build(cargo)?.to_json()),
            None => Ok(()),
        }
    }

    /// Has Cargo, which started this native build, make a plain one and run radix in it.
    fn measure_plain_build(&self, cargo: OsString) -> Result<Results> {
        let run = |command: &[&Path]| {
            let output = Command::new(&cargo)
                .args(["run", "--release", "--package", "soonest-bench", "--"])
                .args(command)
                .args(["--json", "--backends", "radix", "--peers", "none"])
                .args(["--seed", &self.options.seed.to_string()])
                .args(["--payload", &(self.options.payload as usize).to_string()])
                .env_remove("RUSTFLAGS")
                .stderr(Stdio::inherit())
                .output()?;
            ensure!(output.status.success(), "the plain build failed");
            Results::from_json(&output.stdout)
        };
        let mut plain = run(&["--workloads", "hold"].map(Path::new))?;
        if !self.traces.is_empty() {
            let files = self.traces.iter().map(PathBuf::as_path);
            plain.cells.extend(
                run(&Vec::from_iter([Path::new("replay")].into_iter().chain(files)))?.cells,
            );
        }
        Ok(plain)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.out.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    }
}
