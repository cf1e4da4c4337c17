//! Why a checkpoint is refused.

use alloc::string::{String, ToString};
use core::fmt::{self, Debug};

use super::VERSION;
use crate::AddError;

/// Why a checkpoint was not loaded.
///
/// One that is cut short, or too damaged to parse, gets its format's own error before this.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckpointError {
    /// It has this version of the format, which this release cannot read.
    UnknownVersion(u32),
    /// It has another type of time. [`Time::kind`](crate::Time::kind) says how types are named.
    OtherTime {
        /// The type in the checkpoint.
        saved: String,
        /// The type of the queue.
        wanted: &'static str,
    },
    /// It is not as it was written, and this is what shows it.
    Damaged(&'static str),
    /// Another kind of collection saved it, and what that keeps beside the events would be lost or
    /// missing.
    OtherCollection {
        /// The kind that saved it, such as `"queue"`.
        saved: String,
        /// The kind that was to load it.
        wanted: &'static str,
    },
    /// The queue cannot hold one of its events, for this reason.
    Refused(String),
}

impl<T, K: Debug> From<AddError<T, K>> for CheckpointError {
    fn from(error: AddError<T, K>) -> Self {
        Self::Refused(error.to_string())
    }
}

impl fmt::Display for CheckpointError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the checkpoint ")?;
        match self {
            Self::UnknownVersion(version) => {
                write!(f, "has the unknown version {version}; this release reads up to {VERSION}")
            }
            Self::OtherTime { saved, wanted } => {
                write!(f, "has times of type {saved:?}, not {wanted:?}")
            }
            Self::Damaged(sign) => write!(f, "is damaged: {sign}"),
            Self::OtherCollection { saved, wanted } => {
                write!(f, "is of a collection of kind {saved:?}, not {wanted:?}")
            }
            Self::Refused(reason) => write!(f, "has an event that the queue refuses: {reason}"),
        }
    }
}

impl core::error::Error for CheckpointError {}
