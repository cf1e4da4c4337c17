//! Where handles come from, and what tells those of one agenda from those of another.
//!
//! A generator counts up from an *origin*, which is drawn at random unless the agenda was given an
//! identity. In that case every origin follows from the identity, and equal runs make equal
//! handles.

use core::num::NonZeroU64;

use crate::Handle;

/// Makes handles, and never the same one twice.
#[derive(Debug)]
pub(crate) struct HandleGenerator {
    pub(crate) origin: NonZeroU64,
    /// The serial of the next handle.
    pub(crate) serial: u32,
    pub(crate) has_identity: bool,
}

impl HandleGenerator {
    /// A generator whose handles no other makes, in this process or another.
    pub(crate) fn random(serial: u32) -> Self {
        Self { origin: origin_from(random()), serial, has_identity: false }
    }

    pub(crate) fn with_identity(identity: u64, serial: u32) -> Self {
        Self { origin: origin_from(spread(identity)), serial, has_identity: true }
    }

    /// The generator for a copy of the agenda. Neither makes a handle that the other makes.
    pub(crate) fn fork(&self) -> Self {
        if self.has_identity {
            Self::with_identity(spread(self.origin.get()) ^ u64::from(self.serial), self.serial)
        } else {
            Self::random(self.serial)
        }
    }

    /// The generator to go on with, for which no earlier handle was [made
    /// lately](Self::made_lately).
    #[cold]
    pub(crate) fn successor(&self) -> Self {
        Self { origin: self.origin.saturating_add(1), ..*self }
    }

    #[inline]
    pub(crate) fn issue(&mut self, slot: u32) -> Handle {
        let handle = Handle::new(self.origin, self.serial, slot);
        self.serial = self.serial.wrapping_add(1);
        if self.serial == 0 {
            *self = self.successor();
        }
        handle
    }

    /// If true, this generator made the handle. If false, it still may have, under an earlier
    /// origin.
    #[inline]
    pub(crate) fn made_lately(&self, handle: Handle) -> bool {
        handle.origin == self.origin
    }

    /// Of this generator's last 2^31 origins, the one that ends in these 31 bits.
    #[inline]
    pub(crate) fn recent_origin(&self, low_bits: u32) -> Option<NonZeroU64> {
        let age = (self.origin.get() as u32).wrapping_sub(low_bits) % (1 << 31);
        NonZeroU64::new(self.origin.get().wrapping_sub(age.into()))
    }
}

/// The top bit is dropped, so that counting up from an origin never overflows.
fn origin_from(bits: u64) -> NonZeroU64 {
    NonZeroU64::MIN.saturating_add(bits >> 1)
}

/// Maps numbers that are close to numbers that are far apart: the multiples of 2^64 divided by the
/// golden ratio lie as far from each other as can be.
pub(crate) fn spread(number: u64) -> u64 {
    number.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[cfg(feature = "std")]
fn random() -> u64 {
    use core::hash::BuildHasher;
    // A forked process inherits the keys of `RandomState`. Its id tells it from those beside it, and the
    // time from an earlier one that had that id.
    #[cfg(unix)]
    let process = (std::process::id(), std::time::Instant::now());
    #[cfg(not(unix))]
    let process = ();
    std::hash::RandomState::new().hash_one(process)
}

/// Without an operating system to ask, a count tells apart the agendas of one process, and the
/// count's address, where addresses are randomized, those of different ones.
#[cfg(not(feature = "std"))]
fn random() -> u64 {
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    static DRAWS: AtomicUsize = AtomicUsize::new(0);

    #[cfg(target_has_atomic = "ptr")]
    let draws = DRAWS.fetch_add(1, Relaxed);
    #[cfg(not(target_has_atomic = "ptr"))]
    let draws = DRAWS.load(Relaxed);
    #[cfg(not(target_has_atomic = "ptr"))]
    DRAWS.store(draws.wrapping_add(1), Relaxed);

    let address = (&raw const DRAWS).addr() as u64;
    spread(address.rotate_left(32).wrapping_add(draws as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_does_not_come_round_again_when_the_serial_wraps() {
        let mut generator = HandleGenerator::random(0);
        let first = generator.issue(0);
        generator.serial = u32::MAX;
        generator.issue(0);
        let later = generator.issue(0);
        assert_eq!((later.serial(), later.slot()), (first.serial(), first.slot()));
        assert_ne!(later, first);
    }
}
