//! Why a checkpoint file was not saved or loaded.

use std::path::{Path, PathBuf};
use std::string::String;
use std::{fmt, format, io};

use super::header::VERSION;

/// A checkpoint file was not saved or loaded. It prints as the file's path and the cause.
///
/// ```
/// use soonest::checkpoint::{self, FileErrorKind};
///
/// let error = checkpoint::load::<u32>("no such file").unwrap_err();
/// assert_eq!(error.kind(), FileErrorKind::Io(std::io::ErrorKind::NotFound));
/// ```
#[derive(Debug)]
pub struct FileError {
    verb: &'static str,
    path: PathBuf,
    cause: Cause,
}

/// The cause of a [`FileError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The file could not be read or written, as when it is missing or the disk is full.
    Io(io::ErrorKind),
    /// The file was not written by [`save`](super::save).
    NotACheckpoint,
    /// The file has a version that this release cannot read.
    UnknownVersion,
    /// The file has been changed or cut short.
    Damaged,
    /// The value cannot be saved, or the file is whole but its value does not load as this type.
    Value,
}

impl FileError {
    /// The cause.
    pub fn kind(&self) -> FileErrorKind {
        match &self.cause {
            Cause::Io(error) => FileErrorKind::Io(error.kind()),
            Cause::NotACheckpoint => FileErrorKind::NotACheckpoint,
            Cause::UnknownVersion(_) => FileErrorKind::UnknownVersion,
            Cause::Damaged(_) => FileErrorKind::Damaged,
            Cause::Value(_) => FileErrorKind::Value,
        }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot {} {}: ", self.verb, self.path.display())?;
        match &self.cause {
            Cause::Io(error) => error.fmt(f),
            Cause::NotACheckpoint => f.write_str("it is not a checkpoint file"),
            Cause::UnknownVersion(version) => {
                write!(
                    f,
                    "it has the unknown version {version}; this release reads up to {VERSION}"
                )
            }
            Cause::Damaged(sign) => write!(f, "the file is damaged: {sign}"),
            Cause::Value(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for FileError {}

/// What went wrong, before it is known with which file.
#[derive(Debug)]
pub(super) enum Cause {
    Io(io::Error),
    NotACheckpoint,
    UnknownVersion(u32),
    Damaged(&'static str),
    Value(String),
}

impl Cause {
    pub(super) const CUT_SHORT: Self = Self::Damaged("it is cut short");

    pub(super) fn other_type() -> Self {
        Self::Value("it holds a value of another type".into())
    }

    /// The cause of a failed save, for the cause why its file did not load.
    pub(super) fn in_loading_back(self) -> Self {
        match self {
            Self::Value(message) => Self::Value(format!("the value would not load: {message}")),
            other => other,
        }
    }

    pub(super) fn error(self, verb: &'static str, path: &Path) -> FileError {
        FileError { verb, path: path.into(), cause: self }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<ciborium::ser::Error<io::Error>> for Cause {
    fn from(error: ciborium::ser::Error<io::Error>) -> Self {
        match error {
            ciborium::ser::Error::Io(error) => Self::Io(error),
            ciborium::ser::Error::Value(message) => Self::Value(message),
        }
    }
}

/// The checksum has matched by now, so what does not parse was read as the wrong type.
impl From<ciborium::de::Error<io::Error>> for Cause {
    fn from(error: ciborium::de::Error<io::Error>) -> Self {
        use ciborium::de::Error::{Io, RecursionLimitExceeded, Semantic};
        match error {
            Io(error) if error.kind() != io::ErrorKind::UnexpectedEof => Self::Io(error),
            Semantic(_, message) => Self::Value(message),
            RecursionLimitExceeded => Self::Value("it is nested over 255 deep".into()),
            _ => Self::other_type(),
        }
    }
}
