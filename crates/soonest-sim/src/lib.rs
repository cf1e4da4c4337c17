//! A small discrete-event simulator over any of [soonest](https://docs.rs/soonest)'s queues.
//!
//! A [`Simulator`] hands each [`SimEvent`] to your handler at its time, with the [`Scheduler`] by
//! which the handler reads the clock and plans more. Programs use `soonest::sim`, which has the
//! queue chosen.
//!
//! With the feature `serde`, simulators and [`Reusable`] events are `Serialize` and `Deserialize`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "serde")]
mod checkpoint;
mod clock;
mod decimal;
mod error;
mod event;
mod periodic;
mod reusable;
mod run;
mod scheduler;
mod simulator;
mod time;

#[cfg(feature = "serde")]
pub use checkpoint::Checkpoint;
pub use error::{Error, ErrorKind, Result};
pub use event::{Observed, Observer, SimEvent};
pub use reusable::Reusable;
pub use run::Halt;
pub use scheduler::Scheduler;
pub use simulator::Simulator;
pub use time::SimTime;
