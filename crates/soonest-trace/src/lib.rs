//! Record what a program asks of its event queue, and replay it on any other.
//!
//! A trace is CSV, gzip'd or not, with a row for each operation:
//!
//! ```text
//! op,time,priority,id
//! add,20,,0
//! add,20,0,1
//! add,35,,2
//! cancel,,,2
//! remove,20,,1
//! ```
//!
//! A [`Recorder`] writes one from any queue. An agenda or a simulator takes a [`Recording`] as its
//! listener. [`Trace`] reads and checks a trace, and [replays](Trace::replay) it.

#![forbid(unsafe_code)]

mod read;
mod record;
mod replay;
mod trace;

pub use read::{Fault, Limits, ReadError};
pub use record::{Recorder, Recording};
pub use replay::ReplayError;
pub use trace::{Action, Op, TimeKind, Trace};
