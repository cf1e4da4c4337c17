//! The times that the system's two clocks show. Each has a key for 292 years either side of an epoch.

use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use super::{Reversible, Time, TimeError};

/// The key of an epoch.
const MIDDLE: u64 = 1 << 63;

/// The earliest instant that has a key, and that key. To count from there takes no branch on a sign.
static FIRST: LazyLock<(Instant, u64)> = LazyLock::new(|| {
    let epoch = Instant::now();
    // Some systems cannot express an instant from before they started.
    let is_expressible = |back: &u64| epoch.checked_sub(Duration::from_nanos(*back)).is_some();
    let with_bit =
        |back: u64, bit: u32| Some(back | 1 << bit).filter(is_expressible).unwrap_or(back);
    let back =
        Some(MIDDLE).filter(is_expressible).unwrap_or_else(|| (0..63).rev().fold(0, with_bit));
    (epoch - Duration::from_nanos(back), MIDDLE - back)
});

/// The epoch is the moment when the process first asks for a key.
impl Time for Instant {
    /// Using this is an error, since no constant can hold an instant.
    const MAX: Self = panic!("no constant can hold an `Instant`: call `Time::latest`");
    const IS_PORTABLE: bool = false;

    #[inline]
    fn latest() -> Self {
        Self::from_key(u64::MAX)
    }

    #[inline]
    fn to_key(self) -> Result<u64, TimeError> {
        let (first, first_key) = *FIRST;
        if self < first {
            return Err(TimeError::TooEarly);
        }
        self.duration_since(first).to_key()?.checked_add(first_key).ok_or(TimeError::TooLate)
    }

    #[inline]
    fn from_key(key: u64) -> Self {
        let (first, first_key) = *FIRST;
        first + Duration::from_nanos(key.saturating_sub(first_key))
    }

    fn kind() -> &'static str {
        "Instant"
    }
}

impl Reversible for Instant {
    /// Using this is an error, since no constant can hold an instant.
    const MIN: Self = panic!("no constant can hold an `Instant`: call `Reversible::earliest`");

    #[inline]
    fn earliest() -> Self {
        FIRST.0
    }

    fn reversed_kind() -> &'static str {
        "Reverse<Instant>"
    }
}

/// The epoch is that of Unix, so the range is from 1677 to 2262.
impl Time for SystemTime {
    /// Using this is an error, since no constant can hold that date.
    const MAX: Self = panic!("no constant can hold this `SystemTime`: call `Time::latest`");

    #[inline]
    fn latest() -> Self {
        Self::from_key(u64::MAX)
    }

    #[inline]
    fn to_key(self) -> Result<u64, TimeError> {
        match self.duration_since(Self::UNIX_EPOCH) {
            Ok(since) => MIDDLE.checked_add(since.to_key()?).ok_or(TimeError::TooLate),
            Err(before) => {
                let back = before.duration().to_key().ok();
                back.and_then(|back| MIDDLE.checked_sub(back)).ok_or(TimeError::TooEarly)
            }
        }
    }

    #[inline]
    fn from_key(key: u64) -> Self {
        let span = Duration::from_nanos(key.abs_diff(MIDDLE));
        if key >= MIDDLE {
            Self::UNIX_EPOCH + span
        } else {
            // A system that has no dates before 1970 gave no such key.
            Self::UNIX_EPOCH.checked_sub(span).unwrap_or(Self::UNIX_EPOCH)
        }
    }

    fn kind() -> &'static str {
        "SystemTime"
    }
}

impl Reversible for SystemTime {
    /// Using this is an error, since no constant can hold that date.
    const MIN: Self = panic!("no constant can hold this `SystemTime`: call `Reversible::earliest`");

    #[inline]
    fn earliest() -> Self {
        Self::from_key(0)
    }

    fn reversed_kind() -> &'static str {
        "Reverse<SystemTime>"
    }
}
