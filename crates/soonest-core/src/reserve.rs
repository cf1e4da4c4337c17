//! The error of making room ahead of time.

use alloc::collections;
use alloc::vec::Vec;
use core::{fmt, hint};

/// A queue could not make room for more events. It still has the events that it had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TryReserveError {
    /// That is more events than the queue can count, or more bytes than can be addressed.
    CapacityOverflow,
    /// The allocator refused the memory.
    OutOfMemory,
}

impl TryReserveError {
    /// Checks that a queue which holds `len` events, and at most `max_len`, can have `additional`
    /// more of `event_bytes` each.
    ///
    /// A system grants small allocations until it kills the process. So this asks for all of the
    /// bytes at once, and gives them back untouched, before a queue takes them piece by piece.
    ///
    /// # Errors
    ///
    /// If the queue cannot.
    pub fn check(
        len: usize,
        additional: usize,
        max_len: u64,
        event_bytes: usize,
    ) -> Result<(), Self> {
        let countable = len.checked_add(additional).is_some_and(|len| len as u64 <= max_len);
        let bytes =
            additional.checked_mul(event_bytes).filter(|&bytes| isize::try_from(bytes).is_ok());
        let bytes = bytes.filter(|_| countable).ok_or(Self::CapacityOverflow)?;
        /// Less than this is never what exhausts a system, and is not worth the asking.
        const LARGE: usize = 1 << 26;
        if bytes >= LARGE {
            let mut probe = Vec::<u8>::new();
            probe.try_reserve_exact(bytes)?;
            hint::black_box(probe);
        }
        Ok(())
    }
}

impl From<collections::TryReserveError> for TryReserveError {
    fn from(_: collections::TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl fmt::Display for TryReserveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CapacityOverflow => "capacity overflow: the queue cannot hold so many events",
            Self::OutOfMemory => "the allocator refused the memory",
        })
    }
}

impl core::error::Error for TryReserveError {}
