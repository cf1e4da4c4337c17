//! The test suite that every [`EventQueue`](soonest_core::EventQueue) passes, soonest's or yours.
//!
//! One call of [`suite!`] in a test file gives a queue the named [`cases`], the [`cliffs`], and
//! the [`random`] and [`swarm`] runs, as ordinary `#[test]`s:
//!
//! ```
//! # use soonest_heap::HeapQueue as Wheel;
//! soonest_conformance::suite! {
//!     name: wheel,
//!     queue: Wheel::new(),
//! }
//! # fn main() {}
//! ```
//!
//! # Parts
//!
//! The parts are public, so that a fuzz target or a test of your own can use them.
//!
//! ```text
//! Step ──▶ Trial ──▶ Model      what should happen
//!            └─────▶ Subject    what does: the queue, with its types erased
//! ```
//!
//! A [`Trial`] does each operation to both, and panics when they differ. Only the thin adaptor
//! behind a [`Subject`] is generic, so a suite compiles little more than the queue itself.

#![forbid(unsafe_code)]

pub mod agenda;
pub mod cases;
pub mod cliffs;
mod drop_count;
mod erased;
pub mod exhaustive;
mod handles;
mod model;
pub mod payload;
mod race;
#[cfg(not(target_os = "unknown"))]
pub mod random;
mod rng;
mod step;
mod subject;
mod suite;
pub mod swarm;
mod time;
pub mod traits;
mod trial;

pub use drop_count::{PlantedPanic, UserCode};
pub use model::{Model, Record};
#[doc(hidden)]
pub use soonest_agenda::Agenda;
pub use step::{Batch, Shape, Step, When, WhichPriority};
pub use subject::{Recipe, Subject};
#[doc(hidden)]
pub use suite::is_queue_of;
pub use time::{KeyOrError, Limits, TestTime};
pub use trial::Trial;
