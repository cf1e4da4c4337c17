//! The commands and their options.

mod compare;
mod meet;
mod replay;
mod report;

use std::io::{self, Write};

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Races soonest's event queues against other priority queues.
///
/// With no command, it runs a quick comparison on the built-in workloads.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compare: compare::Compare,
}

#[derive(Subcommand)]
enum Command {
    Replay(replay::Replay),
    Report(report::Report),
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            None => self.compare.run(),
            Some(Command::Replay(replay)) => replay.run(),
            Some(Command::Report(report)) => report.run(),
        }
    }
}

/// Unlike `print!`, this does not panic at a closed pipe.
fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}
