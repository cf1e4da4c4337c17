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
    /// It has another type of time. Both are named as [`Time::kind`](crate::Time::kind) does.
    OtherTime {
        /// The type in the checkpoint.
        saved: String,
        /// The type of the queue.
        wanted: &'static str,
    },
    /// It is not as it was written, and this is what shows it.
    Damaged(&'static str),
    /// Its payloads were read as other values than were saved. It is damaged, or their type has
    /// changed; for that, see [`trust_payloads`](super::Checkpoint::trust_payloads).
    PayloadsDiffer,
    /// An agenda saved it, and a queue would lose the handles.
    OfAnAgenda,
    /// A queue saved it, so it has no handles for an agenda to honour.
    OfAQueue,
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
                write!(f, "has the unknown version {version}; this release reads version {VERSION}")
            }
            Self::OtherTime { saved, wanted } => {
                write!(f, "has times of type {saved:?}, not {wanted:?}")
            }
            Self::Damaged(sign) => write!(f, "is damaged: {sign}"),
            Self::PayloadsDiffer => f.write_str(
                "is damaged, or the payloads' type has changed: they differ from those saved",
            ),
            Self::OfAnAgenda => f.write_str("is of an agenda, not of a queue"),
            Self::OfAQueue => f.write_str("is of a queue, not of an agenda"),
            Self::Refused(reason) => write!(f, "has an event that the queue refuses: {reason}"),
        }
    }
}

impl core::error::Error for CheckpointError {}
