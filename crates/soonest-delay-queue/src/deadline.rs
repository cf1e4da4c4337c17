//! Deadlines as the keys of their instants. One that is out of range takes the nearest key.

use std::time::Duration;

use soonest_agenda::{Time, TimeError};
use tokio::time::Instant;

pub(crate) type Deadline = u64;

/// Stands for all that is further ahead.
pub(crate) const NEVER: Deadline = Deadline::MAX;

#[inline]
pub(crate) fn at(instant: Instant) -> Deadline {
    let key = instant.into_std().to_key();
    key.unwrap_or_else(|error| if error == TimeError::TooEarly { 0 } else { NEVER })
}

#[inline]
pub(crate) fn after(timeout: Duration) -> Deadline {
    at(Instant::now()).saturating_add(timeout.to_key().unwrap_or(NEVER))
}

/// It stays short of [`NEVER`], so that nothing expires early.
#[inline]
pub(crate) fn now() -> Deadline {
    at(Instant::now()).min(NEVER - 1)
}

#[inline]
pub(crate) fn instant(deadline: Deadline) -> Instant {
    std::time::Instant::from_key(deadline).into()
}
