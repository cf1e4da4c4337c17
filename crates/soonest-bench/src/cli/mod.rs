//! The commands and their options.

mod compare;
mod options;
mod replay;
mod report;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::text::printable;

/// Runs the command that the program's arguments name, and prints its error if it has one.
pub fn run_command_line() -> ExitCode {
    let Err(error) = Cli::parse().run() else { return ExitCode::SUCCESS };
    // A closed pipe means that whoever was reading has seen enough.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
    ExitCode::FAILURE
}

/// Compares soonest's event queues with other priority queues.
///
/// With no command, it runs a quick comparison on the built-in workloads.
#[derive(Parser)]
#[command(name = "soonest-bench", version, args_conflicts_with_subcommands = true)]
struct Cli {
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
    fn run(self) -> Result<()> {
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
