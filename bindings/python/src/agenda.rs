//! `soonest.Agenda`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::container::{self, Event, Payload, Priority};
use crate::handle::Handle;
use crate::time::Time;
use crate::timeline::Timeline;

/// A queue whose events can be looked up, moved and cancelled by a `Handle`.
///
/// An event is a tuple `(time, priority, payload)`. The agenda starts with those of `events`.
#[pyclass(module = "soonest", generic, weakref)]
#[derive(Default)]
pub struct Agenda(Timeline<soonest::Agenda<Payload>>);

#[pymethods]
impl Agenda {
    #[new]
    #[pyo3(signature = (events = None))]
    fn new<'py>(py: Python<'py>, events: Option<&Bound<'py, PyAny>>) -> PyResult<Bound<'py, Self>> {
        let agenda = Bound::new(py, Self::default())?;
        events.map_or(Ok(()), |events| Self::extend(&agenda, events))?;
        Ok(agenda)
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
        let handle =
            slf.borrow_mut().0.add(time, payload, priority, soonest::Agenda::add_with_priority);
        handle.map(Handle).ok_or_else(|| container::inexact(slf.py(), time))
    }

    /// Adds each `(time, priority, payload)` of an iterable.
    fn extend(slf: &Bound<'_, Self>, events: &Bound<'_, PyAny>) -> PyResult<()> {
        container::for_each_event(events, |time, payload, priority| {
            Self::add(slf, time, payload, priority)
        })
    }

    /// Removes and returns the handle's event, or returns `None` if it is no longer pending.
    fn cancel(slf: &Bound<'_, Self>, handle: &Handle) -> Option<Event> {
        let timeline = &mut slf.borrow_mut().0;
        timeline.events.remove(handle.0).map(|event| timeline.give(event))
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
        let pending = slf.borrow_mut().move_event(handle.0, time, priority);
        pending.ok_or_else(|| container::inexact(slf.py(), time))
    }

    /// The handle's event, or `None` if it is no longer pending.
    fn get(slf: &Bound<'_, Self>, handle: &Handle) -> Option<Event> {
        let timeline = &slf.borrow().0;
        timeline.events.get(handle.0).map(|event| timeline.show(slf.py(), event))
    }

    /// Removes and returns the first event. Raises `IndexError` if there is none.
    fn remove_first(slf: &Bound<'_, Self>) -> PyResult<Event> {
        slf.borrow_mut().0.remove_first(slf.py())
    }

    /// Removes and returns the first event if its time is `now` or earlier, or else returns `None`.
    fn remove_due(slf: &Bound<'_, Self>, now: &Bound<'_, PyAny>) -> PyResult<Option<Event>> {
        let now = Time::new(now)?;
        Ok(slf.borrow_mut().0.remove_due(slf.py(), now))
    }

    /// The first event, left in the agenda. Raises `IndexError` if there is none.
    fn peek(slf: &Bound<'_, Self>) -> PyResult<Event> {
        slf.borrow().0.peek(slf.py())
    }

    /// The time of the first event, or `None`.
    fn first_time(slf: &Bound<'_, Self>) -> Option<Time> {
        slf.borrow().0.first_time()
    }

    /// The handle of the first event, or `None`.
    fn first_handle(slf: &Bound<'_, Self>) -> Option<Handle> {
        slf.borrow().0.events.first_handle().map(Handle)
    }

    /// A list of `(handle, event)` for every event, in order.
    fn entries(slf: &Bound<'_, Self>) -> Vec<(Handle, Event)> {
        let timeline = &slf.borrow().0;
        let entries = timeline.events.entries_in_order();
        entries.map(|(handle, event)| (Handle(handle), timeline.show(slf.py(), event))).collect()
    }

    /// Drops every event.
    fn clear(slf: &Bound<'_, Self>) {
        let payloads = slf.borrow_mut().0.clear(slf.py());
        drop(payloads);
    }

    /// An agenda of the same events, which shares their payloads and honours their handles.
    fn copy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("copy")?.call_method1("copy", (slf,))
    }

    fn __contains__(slf: &Bound<'_, Self>, handle: &Handle) -> bool {
        slf.borrow().0.events.contains(handle.0)
    }

    fn __len__(slf: &Bound<'_, Self>) -> usize {
        slf.borrow().0.events.len()
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        Self::in_order(slf).into_pyobject(slf.py())?.try_iter()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        container::repr(slf, Self::in_order(slf))
    }

    fn __sizeof__(slf: &Bound<'_, Self>) -> usize {
        size_of::<Self>() + slf.borrow().0.events.allocated_bytes()
    }

    // The state is soonest's own checkpoint, which keeps the handles, and the payloads in order.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let state = {
            let timeline = &slf.borrow().0;
            let checkpoint = postcard::to_allocvec(timeline).expect("memory takes any checkpoint");
            let events = timeline.events.iter_in_order();
            let payloads = events.map(|event| event.payload.object.clone_ref(slf.py()));
            (checkpoint, payloads.collect::<Vec<_>>())
        };
        (slf.get_type(), (), state).into_pyobject(slf.py())
    }

    fn __setstate__(slf: &Bound<'_, Self>, state: (Vec<u8>, Vec<Py<PyAny>>)) -> PyResult<()> {
        let (checkpoint, payloads) = state;
        let loaded = postcard::from_bytes(&checkpoint).ok().map(Self);
        let mut loaded = loaded
            .filter(|agenda| agenda.0.events.len() == payloads.len())
            .ok_or_else(|| PyValueError::new_err("the pickled agenda is damaged"))?;
        let events = &mut loaded.0.events;
        let handles: Vec<_> = events.entries_in_order().map(|(handle, _)| handle).collect();
        for (handle, object) in handles.into_iter().zip(payloads) {
            events.get_mut(handle).expect("it was just listed").payload.object = object;
        }
        let old = std::mem::replace(&mut *slf.borrow_mut(), loaded);
        drop(old);
        Ok(())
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

impl Agenda {
    /// Returns whether the event was pending, or `None` if its new time has no key.
    #[inline]
    fn move_event(
        &mut self,
        handle: soonest::Handle,
        time: Time,
        priority: Option<Priority>,
    ) -> Option<bool> {
        let key = self.0.key(time)?;
        let Some(event) = self.0.events.get_mut(handle) else { return Some(false) };
        event.payload.form = time.form();
        self.0.events.try_reschedule(handle, key, priority.map(|priority| priority.0)).ok()
    }

    fn in_order(slf: &Bound<'_, Self>) -> Vec<Event> {
        slf.borrow().0.in_order(slf.py())
    }
}
