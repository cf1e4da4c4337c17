//! How callers say when an alarm is to fire, and how they are told when it will.

use std::time::{Duration, Instant, SystemTime};

/// When an alarm is to fire. A `Duration`, an `Instant` and a `SystemTime` each convert to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// This long from now, on the clock of `Instant`.
    After(Duration),
    /// At this instant.
    At(Instant),
    /// When the wall clock shows this date.
    AtWall(SystemTime),
}

impl From<Duration> for When {
    fn from(interval: Duration) -> Self {
        Self::After(interval)
    }
}

impl From<Instant> for When {
    fn from(instant: Instant) -> Self {
        Self::At(instant)
    }
}

impl From<SystemTime> for When {
    fn from(date: SystemTime) -> Self {
        Self::AtWall(date)
    }
}

/// When a pending alarm fires next. It converts to a [`When`] for the same moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Due {
    /// At this instant. An alarm that was set for an interval is due at an instant too.
    At(Instant),
    /// When the wall clock shows this date.
    AtWall(SystemTime),
    /// It is over 292 years ahead, and stays pending for ever.
    Never,
}

impl From<Due> for When {
    fn from(due: Due) -> Self {
        match due {
            Due::At(instant) => Self::At(instant),
            Due::AtWall(date) => Self::AtWall(date),
            Due::Never => Self::After(Duration::MAX),
        }
    }
}
