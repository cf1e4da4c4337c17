//! Moments on the two clocks, as nanoseconds from the making of the queue.

use std::time::SystemTime;

use soonest_agenda::instants::{self, Epoch};
pub(crate) use soonest_agenda::instants::{Key, NEVER, Nanos, duration, nanos};

use crate::{Clock, Due, When};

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
        instants::key(self.at)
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
    epoch: Epoch,
    date: SystemTime,
}

impl Origin {
    pub(crate) fn new(clock: Box<dyn Clock>) -> Self {
        Self { epoch: Epoch(clock.now()), date: clock.date(), clock }
    }

    /// What the clocks show now.
    pub(crate) fn read(&self) -> Reading {
        Reading {
            monotonic: instants::reading(self.epoch.nanos_to(self.clock.now())),
            wall: instants::reading(self.nanos_to_date(self.clock.date())),
        }
    }

    /// Only an interval needs the clock to be read.
    #[inline(always)]
    pub(crate) fn deadline(&self, when: When) -> Deadline {
        let (clock, at) = match when {
            When::After(interval) => {
                (ClockKind::Monotonic, self.epoch.nanos_to(self.clock.now()) + nanos(interval))
            }
            When::At(instant) => (ClockKind::Monotonic, self.epoch.nanos_to(instant)),
            When::AtWall(date) => (ClockKind::Wall, self.nanos_to_date(date)),
        };
        Deadline { clock, at }
    }

    /// A deadline as callers are told it. The clock is not read.
    pub(crate) fn due(&self, deadline: Deadline) -> Due {
        let span = duration(deadline.at);
        let due = match (deadline.clock, deadline.at < 0) {
            _ if deadline.is_never() => None,
            (ClockKind::Monotonic, _) => self.epoch.instant(deadline.at).map(Due::At),
            (ClockKind::Wall, true) => self.date.checked_sub(span).map(Due::AtWall),
            (ClockKind::Wall, false) => self.date.checked_add(span).map(Due::AtWall),
        };
        due.unwrap_or(Due::Never)
    }

    fn nanos_to_date(&self, date: SystemTime) -> Nanos {
        date.duration_since(self.date).map_or_else(|behind| -nanos(behind.duration()), nanos)
    }
}
