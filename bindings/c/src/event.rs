//! Events as C has them, and as the queues do.

use std::ffi::c_void;
use std::fmt;

use soonest::Time as _;

use crate::status::{Result, Status};

/// The priority that comes after all others.
pub const SOONEST_LOWEST_PRIORITY: u32 = 0xFFFF_FFFF;

/// Which member of `soonest_time` a queue or an agenda reads and writes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeType {
    /// Any `uint64_t`.
    U64 = 0,
    /// Any `int64_t`.
    I64 = 1,
    /// Any `double` but NaN. `-0.0` is the same time as `0.0`, and comes back as `0.0`.
    F64 = 2,
}

/// When an event is due. Use the member that `soonest_options.time_type` names.
#[repr(C)]
#[derive(Clone, Copy)]
pub union Time {
    /// For `SOONEST_TIME_TYPE_U64`.
    pub u64: u64,
    /// For `SOONEST_TIME_TYPE_I64`.
    pub i64: i64,
    /// For `SOONEST_TIME_TYPE_F64`.
    pub f64: f64,
}

/// An event. The library keeps its tag and its payload, and gives them back unchanged.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// When it is due.
    pub time: Time,
    /// Its place among the events of that time: the smaller number comes first.
    pub priority: u32,
    /// Any 32 bits, such as the kind of event.
    pub tag: u32,
    /// Any 64 bits, such as an index, or a pointer cast to `uintptr_t`.
    pub payload: u64,
}

/// Is called with an event that was cleared away, to free what its payload owns.
pub type Release = Option<unsafe extern "C" fn(event: &Event, context: *mut c_void)>;

/// Is called with a pending event, and answers what the function that takes it says.
pub type Predicate = Option<unsafe extern "C" fn(event: &Event, context: *mut c_void) -> bool>;

/// What a queue carries for C. Packed, it fills the gap beside the priority, so the tag is free.
#[repr(C, packed(4))]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Payload {
    tag: u32,
    pub(crate) bits: u64,
}

/// An event whose time is the key that sorts as its own time does. One queue so serves every type.
/// cbindgen:ignore
pub(crate) type Keyed = soonest::Event<Payload>;

impl Time {
    fn bits(self) -> u64 {
        // SAFETY: every member fills all eight bytes, and any eight bytes are a `u64`.
        unsafe { self.u64 }
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Time({:#x})", self.bits())
    }
}

impl TimeType {
    pub(crate) fn from_number(number: u32) -> Result<Self> {
        let known = [Self::U64, Self::I64, Self::F64].into_iter().find(|&it| it as u32 == number);
        known
            .ok_or_else(|| Status::UnknownTimeType.caused_by(format!("unknown time type {number}")))
    }

    #[inline(always)]
    pub(crate) fn key(self, time: Time) -> Result<u64> {
        let key = match self {
            Self::U64 => time.bits().to_key(),
            Self::I64 => time.bits().cast_signed().to_key(),
            Self::F64 => f64::from_bits(time.bits()).to_key(),
        };
        key.map_err(|_| Status::NotANumber.because(c"the time is not a number"))
    }

    #[inline(always)]
    pub(crate) fn encode(self, event: &Event) -> Result<Keyed> {
        let payload = Payload { tag: event.tag, bits: event.payload };
        Ok(Keyed::with_priority(self.key(event.time)?, event.priority, payload))
    }

    #[inline(always)]
    pub(crate) fn decode(self, event: Keyed) -> Event {
        let time = match self {
            Self::U64 => Time { u64: u64::from_key(event.time) },
            Self::I64 => Time { i64: i64::from_key(event.time) },
            Self::F64 => Time { f64: f64::from_key(event.time) },
        };
        Event {
            time,
            priority: event.priority,
            tag: event.payload.tag,
            payload: event.payload.bits,
        }
    }

    /// Refuses a batch, before any of it is added, if one of its times is NaN.
    pub(crate) fn check(self, events: &[Event]) -> Result {
        let Some(index) = events.iter().position(|event| self.key(event.time).is_err()) else {
            return Ok(());
        };
        Err(Status::NotANumber.caused_by(format!("the time of event {index} is not a number")))
    }
}

/// Calls `release`, if there is one, with each event.
///
/// # Safety
///
/// `release` can be called with `context`.
pub(crate) unsafe fn release_all(events: &[Event], release: Release, context: *mut c_void) {
    let Some(release) = release else { return };
    for event in events {
        // SAFETY: the caller vouches for the function and its context.
        unsafe { release(event, context) };
    }
}
