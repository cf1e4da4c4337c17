//! How the timer and the delay queue turn instants into an agenda's times, and back.

use std::time::{Duration, Instant};

/// Nanoseconds from an [`Epoch`], wide enough for any instant or interval.
pub type Nanos = i128;

/// [`Nanos`] as an agenda holds them, which reaches 292 years either way.
pub type Key = i64;

/// Stands for all that is further ahead. No reading of a clock reaches it, so nothing fires early.
pub const NEVER: Key = Key::MAX;

/// The nanoseconds in an interval.
#[inline]
pub fn nanos(duration: Duration) -> Nanos {
    duration.as_nanos() as Nanos
}

/// The length of a span between two keys, whichever its sign.
#[inline]
pub fn duration(span: Nanos) -> Duration {
    Duration::from_nanos(span.unsigned_abs().try_into().unwrap_or(u64::MAX))
}

/// The nearest key.
#[inline]
pub fn key(at: Nanos) -> Key {
    at.try_into().unwrap_or(if at < 0 { Key::MIN } else { NEVER })
}

/// What a clock is taken to show at most: just short of [`NEVER`].
#[inline]
pub fn reading(at: Nanos) -> Nanos {
    at.min(Nanos::from(NEVER - 1))
}

/// The instant from which a queue counts.
#[derive(Clone, Copy, Debug)]
pub struct Epoch(pub Instant);

impl Epoch {
    /// How far after the epoch an instant is.
    #[inline]
    pub fn nanos_to(self, instant: Instant) -> Nanos {
        instant.checked_duration_since(self.0).map_or_else(|| -nanos(self.0 - instant), nanos)
    }

    /// The instant that is so far after the epoch, if the system can express it.
    #[inline]
    pub fn instant(self, at: Nanos) -> Option<Instant> {
        if at < 0 { self.0.checked_sub(duration(at)) } else { self.0.checked_add(duration(at)) }
    }
}
