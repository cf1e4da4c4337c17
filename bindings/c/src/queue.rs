//! The exported functions of the queue.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use soonest::AnyQueue;

use crate::backing::{Backing, call};
use crate::event::{Payload, release_all};
use crate::operations::{Operations, Typed};
use crate::options::Settings;
use crate::pointers::{array, hand_over, non_null, room};
use crate::status::{Result, guard};
use crate::{Event, Options, Predicate, Release, Status, Time};

/// Events in order: by time, then by priority, then in the order of adding.
#[derive(Debug)]
pub struct Queue(Backing<soonest::Queue<Payload>, dyn Operations>);

impl Queue {
    fn new(settings: &Settings<'_>) -> Result<Self> {
        Ok(Self(if settings.are_usual() {
            Backing::Usual(Typed::new(soonest::Queue::new(), settings))
        } else if settings.trace.is_none() {
            Backing::Other(Box::new(Typed::new(AnyQueue::new(settings.backend), settings)))
        } else {
            // A recording names events by their handles, so it needs an agenda.
            Backing::Other(Box::new(settings.any_agenda()?))
        }))
    }
}

/// Makes an empty queue, or sets `*queue` to null. A null `options` means the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_queue_new(
    options: Option<&Options>,
    queue: Option<&mut MaybeUninit<Option<Box<Queue>>>>,
) -> Status {
    // SAFETY: by the header's contract, a string is null or ends in a zero.
    let new = || Queue::new(&unsafe { Settings::read(options) }?);
    guard(|| hand_over(non_null!(queue)?, new()))
}

/// Frees a queue, unless it is null. This finishes its trace, and prints any error of that to
/// standard error.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_free(queue: Option<Box<Queue>>) {
    guard(|| {
        drop(queue);
        Ok(())
    });
}

/// Tells the number of events.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_size(
    queue: Option<&Queue>,
    size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        non_null!(size)?.write(call!(&non_null!(queue)?.0, len()));
        Ok(())
    })
}

/// Allocates the room for `additional` more events.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_reserve(queue: Option<&mut Queue>, additional: usize) -> Status {
    guard(|| call!(&mut non_null!(queue)?.0, reserve(additional)))
}

/// Adds an event, after all others of its time and priority.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_add(queue: Option<&mut Queue>, event: Option<&Event>) -> Status {
    guard(|| call!(&mut non_null!(queue)?.0, add(non_null!(event)?)))
}

/// Adds `count` events in turn, or none of them if one has a time that is NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_queue_add_many(
    queue: Option<&mut Queue>,
    events: *const Event,
    count: usize,
) -> Status {
    // SAFETY: by the header's contract, an array is null or as long as it is said to be.
    let events = unsafe { array(events, count) };
    guard(|| call!(&mut non_null!(queue)?.0, add_many(non_null!(events)?)))
}

/// Copies the first event, and leaves it in the queue.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_peek(
    queue: Option<&Queue>,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&non_null!(queue)?.0, peek(non_null!(event)?)))
}

/// Copies the first few events in order, and tells how many: those that cost nothing to know, up to
/// `capacity`. With room for one, there is at least one unless the queue is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_queue_upcoming(
    queue: Option<&Queue>,
    events: *mut Event,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: by the header's contract, an array is null or as long as it is said to be.
    let events = unsafe { room(events, capacity) };
    guard(|| {
        non_null!(count)?.write(call!(&non_null!(queue)?.0, upcoming(non_null!(events)?)));
        Ok(())
    })
}

/// Removes the first event.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_remove_first(
    queue: Option<&mut Queue>,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&mut non_null!(queue)?.0, remove_first(non_null!(event)?)))
}

/// Removes the first event, if its time is `now` or earlier.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_remove_due(
    queue: Option<&mut Queue>,
    now: Time,
    event: Option<&mut MaybeUninit<Event>>,
) -> Status {
    guard(|| call!(&mut non_null!(queue)?.0, remove_due(now, non_null!(event)?)))
}

/// Removes the first `capacity` events in order, or all if there are fewer, and tells how many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_queue_remove_many(
    queue: Option<&mut Queue>,
    events: *mut Event,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: by the header's contract, an array is null or as long as it is said to be.
    let events = unsafe { room(events, capacity) };
    guard(|| {
        non_null!(count)?.write(call!(&mut non_null!(queue)?.0, remove_many(non_null!(events)?)));
        Ok(())
    })
}

/// Removes every event. Then it calls `release`, unless that is null, with each of them in any order
/// and with `context`. The function may use the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_queue_clear(
    queue: *mut Queue,
    release: Release,
    context: *mut c_void,
) -> Status {
    guard(|| {
        // SAFETY: by the header's contract, the queue is null or alive. This borrow ends before
        // `release` can make another.
        let queue = unsafe { queue.as_mut() };
        let events = call!(&mut non_null!(queue)?.0, clear(release.is_some()));
        // SAFETY: the caller gave the function and its context together.
        unsafe { release_all(&events, release, context) };
        Ok(())
    })
}

/// Calls `visit` with each event in order, and with `context`, until it returns false. It works on a
/// copy of the events, so the function may use the queue. O(n log n).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_queue_for_each(
    queue: *const Queue,
    visit: Predicate,
    context: *mut c_void,
) -> Status {
    guard(|| {
        // SAFETY: by the header's contract, the queue is null or alive. This borrow ends before
        // `visit` can make another.
        let queue = unsafe { queue.as_ref() };
        let (events, visit) = (call!(&non_null!(queue)?.0, in_order()), non_null!(visit)?);
        // SAFETY: the caller gave the function and its context together.
        events.iter().all(|event| unsafe { visit(event, context) });
        Ok(())
    })
}

/// Removes each event for which `erase` returns true. That is called once for each, in any order, and
/// must not use the queue. Then `release` is called as by `soonest_queue_clear`. Both get `context`.
/// O(n).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn soonest_queue_erase_if(
    queue: *mut Queue,
    erase: Predicate,
    release: Release,
    context: *mut c_void,
) -> Status {
    guard(|| {
        // SAFETY: by the header's contract, the queue is null or alive, and `erase` does not use it.
        // This borrow ends before `release` can make another.
        let (queue, erase) = (unsafe { queue.as_mut() }, non_null!(erase)?);
        // SAFETY: the caller gave both functions and their context together.
        unsafe {
            let events =
                call!(&mut non_null!(queue)?.0, erase_if(&mut |event| erase(event, context)));
            release_all(&events, release, context);
        }
        Ok(())
    })
}

/// Gives back the memory that the present events do not need.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_shrink_to_fit(queue: Option<&mut Queue>) -> Status {
    guard(|| {
        call!(&mut non_null!(queue)?.0, shrink_to_fit());
        Ok(())
    })
}

/// Ends the trace, if there is one, and fails if any of it could not be written. The queue works on.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_queue_finish_trace(queue: Option<&mut Queue>) -> Status {
    guard(|| call!(&mut non_null!(queue)?.0, finish_trace()))
}
