//! What a model can do wrong, and the messages that say so.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{self, Debug, Display};

use soonest_core::TimeError;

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
    /// A time is before the clock, or a delay or a period is negative.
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
    /// The clock no longer moves: a period, or a delay that keeps coming, is too small for it.
    Stalled,
}

impl Error {
    /// An error of the model's own, with which a handler ends the run.
    pub fn other(message: impl Display) -> Self {
        Self::new(ErrorKind::Other, format_args!("{message}"))
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    #[cold]
    fn new(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details { kind, message: message.to_string() }))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

/// Shows the message, since that is what `unwrap` and `main` print.
impl Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl core::error::Error for Error {}

/// What is wrong with a time, before it is known for which event it was meant.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause<K> {
    InThePast { time: K, now: K },
    NegativeDelay(K),
    Overflow { now: K, delay: K },
    Stalled { now: K, delay: K },
    BadPeriod(K, TimeError),
}

impl<K: Debug> Cause<K> {
    /// The error that says "cannot `verb` `name`", and why.
    #[cold]
    pub(crate) fn error(self, verb: &str, name: impl Display) -> Error {
        use ErrorKind::{InThePast, Overflow, Refused, Stalled};
        let (kind, cause) = match self {
            Self::InThePast { time, now } => {
                (InThePast, format!("{time:?} is before the clock, {now:?}"))
            }
            Self::NegativeDelay(delay) => (InThePast, format!("the delay {delay:?} is negative")),
            Self::Overflow { now, delay } => {
                (Overflow, format!("{now:?} plus {delay:?} overflows"))
            }
            Self::Stalled { now, delay } => {
                (Stalled, format!("steps of {delay:?} do not move the clock from {now:?}"))
            }
            Self::BadPeriod(period, error) => {
                (Refused, format!("as a period of {period:?}, {error}"))
            }
        };
        cannot(kind, verb, name, &cause)
    }
}

#[cold]
pub(crate) fn cannot(
    kind: ErrorKind,
    verb: &str,
    name: impl Display,
    cause: &dyn Display,
) -> Error {
    Error::new(kind, format_args!("cannot {verb} {name}: {cause}"))
}

#[cold]
pub(crate) fn refused(verb: &str, name: impl Display, cause: &dyn Display) -> Error {
    cannot(ErrorKind::Refused, verb, name, cause)
}

#[cold]
pub(crate) fn not_scheduled(verb: &str, name: impl Display) -> Error {
    cannot(ErrorKind::NotScheduled, verb, name, &"it is not scheduled")
}
