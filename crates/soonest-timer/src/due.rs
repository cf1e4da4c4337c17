//! Moments on the two clocks, as nanoseconds from the making of the queue.

use std::time::{Duration, Instant, SystemTime};

use crate::Clock;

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

/// Nanoseconds from an [`Origin`]: 292 years either way.
pub(crate) type Nanos = i64;

/// Stands for all that is further ahead. No clock reaches it, so nothing fires early.
pub(crate) const NEVER: Nanos = Nanos::MAX;

pub(crate) fn nanos(duration: Duration) -> Nanos {
    duration.as_nanos().try_into().unwrap_or(NEVER)
}

/// Which of the two clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dial {
    Monotonic,
    Wall,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Due {
    pub(crate) dial: Dial,
    pub(crate) at: Nanos,
}

/// What both clocks showed at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) monotonic: Nanos,
    wall: Nanos,
}

impl Reading {
    /// How long it is until `due`: zero or less, if that has come.
    pub(crate) fn until(self, due: Due) -> i128 {
        let now = match due.dial {
            Dial::Monotonic => self.monotonic,
            Dial::Wall => self.wall,
        };
        i128::from(due.at) - i128::from(now.min(NEVER - 1))
    }

    /// The earlier of two readings, on each clock.
    pub(crate) fn min(self, other: Self) -> Self {
        Self { monotonic: self.monotonic.min(other.monotonic), wall: self.wall.min(other.wall) }
    }
}

/// A clock, and where it stood when the queue was made.
pub(crate) struct Origin {
    pub(crate) clock: Box<dyn Clock>,
    instant: Instant,
    date: SystemTime,
}

impl Origin {
    pub(crate) fn new(clock: Box<dyn Clock>) -> Self {
        Self { instant: clock.now(), date: clock.date(), clock }
    }

    pub(crate) fn read(&self) -> Reading {
        let monotonic = self.to_instant(self.clock.now());
        Reading { monotonic, wall: self.to_date(self.clock.date()) }
    }

    pub(crate) fn due(&self, when: When) -> Due {
        match when {
            When::After(interval) => {
                let at = self.to_instant(self.clock.now()).saturating_add(nanos(interval));
                Due { dial: Dial::Monotonic, at }
            }
            When::At(instant) => Due { dial: Dial::Monotonic, at: self.to_instant(instant) },
            When::AtWall(date) => Due { dial: Dial::Wall, at: self.to_date(date) },
        }
    }

    fn to_instant(&self, instant: Instant) -> Nanos {
        let ahead = instant.checked_duration_since(self.instant);
        ahead.map_or_else(|| -nanos(self.instant - instant), nanos)
    }

    fn to_date(&self, date: SystemTime) -> Nanos {
        date.duration_since(self.date).map_or_else(|behind| -nanos(behind.duration()), nanos)
    }
}
