//! `soonest.Queue`.

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::container::{self, Event, Payload, Priority};
use crate::time::Time;
use crate::timeline::Timeline;

/// Events that come out by time, then by priority (lower first), then in the order of adding.
///
/// An event is a tuple `(time, priority, payload)`. The queue starts with those of `events`.
#[pyclass(module = "soonest", generic, weakref)]
#[derive(Default)]
pub struct Queue(Timeline<soonest::Queue<Payload>>);

#[pymethods]
impl Queue {
    #[new]
    #[pyo3(signature = (events = None))]
    fn new<'py>(py: Python<'py>, events: Option<&Bound<'py, PyAny>>) -> PyResult<Bound<'py, Self>> {
        let queue = Bound::new(py, Self::default())?;
        events.map_or(Ok(()), |events| Self::extend(&queue, events))?;
        Ok(queue)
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
        let added =
            slf.borrow_mut().0.add(time, payload, priority, soonest::Queue::add_with_priority);
        added.ok_or_else(|| container::inexact(slf.py(), time))
    }

    /// Adds each `(time, priority, payload)` of an iterable.
    fn extend(slf: &Bound<'_, Self>, events: &Bound<'_, PyAny>) -> PyResult<()> {
        container::for_each_event(events, |time, payload, priority| {
            Self::add(slf, time, payload, priority)
        })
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

    /// The first event, left in the queue. Raises `IndexError` if there is none.
    fn peek(slf: &Bound<'_, Self>) -> PyResult<Event> {
        slf.borrow().0.peek(slf.py())
    }

    /// The time of the first event, or `None`.
    fn first_time(slf: &Bound<'_, Self>) -> Option<Time> {
        slf.borrow().0.first_time()
    }

    /// Drops every event.
    fn clear(slf: &Bound<'_, Self>) {
        let payloads = slf.borrow_mut().0.clear(slf.py());
        drop(payloads);
    }

    /// A queue of the same events, which shares their payloads.
    fn copy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        Self::new(slf.py(), Some(slf))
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

    // The events are state and not an argument, so that a payload may refer to its queue.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        (slf.get_type(), (), Self::in_order(slf)).into_pyobject(slf.py())
    }

    fn __setstate__(slf: &Bound<'_, Self>, events: &Bound<'_, PyAny>) -> PyResult<()> {
        Self::clear(slf);
        Self::extend(slf, events)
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

impl Queue {
    fn in_order(slf: &Bound<'_, Self>) -> Vec<Event> {
        slf.borrow().0.in_order(slf.py())
    }
}
