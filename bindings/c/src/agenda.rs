//! The exported functions of the agenda.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use crate::backing::{Backing, call};
use crate::event::{Payload, release_all};
use crate::handles::Handles;
use crate::operations::{Operations, Typed};
use crate::options::Settings;
use crate::pointers::{array, hand_over, non_null, room};
use crate::status::{Result, guard};
use crate::{Event, Handle, Options, Predicate, Release, Status, Time};

/// A queue whose events can be looked up, moved and cancelled by a handle.
#[derive(Debug)]
pub struct Agenda(Backing<soonest::Agenda<Payload>, dyn Handles>);

impl Agenda {
    fn new(settings: &Settings<'_>) -> Result<Self> {
        Ok(Self(if settings.are_usual() {
            Backing::Usual(Typed::new(soonest::Agenda::new(), settings))
        } else {
            Backing::Other(Box::new(settings.any_agenda()?))
        }))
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
        non_null!(size)?.write(call!(&non_null!(agenda)?.0, len()));
        Ok(())
    })
}

/// As `soonest_queue_reserve`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_reserve(agenda: Option<&mut Agenda>, additional: usize) -> Status {
    guard(|| call!(&mut non_null!(agenda)?.0, reserve(additional)))
}

/// Adds an event, after all others of its time and priority, and tells its handle.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_add(
    agenda: Option<&mut Agenda>,
    event: Option<&Event>,
    handle: Option<&mut MaybeUninit<Handle>>,
) -> Status {
    guard(|| call!(&mut non_null!(agenda)?.0, add_named(non_null!(event)?, non_null!(handle)?)))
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
        call!(&mut non_null!(agenda)?.0, add_many_named(non_null!(events)?, non_null!(handles)?))
    })
}

/// Copies the handle's event, and leaves it in the agenda.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_get(
    agenda: Option<&Agenda>,
    handle: Handle,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&non_null!(agenda)?.0, get(handle, non_null!(event)?)))
}

/// Cancels the handle's event, and gives it back unless `event` is null.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_cancel(
    agenda: Option<&mut Agenda>,
    handle: Handle,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&mut non_null!(agenda)?.0, cancel(handle, event)))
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
    guard(|| call!(&mut non_null!(agenda)?.0, reschedule(handle, time, priority.copied())))
}

/// As `soonest_queue_peek`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_peek(
    agenda: Option<&Agenda>,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&non_null!(agenda)?.0, peek(non_null!(event)?)))
}

/// As `soonest_queue_remove_first`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_remove_first(
    agenda: Option<&mut Agenda>,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&mut non_null!(agenda)?.0, remove_first(non_null!(event)?)))
}

/// As `soonest_queue_remove_due`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_remove_due(
    agenda: Option<&mut Agenda>,
    now: Time,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&mut non_null!(agenda)?.0, remove_due(now, non_null!(event)?)))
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
        non_null!(count)?.write(call!(&mut non_null!(agenda)?.0, remove_many(non_null!(events)?)));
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
        let events = call!(&mut non_null!(agenda)?.0, clear(release.is_some()));
        // SAFETY: the caller gave the function and its context together.
        unsafe { release_all(&events, release, context) };
        Ok(())
    })
}

/// As `soonest_queue_for_each`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_agenda_for_each(
    agenda: *const Agenda,
    visit: Predicate,
    context: *mut c_void,
) -> Status {
    guard(|| {
        // SAFETY: by the header's contract, the agenda is null or alive. This borrow ends before
        // `visit` can make another.
        let agenda = unsafe { agenda.as_ref() };
        let (events, visit) = (call!(&non_null!(agenda)?.0, in_order()), non_null!(visit)?);
        // SAFETY: the caller gave the function and its context together.
        events.iter().all(|event| unsafe { visit(event, context) });
        Ok(())
    })
}

/// As `soonest_queue_erase_if`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_agenda_erase_if(
    agenda: *mut Agenda,
    erase: Predicate,
    release: Release,
    context: *mut c_void,
) -> Status {
    guard(|| {
        // SAFETY: by the header's contract, the agenda is null or alive, and `erase` does not use it.
        // This borrow ends before `release` can make another.
        let (agenda, erase) = (unsafe { agenda.as_mut() }, non_null!(erase)?);
        // SAFETY: the caller gave both functions and their context together.
        unsafe {
            let events =
                call!(&mut non_null!(agenda)?.0, erase_if(&mut |event| erase(event, context)));
            release_all(&events, release, context);
        }
        Ok(())
    })
}

/// As `soonest_queue_shrink_to_fit`. Handles stay good.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_shrink_to_fit(agenda: Option<&mut Agenda>) -> Status {
    guard(|| {
        call!(&mut non_null!(agenda)?.0, shrink_to_fit());
        Ok(())
    })
}

/// As `soonest_queue_finish_trace`.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_agenda_finish_trace(agenda: Option<&mut Agenda>) -> Status {
    guard(|| call!(&mut non_null!(agenda)?.0, finish_trace()))
}
