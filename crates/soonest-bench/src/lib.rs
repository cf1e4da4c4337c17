//! Races soonest's event queues against other priority queues.
//!
//! ```text
//! Workload ──▶ Race of Entrants ──▶ Cell of Scores ──▶ Results ──▶ JSON, tables, plots
//! ```
//!
//! The `soonest-bench` program and the criterion benchmarks are both thin layers over this.
//!
//! ```
//! use soonest_bench::results::Rival;
//! use soonest_bench::{PayloadSize, Setup, workloads};
//!
//! let race = workloads()[0].race(Setup { size: 30, payload: PayloadSize::Small, seed: 1 });
//! let cell = race.run(1)?;
//! assert!(cell.speedup("heap", Rival::ExactPeer).is_some());
//! # anyhow::Ok(())
//! ```

#![forbid(unsafe_code)]

mod checksum;
mod contender;
mod family;
mod queues;
mod race;
pub mod results;
pub mod show;
mod workloads;

pub use contender::{Contender, Kind};
pub use queues::{HAS_QUICKHEAP, PayloadSize};
pub use race::{Entrant, Race};
pub use workloads::{Setup, Workload, contenders, workloads};

/// The threads that can run at once.
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
