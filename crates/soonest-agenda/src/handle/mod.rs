//! The name by which a program finds an event again.

#[cfg(feature = "serde")]
mod stored;

use core::fmt;
use core::hash::{Hash, Hasher};
use core::num::NonZeroU64;

/// Names one event of an [`Agenda`](crate::Agenda), from its adding until it is removed or
/// cancelled.
///
/// After that it finds nothing, however many events follow. Nor does it find anything in another
/// agenda, except in a clone or a checkpoint that was made while its event was pending. Dropping a
/// handle cancels nothing. An agenda that a forked process inherits is the same agenda in both.
///
/// The handles of an agenda sort in the order in which their events were added, which starts over
/// after 2^32 adds. Part of a handle is drawn at random, to tell agendas apart. `Hash` and printing
/// leave that part out, and `Ord` looks at it last, so a deterministic program stays so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle {
    /// The [serial](Self::serial) and the [slot](Self::slot). With two fields and not three, a handle
    /// is passed in registers.
    number: u64,
    /// Tells agendas apart, and counts up whenever the serial wraps.
    pub(crate) origin: NonZeroU64,
}

impl Handle {
    /// Fills the gaps in a table of handles.
    pub(crate) const UNUSED: Self = Self::new(NonZeroU64::MAX, 0, 0);

    #[inline]
    pub(crate) const fn new(origin: NonZeroU64, serial: u32, slot: u32) -> Self {
        Self { number: (serial as u64) << 32 | slot as u64, origin }
    }

    /// How many events were added before this one, modulo 2^32.
    #[inline]
    pub(crate) const fn serial(self) -> u32 {
        (self.number >> 32) as u32
    }

    /// The slot that the event was first put in.
    #[inline]
    pub(crate) const fn slot(self) -> u32 {
        self.number as u32
    }

    /// The handle as a number, to keep where a Rust type cannot go. It is never zero.
    ///
    /// ```
    /// # use soonest_agenda::Handle;
    /// # let mut agenda = soonest_agenda::Agenda::<_, soonest_heap::HeapQueue<_>>::new();
    /// let handle = agenda.add(30, "timeout");
    /// assert_eq!(Handle::from_bits(handle.to_bits()), Some(handle));
    /// ```
    #[inline]
    pub const fn to_bits(self) -> u128 {
        let (origin, serial, slot) = self.to_parts();
        (origin as u128) << 64 | (serial as u128) << 32 | slot as u128
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for, or `None` if no handle
    /// could have it. A number that was made up is harmless: at worst it finds some event.
    ///
    /// ```
    /// assert_eq!(soonest::agenda::Handle::from_bits(0), None);
    /// ```
    #[inline]
    pub const fn from_bits(bits: u128) -> Option<Self> {
        Self::from_parts(((bits >> 64) as u64, (bits >> 32) as u32, bits as u32))
    }

    pub(crate) const fn to_parts(self) -> (u64, u32, u32) {
        (self.origin.get(), self.serial(), self.slot())
    }

    pub(crate) const fn from_parts((origin, serial, slot): (u64, u32, u32)) -> Option<Self> {
        let Some(origin) = NonZeroU64::new(origin) else { return None };
        Some(Self::new(origin, serial, slot))
    }
}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.serial().hash(state);
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("serial", &self.serial()).finish_non_exhaustive()
    }
}

/// `#` and the number of events that were added before this one, modulo 2^32.
impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.serial())
    }
}
