use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

/// What a handler and the simulator's methods return.
pub type Result<T = (), E = Error> = core::result::Result<T, E>;

/// The model asked for something that cannot be. The schedule is as it was before.
///
/// It prints as the event's name and the cause, with the times involved.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// Boxed, so that a `Result` fits in registers.
#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A time is before the clock.
    InThePast,
    /// The clock plus a delay is more than the type of time can hold.
    Overflow,
    /// The queue cannot hold a time, such as NaN, or an ordinal.
    Refused,
    /// A [`Reusable`](crate::Reusable) event is scheduled already.
    AlreadyScheduled,
    /// An event that is to be cancelled or moved is not scheduled.
    NotScheduled,
    /// A handler gave up, by [`Error::other`].
    Other,
}

impl Error {
    /// An error of the model's own, with which a handler ends the run.
    pub fn other(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Other, format_args!("{message}"))
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details { kind, message: message.to_string() }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

/// Shows the message, since that is what `unwrap` and `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl core::error::Error for Error {}
