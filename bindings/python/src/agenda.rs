//! `soonest.Agenda`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::container::{self, Container, Event, Payload, Priority};
use crate::handle::Handle;
use crate::protocols;
use crate::time::Time;
use crate::timeline::Timeline;

/// A queue whose events can be looked up, moved and cancelled by a `Handle`.
///
/// An event is a tuple `(time, priority, payload)`. The agenda starts with those of `events`.
#[pyclass(module = "soonest", generic, subclass, weakref)]
#[derive(Default)]
pub struct Agenda(Timeline<soonest::Agenda<Payload>>);

impl Container for Agenda {
    type Events = soonest::Agenda<Payload>;

    #[inline(always)]
    fn timeline(&mut self) -> &mut Timeline<Self::Events> {
        &mut self.0
    }
}

#[pymethods]
impl Agenda {
    // A subclass may have any arguments.
    #[new]
    #[pyo3(signature = (*_arguments, **_keywords), text_signature = "(events=None)")]
    fn new(_arguments: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> Self {
        Self::default()
    }

    #[pyo3(signature = (events = None))]
    fn __init__(slf: &Bound<'_, Self>, events: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        Self::refill(slf, events)
    }

    /// Adds an event, after all others of its time and priority, and returns its handle.
    #[pyo3(signature = (time, payload, priority = Priority::LOWEST))]
    #[inline(always)]
    fn add(
        slf: &Bound<'_, Self>,
        time: &Bound<'_, PyAny>,
        payload: &Bound<'_, PyAny>,
        priority: Priority,
    ) -> PyResult<Handle> {
        let time = Time::new(time)?;
        let handle = Self::with(slf, |timeline| {
            timeline.add(time, payload, priority, soonest::Agenda::add_with_priority)
        });
        handle.map(Handle).ok_or_else(|| container::inexact(slf.py(), time))
    }

    /// Adds each `(time, priority, payload)` of an iterable, or none if one is refused.
    fn extend(slf: &Bound<'_, Self>, events: &Bound<'_, PyAny>) -> PyResult<()> {
        Self::add_all(slf, events)
    }

    /// Removes and returns the handle's event, or returns `None` if it is no longer pending.
    fn cancel(slf: &Bound<'_, Self>, handle: &Handle) -> Option<Event> {
        Self::with(slf, |timeline| {
            timeline.before_removal();
            timeline.events.remove(handle.0).map(|event| timeline.give(event))
        })
    }

    /// Moves the handle's event behind all others of its new time and priority, and returns whether
    /// it was pending. It keeps its handle, and its priority unless one is given.
    #[pyo3(signature = (handle, time, priority = None))]
    fn reschedule(
        slf: &Bound<'_, Self>,
        handle: &Handle,
        time: &Bound<'_, PyAny>,
        priority: Option<Priority>,
    ) -> PyResult<bool> {
        let time = Time::new(time)?;
        let pending = Self::with(slf, |timeline| move_event(timeline, handle.0, time, priority));
        pending.ok_or_else(|| container::inexact(slf.py(), time))
    }

    /// The handle's event, or `None` if it is no longer pending.
    fn get(slf: &Bound<'_, Self>, handle: &Handle) -> Option<Event> {
        Self::with(slf, |timeline| {
            timeline.events.get(handle.0).map(|event| timeline.show(slf.py(), event))
        })
    }

    /// Removes and returns the first event. Raises `IndexError` if there is none.
    fn remove_first(slf: &Bound<'_, Self>) -> PyResult<Event> {
        Self::with(slf, |timeline| timeline.remove_first(slf.py()))
    }

    /// Removes and returns the first event if its time is `now` or earlier, or else returns `None`.
    fn remove_due(slf: &Bound<'_, Self>, now: &Bound<'_, PyAny>) -> PyResult<Option<Event>> {
        let now = Time::new(now)?;
        Ok(Self::with(slf, |timeline| timeline.remove_due(slf.py(), now)))
    }

    /// The first event, left in the agenda. Raises `IndexError` if there is none.
    fn peek(slf: &Bound<'_, Self>) -> PyResult<Event> {
        Self::with(slf, |timeline| timeline.peek(slf.py()))
    }

    /// The time of the first event, or `None`.
    fn first_time(slf: &Bound<'_, Self>) -> Option<Time> {
        Self::with(slf, |timeline| timeline.first_time())
    }

    /// The handle of the first event, or `None`.
    fn first_handle(slf: &Bound<'_, Self>) -> Option<Handle> {
        Self::with(slf, |timeline| timeline.events.first_handle().map(Handle))
    }

    /// A list of `(handle, event)` for every event, in order.
    fn entries(slf: &Bound<'_, Self>) -> Vec<(Handle, Event)> {
        Self::with(slf, |timeline| {
            let entries = timeline.events.entries_in_order();
            entries
                .map(|(handle, event)| (Handle(handle), timeline.show(slf.py(), event)))
                .collect()
        })
    }

    /// Drops every event.
    fn clear(slf: &Bound<'_, Self>) {
        Self::drop_all(slf);
    }

    /// An agenda of the same events, which shares their payloads and honours their handles.
    fn copy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        protocols::copy(slf)
    }

    fn __contains__(slf: &Bound<'_, Self>, item: &Bound<'_, PyAny>) -> bool {
        let handle = item.cast::<Handle>().map(|handle| handle.get().0);
        handle.is_ok_and(|handle| Self::with(slf, |timeline| timeline.events.contains(handle)))
    }

    fn __len__(slf: &Bound<'_, Self>) -> usize {
        Self::len(slf)
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        Self::snapshot(slf)?.try_iter()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        protocols::repr(slf)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        protocols::equal(slf, other)
    }

    fn __sizeof__(slf: &Bound<'_, Self>) -> usize {
        size_of::<Self>() + Self::with(slf, |timeline| timeline.events.allocated_bytes())
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        protocols::reduce(slf)
    }

    // The events are soonest's own checkpoint, which keeps the handles, and the payloads in order.
    fn __getstate__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let events = Self::with(slf, |timeline| {
            let checkpoint = postcard::to_allocvec(timeline).expect("memory takes any checkpoint");
            let events = timeline.events.iter_in_order();
            let payloads = events.map(|event| event.payload.object.clone_ref(slf.py()));
            (checkpoint, payloads.collect::<Vec<_>>())
        });
        protocols::state(slf, events)
    }

    fn __setstate__<'py>(slf: &Bound<'py, Self>, state: &Bound<'py, PyAny>) -> PyResult<()> {
        protocols::restore(slf, state, |events| {
            let (checkpoint, payloads): (Vec<u8>, _) = events.extract()?;
            let mut other = load(&checkpoint, payloads)?;
            Self::with(slf, |timeline| std::mem::swap(timeline, &mut other.0));
            Ok(())
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.0.traverse(visit)
    }

    fn __clear__(slf: &Bound<'_, Self>) {
        Self::clear(slf);
    }
}

impl Drop for Agenda {
    fn drop(&mut self) {
        self.0.release();
    }
}

/// Returns whether the event was pending, or `None` if its new time has no key.
#[inline]
fn move_event(
    timeline: &mut Timeline<soonest::Agenda<Payload>>,
    handle: soonest::Handle,
    time: Time,
    priority: Option<Priority>,
) -> Option<bool> {
    let key = timeline.key(time)?;
    let Some(event) = timeline.events.get_mut(handle) else { return Some(false) };
    event.payload.form = time.form();
    timeline.events.try_reschedule(handle, key, priority.map(|priority| priority.0)).ok()
}

fn load(checkpoint: &[u8], payloads: Vec<Py<PyAny>>) -> PyResult<Agenda> {
    let loaded = postcard::from_bytes(checkpoint).ok().map(Agenda);
    let mut loaded = loaded
        .filter(|agenda| agenda.0.events.len() == payloads.len())
        .ok_or_else(|| PyValueError::new_err("the pickled agenda is damaged"))?;
    let events = &mut loaded.0.events;
    let handles: Vec<_> = events.entries_in_order().map(|(handle, _)| handle).collect();
    for (handle, object) in handles.into_iter().zip(payloads) {
        events.get_mut(handle).expect("it was just listed").payload.object = object;
    }
    Ok(loaded)
}
