//! The exported functions of the agenda.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use soonest::AnyQueue;
use soonest::agenda::{self, Ticket};

use crate::event::{Keyed, Payload, release_all};
use crate::operations::{Operations, Typed};
use crate::options::Settings;
use crate::pointers::{array, hand_over, non_null, room};
use crate::status::{Result, guard};
use crate::trace::Tracer;
use crate::{Event, Options, Release, Status, Time};

/// A queue whose events can be looked up, moved and cancelled by a handle.
#[derive(Debug)]
pub struct Agenda(pub(crate) Typed<agenda::Agenda<Payload, AnyQueue<Ticket>, Tracer>>);

/// Names one event of one agenda, until it is removed or cancelled. After that it is stale for good,
/// as is a handle of all zeros.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Handle {
    /// The lower half of its bits.
    pub low: u64,
    /// The upper half of its bits.
    pub high: u64,
}

impl Handle {
    fn decode(self) -> Result<soonest::Handle> {
        soonest::Handle::from_bits(u128::from(self.high) << 64 | u128::from(self.low))
            .ok_or_else(stale)
    }
}

fn stale() -> Status {
    Status::StaleHandle.because(c"the handle's event is not pending in this agenda")
}

impl Agenda {
    pub(crate) fn new(settings: &Settings<'_>) -> Result<Self> {
        let agenda = agenda::Agenda::with_queue(AnyQueue::new(settings.backend));
        Ok(Self(Typed::new(agenda.with_listener(Tracer::new(settings)?), settings)))
    }

    pub(crate) fn finish_trace(&mut self) -> Result {
        self.0.keyed.listener_mut().finish()
    }

    #[inline(always)]
    fn add(&mut self, event: &Event, handle: &mut MaybeUninit<Handle>) -> Result {
        let Keyed { time, priority, payload } = self.0.time_type.encode(event)?;
        let bits = self.0.keyed.add_with_priority(time, priority, payload).to_bits();
        handle.write(Handle { low: bits as u64, high: (bits >> 64) as u64 });
        Ok(())
    }
}

/// As `soonest_queue_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_agenda_new(
    options: Option<&Options>,
    agenda: Option<&mut MaybeUninit<Option<Box<Agenda>>>>,
) -> Status {
    // SAFETY: by the header's contract, a string is null or ends in a zero.
    let new = || Agenda::new(&unsafe { Settings::read(options) }?);
    guard(|| hand_over(non_null!(agenda)?, new()))
}

/// As `soonest_queue_free`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_free(agenda: Option<Box<Agenda>>) {
    guard(|| {
        drop(agenda);
        Ok(())
    });
}

/// Tells the number of pending events.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_size(
    agenda: Option<&Agenda>,
    size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        non_null!(size)?.write(non_null!(agenda)?.0.len());
        Ok(())
    })
}

/// As `soonest_queue_reserve`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_reserve(agenda: Option<&mut Agenda>, additional: usize) -> Status {
    guard(|| non_null!(agenda)?.0.reserve(additional))
}

/// Adds an event, after all others of its time and priority, and tells its handle.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_add(
    agenda: Option<&mut Agenda>,
    event: Option<&Event>,
    handle: Option<&mut MaybeUninit<Handle>>,
) -> Status {
    guard(|| non_null!(agenda)?.add(non_null!(event)?, non_null!(handle)?))
}

/// As `soonest_queue_add_many`, and writes `count` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_agenda_add_many(
    agenda: Option<&mut Agenda>,
    events: *const Event,
    count: usize,
    handles: *mut Handle,
) -> Status {
    // SAFETY: by the header's contract, an array is null or as long as it is said to be, and no two
    // arguments overlap.
    let (events, handles) = unsafe { (array(events, count), room(handles, count)) };
    guard(|| {
        let (agenda, events) = (non_null!(agenda)?, non_null!(events)?);
        agenda.0.time_type.check(events)?;
        events
            .iter()
            .zip(non_null!(handles)?)
            .try_for_each(|(event, handle)| agenda.add(event, handle))
    })
}

/// Copies the handle's event, and leaves it in the agenda.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_get(
    agenda: Option<&Agenda>,
    handle: Handle,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| {
        let (Agenda(agenda), event) = (non_null!(agenda)?, non_null!(event)?);
        let found = agenda.keyed.get(handle.decode()?).ok_or_else(stale)?;
        event.write(agenda.time_type.decode(found.cloned()));
        Ok(())
    })
}

/// Cancels the handle's event, and gives it back unless `event` is null.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_cancel(
    agenda: Option<&mut Agenda>,
    handle: Handle,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| {
        let Agenda(agenda) = non_null!(agenda)?;
        let cancelled = agenda.keyed.remove(handle.decode()?).ok_or_else(stale)?;
        if let Some(event) = event {
            event.write(agenda.time_type.decode(cancelled));
        }
        Ok(())
    })
}

/// Moves the handle's event to `time`, where it goes last among its ties. It keeps its handle, and
/// also its priority if `priority` is null.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_reschedule(
    agenda: Option<&mut Agenda>,
    handle: Handle,
    time: Time,
    priority: Option<&u32>,
) -> Status {
    guard(|| {
        let Agenda(agenda) = non_null!(agenda)?;
        let key = agenda.time_type.key(time)?;
        let moved = agenda.keyed.try_reschedule(handle.decode()?, key, priority.copied());
        moved.expect("every backend holds every key and priority").then_some(()).ok_or_else(stale)
    })
}

/// As `soonest_queue_peek`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_peek(
    agenda: Option<&Agenda>,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| non_null!(agenda)?.0.peek(non_null!(event)?))
}

/// As `soonest_queue_remove_first`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_remove_first(
    agenda: Option<&mut Agenda>,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| non_null!(agenda)?.0.remove_first(non_null!(event)?))
}

/// As `soonest_queue_remove_due`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_remove_due(
    agenda: Option<&mut Agenda>,
    now: Time,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| non_null!(agenda)?.0.remove_due(now, non_null!(event)?))
}

/// As `soonest_queue_remove_many`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_agenda_remove_many(
    agenda: Option<&mut Agenda>,
    events: *mut Event,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: by the header's contract, an array is null or as long as it is said to be.
    let events = unsafe { room(events, capacity) };
    guard(|| {
        non_null!(count)?.write(non_null!(agenda)?.0.remove_many(non_null!(events)?));
        Ok(())
    })
}

/// As `soonest_queue_clear`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_agenda_clear(
    agenda: *mut Agenda,
    release: Release,
    context: *mut c_void,
) -> Status {
    guard(|| {
        // SAFETY: by the header's contract, the agenda is null or alive. This borrow ends before
        // `release` can make another.
        let agenda = unsafe { agenda.as_mut() };
        let events = non_null!(agenda)?.0.clear(release.is_some());
        // SAFETY: the caller gave the function and its context together.
        unsafe { release_all(&events, release, context) };
        Ok(())
    })
}

/// As `soonest_queue_finish_trace`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_finish_trace(agenda: Option<&mut Agenda>) -> Status {
    guard(|| non_null!(agenda)?.finish_trace())
}
