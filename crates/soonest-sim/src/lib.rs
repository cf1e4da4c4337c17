//! A small discrete-event simulator over any of [soonest](https://docs.rs/soonest)'s queues.
//!
//! A [`Simulator`] hands each [`SimEvent`] to your handler at its time, with the [`Scheduler`] by
//! which the handler reads the clock and plans more. Programs use `soonest::sim`, which has the
//! queue chosen.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod error;
mod event;
mod reusable;
mod scheduler;
mod simulator;
mod time;

pub use error::{Error, ErrorKind, Result};
pub use event::{Observed, Observer, SimEvent};
pub use reusable::Reusable;
pub use scheduler::Scheduler;
pub use simulator::{Halt, Simulator};
pub use time::SimTime;
