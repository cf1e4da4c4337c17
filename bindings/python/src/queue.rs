//! `soonest.Queue`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::container::{self, Container, Event, Payload, Priority};
use crate::protocols;
use crate::time::Time;
use crate::timeline::Timeline;

/// Events that come out by time, then by priority (lower first), then in the order of adding.
///
/// An event is a tuple `(time, priority, payload)`. The queue starts with those of `events`.
#[pyclass(module = "soonest", generic, subclass, weakref)]
#[derive(Default)]
pub struct Queue(Timeline<soonest::Queue<Payload>>);

impl Container for Queue {
    type Events = soonest::Queue<Payload>;

    #[inline(always)]
    fn timeline(&mut self) -> &mut Timeline<Self::Events> {
        &mut self.0
    }
}

#[pymethods]
impl Queue {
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

    /// Adds an event, after all others of its time and priority.
    #[pyo3(signature = (time, payload, priority = Priority::LOWEST))]
    #[inline(always)]
    fn add(
        slf: &Bound<'_, Self>,
        time: &Bound<'_, PyAny>,
        payload: &Bound<'_, PyAny>,
        priority: Priority,
    ) -> PyResult<()> {
        let time = Time::new(time)?;
        let added = Self::with(slf, |timeline| {
            timeline.add(time, payload, priority, soonest::Queue::add_with_priority)
        });
        added.ok_or_else(|| container::inexact(slf.py(), time))
    }

    /// Adds each `(time, priority, payload)` of an iterable, or none if one is refused.
    fn extend(slf: &Bound<'_, Self>, events: &Bound<'_, PyAny>) -> PyResult<()> {
        Self::add_all(slf, events)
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

    /// The first event, left in the queue. Raises `IndexError` if there is none.
    fn peek(slf: &Bound<'_, Self>) -> PyResult<Event> {
        Self::with(slf, |timeline| timeline.peek(slf.py()))
    }

    /// The time of the first event, or `None`.
    fn first_time(slf: &Bound<'_, Self>) -> Option<Time> {
        Self::with(slf, |timeline| timeline.first_time())
    }

    /// Drops every event.
    fn clear(slf: &Bound<'_, Self>) {
        Self::drop_all(slf);
    }

    /// A queue of the same events, which shares their payloads.
    fn copy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        protocols::copy(slf)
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

    fn __getstate__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        protocols::state(slf, Self::snapshot(slf)?)
    }

    fn __setstate__<'py>(slf: &Bound<'py, Self>, state: &Bound<'py, PyAny>) -> PyResult<()> {
        protocols::restore(slf, state, |events| Self::refill(slf, Some(events)))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.0.traverse(visit)
    }

    fn __clear__(slf: &Bound<'_, Self>) {
        Self::clear(slf);
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.0.release();
    }
}
