//! Moments on the two clocks, as nanoseconds from an epoch.

use std::time::{Duration, Instant, SystemTime};

use soonest_agenda::{Time, TimeError};

use crate::{Clock, Due, When};

/// Nanoseconds from an epoch, wide enough for any interval. An instant's epoch is that of its
/// [key](Time), and a date's is the making of the queue.
pub(crate) type Nanos = i128;

/// [`Nanos`] as an agenda holds them, which reaches 292 years either way.
pub(crate) type Key = i64;

/// Stands for all that is further ahead. No reading of a clock reaches it, so nothing fires early.
pub(crate) const NEVER: Key = Key::MAX;

#[inline]
pub(crate) fn nanos(duration: Duration) -> Nanos {
    duration.as_nanos() as Nanos
}

/// The length of a span, whichever its sign.
#[inline]
pub(crate) fn duration(span: Nanos) -> Duration {
    Duration::from_nanos(span.unsigned_abs().try_into().unwrap_or(u64::MAX))
}

#[inline]
fn nanos_to(instant: Instant) -> Nanos {
    let nearest = |error| if error == TimeError::TooEarly { Key::MIN } else { NEVER };
    instant.to_key().map_or_else(nearest, Key::from_key).into()
}

/// Which of the two clocks. If both have an alarm that is equally due, the monotonic one goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ClockKind {
    Monotonic,
    Wall,
}

/// A moment on one of the clocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    pub(crate) clock: ClockKind,
    pub(crate) at: Nanos,
}

impl Deadline {
    #[inline]
    pub(crate) fn key(self) -> Key {
        self.at.try_into().unwrap_or(if self.at < 0 { Key::MIN } else { NEVER })
    }

    pub(crate) fn is_never(self) -> bool {
        self.at >= NEVER.into()
    }
}

/// A moment on each of the clocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) monotonic: Nanos,
    pub(crate) wall: Nanos,
}

impl Reading {
    pub(crate) fn on(self, clock: ClockKind) -> Nanos {
        match clock {
            ClockKind::Monotonic => self.monotonic,
            ClockKind::Wall => self.wall,
        }
    }

    /// How long it is until `deadline`: zero or less, if that has come.
    pub(crate) fn until(self, deadline: Deadline) -> Nanos {
        deadline.at - self.on(deadline.clock)
    }

    /// The earlier of two readings, on each clock.
    pub(crate) fn min(self, other: Self) -> Self {
        Self { monotonic: self.monotonic.min(other.monotonic), wall: self.wall.min(other.wall) }
    }
}

/// A clock, and where it stood when the queue was made.
pub(crate) struct Origin {
    pub(crate) clock: Box<dyn Clock>,
    date: SystemTime,
}

impl Origin {
    pub(crate) fn new(clock: Box<dyn Clock>) -> Self {
        Self { date: clock.date(), clock }
    }

    /// What the clocks show now.
    pub(crate) fn read(&self) -> Reading {
        let most = Nanos::from(NEVER - 1);
        Reading {
            monotonic: nanos_to(self.clock.now()).min(most),
            wall: self.nanos_to_date(self.clock.date()).min(most),
        }
    }

    /// Only an interval needs the clock to be read.
    #[inline(always)]
    pub(crate) fn deadline(&self, when: When) -> Deadline {
        let (clock, at) = match when {
            When::After(interval) => {
                (ClockKind::Monotonic, nanos_to(self.clock.now()) + nanos(interval))
            }
            When::At(instant) => (ClockKind::Monotonic, nanos_to(instant)),
            When::AtWall(date) => (ClockKind::Wall, self.nanos_to_date(date)),
        };
        Deadline { clock, at }
    }

    /// A deadline as callers are told it. The clock is not read.
    pub(crate) fn due(&self, deadline: Deadline) -> Due {
        let span = duration(deadline.at);
        let due = match (deadline.clock, deadline.at < 0) {
            _ if deadline.is_never() => None,
            (ClockKind::Monotonic, _) => {
                deadline.key().to_key().ok().map(Instant::from_key).map(Due::At)
            }
            (ClockKind::Wall, true) => self.date.checked_sub(span).map(Due::AtWall),
            (ClockKind::Wall, false) => self.date.checked_add(span).map(Due::AtWall),
        };
        due.unwrap_or(Due::Never)
    }

    fn nanos_to_date(&self, date: SystemTime) -> Nanos {
        date.duration_since(self.date).map_or_else(|behind| -nanos(behind.duration()), nanos)
    }
}
