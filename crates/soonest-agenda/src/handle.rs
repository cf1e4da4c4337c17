use core::fmt;
use core::hash::{Hash, Hasher};
use core::num::NonZeroU64;

/// Names one event of an [`Agenda`](crate::Agenda), from its adding until it is removed or
/// cancelled.
///
/// After that it finds nothing, however many events follow. Nor does it find anything in another
/// agenda, except in a clone or a checkpoint that was made while its event was pending. Dropping a
/// handle cancels nothing.
///
/// Part of a handle is drawn at random, to tell agendas apart. `Hash` and printing leave that part
/// out, so a deterministic program stays so.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Handle {
    /// With `serial`, a 96-bit counter whose upper part starts at random.
    pub(crate) origin: NonZeroU64,
    /// How many events were added before this one, modulo 2^32.
    pub(crate) serial: u32,
    /// The slot that the event was first put in.
    pub(crate) home: u32,
}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial.hash(state);
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("serial", &self.serial).finish_non_exhaustive()
    }
}

/// `#` and the number of events that were added before this one, modulo 2^32.
impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.serial)
    }
}

/// Makes handles that no other mint makes, in this process or another.
#[derive(Debug)]
pub(crate) struct Mint {
    origin: NonZeroU64,
    serial: u32,
}

impl Mint {
    pub(crate) fn starting_at(serial: u32) -> Self {
        // The top bit is clear, so that counting up from here never overflows.
        Self { origin: NonZeroU64::MIN.saturating_add(random() >> 1), serial }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn next_serial(&self) -> u32 {
        self.serial
    }

    #[inline]
    pub(crate) fn issue(&mut self, home: u32) -> Handle {
        let handle = Handle { origin: self.origin, serial: self.serial, home };
        self.serial = self.serial.wrapping_add(1);
        if self.serial == 0 {
            self.carry();
        }
        handle
    }

    #[cold]
    fn carry(&mut self) {
        self.origin = self.origin.saturating_add(1);
    }

    /// If true, this mint made the handle. If false, it still may have, over 2^32 handles ago.
    #[inline]
    pub(crate) fn made_lately(&self, handle: Handle) -> bool {
        handle.origin == self.origin
    }
}

/// A clone goes its own way: neither honours the handles that the other makes from here on.
impl Clone for Mint {
    fn clone(&self) -> Self {
        Self::starting_at(self.serial)
    }
}

#[cfg(feature = "std")]
fn random() -> u64 {
    use core::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(())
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

    // Multiples of 2^64 divided by the golden ratio lie as far from each other as can be.
    let place = (&raw const DRAWS).addr() as u64;
    place.rotate_left(32).wrapping_add(draws as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_does_not_come_round_again_when_the_serial_wraps() {
        let mut mint = Mint::starting_at(0);
        let first = mint.issue(0);
        mint.serial = u32::MAX;
        mint.issue(0);
        let later = mint.issue(0);
        assert_eq!((later.serial, later.home), (first.serial, first.home));
        assert_ne!(later, first);
    }
}
