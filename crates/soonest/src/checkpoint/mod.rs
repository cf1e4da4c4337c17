//! Saving a queue, an agenda, a simulator or a whole model, and loading it again.
//!
//! With the feature `checkpoint-files`, `save` and `load` keep any value that has serde in a file.
//! `save` replaces a file only by one that it has seen load.
//!
//! With the feature `serde` alone, queues, agendas and simulators work in any serde format. What
//! one backend saves, any other loads. Deserialize a [`Checkpoint`] in place of a queue or an
//! agenda to load into a backend chosen at run time, or to get a [`CheckpointError`] that can be
//! matched on. For a queue that lacks the two traits, this module serves as `#[serde(with = "…")]`.

#[cfg(feature = "checkpoint-files")]
mod file;

pub use soonest_core::checkpoint::{Checkpoint, CheckpointError, VERSION, deserialize, serialize};

#[cfg(feature = "checkpoint-files")]
pub use file::{FileError, FileErrorKind, load, save, save_unverified};
