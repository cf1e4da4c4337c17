//! Compares soonest's event queues with other priority queues.
//!
//! ```text
//! Workload at a size ──▶ Case of Entrants ──▶ Cell of Scores ──▶ Results ──▶ JSON, tables, plots
//! ```
//!
//! A *contender* is a queue or a timer, and a *lap* is one sample of it. What is public here is
//! what the `soonest-bench` program and the criterion benchmarks need.
//!
//! ```
//! use soonest_bench::{PayloadSize, Setup, workloads};
//!
//! let setup = Setup { size: 30, payload: PayloadSize::Small, seed: 1 };
//! for mut entrant in workloads()[0].entrants(setup) {
//!     println!("{}: {:.1} ns", entrant.name(), entrant.lap()?);
//! }
//! # anyhow::Ok(())
//! ```

#![forbid(unsafe_code)]

mod case;
mod checksum;
mod cli;
mod contender;
mod entrant;
mod environment;
mod family;
mod queues;
mod results;
mod show;
mod text;
mod workloads;

pub use cli::run_command_line;
pub use entrant::Entrant;
pub use family::Family;
pub use queues::PayloadSize;
pub use workloads::{Setup, Workload, workloads};

use contender::{Contender, Kind};
