//! What `Queue` and `Agenda` share: how an event is stored, and how it is shown to Python.

use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::False;
use pyo3::sync::PyOnceLock;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::{PyList, PyTuple};
use pyo3::{IntoPyObjectExt, PyClass, PyTraverseError, PyVisit};
use serde::{Deserialize, Serialize};
use soonest::EventQueue;

use crate::time::{Form, Time};
use crate::timeline::{Rekey, Timeline, touch};

/// What the Rust queue holds for an event. A checkpoint leaves the object to `pickle`.
#[derive(Serialize, Deserialize)]
pub struct Payload {
    #[serde(skip, default = "none")]
    pub object: Py<PyAny>,
    pub form: Form,
}

fn none() -> Py<PyAny> {
    Python::attach(|py| py.None())
}

#[derive(Clone, Copy)]
pub struct Priority(pub soonest::Priority);

impl Priority {
    pub const LOWEST: Self = Self(soonest::Priority::MAX);
}

impl FromPyObject<'_, '_> for Priority {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.extract().map(Self).map_err(|error: PyErr| {
            let message =
                format!("a priority is an int from 0 to {}, not {:?}", Self::LOWEST.0, *object);
            if error.is_instance_of::<PyOverflowError>(object.py()) {
                PyValueError::new_err(message)
            } else {
                PyTypeError::new_err(message)
            }
        })
    }
}

/// An event on its way to Python, where it is the tuple `(time, priority, payload)`.
pub struct Event(soonest::Event<Py<PyAny>, Time>);

impl<'py> IntoPyObject<'py> for Event {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    #[inline(always)]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        // Most events have this priority, and it is too large for Python's own cache of integers.
        static LOWEST: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

        let soonest::Event { time, priority, payload } = self.0;
        let priority = match priority {
            soonest::Priority::MAX => {
                LOWEST.get_or_try_init(py, || priority.into_py_any(py))?.clone_ref(py)
            }
            _ => priority.into_py_any(py)?,
        };
        (time.into_pyobject(py)?, priority, payload).into_pyobject(py)
    }
}

impl<Q: Rekey<Payload = Payload>> Timeline<Q> {
    /// Adds an event by the container's own method, unless its time has no key.
    #[inline(always)]
    pub fn add<T>(
        &mut self,
        time: Time,
        payload: &Bound<'_, PyAny>,
        priority: Priority,
        add: impl FnOnce(&mut Q, u64, soonest::Priority, Payload) -> T,
    ) -> Option<T> {
        let key = self.key(time)?;
        let payload = Payload { object: payload.clone().unbind(), form: time.form() };
        Some(add(&mut self.events, key, priority.0, payload))
    }

    /// An event that has been removed.
    #[inline]
    pub fn give(&self, event: soonest::Event<Payload>) -> Event {
        let time = self.time(event.time).in_form(event.payload.form);
        Event(soonest::Event::with_priority(time, event.priority, event.payload.object))
    }

    /// An event that stays.
    #[inline]
    pub fn show(&self, py: Python<'_>, event: soonest::Event<&Payload>) -> Event {
        self.give(event.map(|kept| Payload { object: kept.object.clone_ref(py), form: kept.form }))
    }

    #[inline(always)]
    pub fn remove_first(&mut self, py: Python<'_>) -> PyResult<Event> {
        let event = self.remove_warmed(|payload| touch(payload.object.bind(py)));
        Ok(self.give(event.ok_or_else(|| PyIndexError::new_err("there is no event to remove"))?))
    }

    #[inline]
    pub fn remove_due(&mut self, py: Python<'_>, now: Time) -> Option<Event> {
        self.first_time().filter(|time| time.is_due(now))?;
        self.remove_first(py).ok()
    }

    #[inline]
    pub fn peek(&self, py: Python<'_>) -> PyResult<Event> {
        let event = self.events.peek().map(|event| self.show(py, event));
        event.ok_or_else(|| PyIndexError::new_err("there is no event to peek at"))
    }

    #[inline]
    pub fn first_time(&self) -> Option<Time> {
        self.events.peek().map(|event| self.time(event.time).in_form(event.payload.form))
    }

    pub fn in_order(&self, py: Python<'_>) -> Vec<Event> {
        self.events.iter_in_order().map(|event| self.show(py, event)).collect()
    }

    /// Removes every event, and leaves the dropping of the payloads to the caller.
    pub fn clear(&mut self, py: Python<'_>) -> Vec<Py<PyAny>> {
        let payloads = self.events.iter().map(|event| event.payload.object.clone_ref(py)).collect();
        self.events.clear();
        self.shrink();
        payloads
    }

    /// Drops the payloads by way of a list, which puts off those that nest too deeply.
    pub fn release(&mut self) {
        if !self.events.is_empty() {
            Python::attach(|py| drop(PyList::new(py, self.clear(py))));
        }
    }

    pub fn traverse(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.events.iter().try_for_each(|event| visit.call(&event.payload.object))
    }
}

/// The error for a time that [`Timeline::key`] has no key for.
#[cold]
pub fn inexact(py: Python<'_>, time: Time) -> PyErr {
    time.into_pyobject(py).map_or_else(
        |error| error,
        |time| {
            PyValueError::new_err(format!(
                "the time {time} cannot be ordered exactly among the pending ones: together they \
                 must be all exact as floats, all signed 64-bit integers, or all unsigned ones"
            ))
        },
    )
}

/// A class that is a timeline of Python's objects.
pub trait Container: PyClass<Frozen = False> {
    type Events: Rekey<Payload = Payload>;

    fn timeline(&mut self) -> &mut Timeline<Self::Events>;

    /// Runs one operation, which must run no Python code. Threads take turns at this.
    #[inline(always)]
    fn with<T>(
        slf: &Bound<'_, Self>,
        operation: impl FnOnce(&mut Timeline<Self::Events>) -> T,
    ) -> T {
        with_critical_section(slf.as_any(), || operation(slf.borrow_mut().timeline()))
    }

    fn len(slf: &Bound<'_, Self>) -> usize {
        Self::with(slf, |timeline| timeline.events.len())
    }

    /// A list of the events, in order.
    fn snapshot<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::with(slf, |timeline| timeline.in_order(slf.py())).into_pyobject(slf.py())
    }

    fn drop_all(slf: &Bound<'_, Self>) {
        drop(Self::with(slf, |timeline| timeline.clear(slf.py())));
    }

    /// Adds every `(time, priority, payload)` of an iterable, or none of them if one is refused.
    fn add_all(slf: &Bound<'_, Self>, events: &Bound<'_, PyAny>) -> PyResult<()> {
        let convert = |event: PyResult<Bound<'_, PyAny>>| {
            let (time, priority, payload): (Bound<'_, PyAny>, Priority, Py<PyAny>) =
                event?.extract()?;
            Ok((Time::new(&time)?, priority, payload))
        };
        let events = events.try_iter()?.map(convert).collect::<PyResult<Vec<_>>>()?;
        let added = Self::with(slf, |timeline| {
            timeline.make_room(events.iter().map(|&(time, ..)| time))?;
            for (time, priority, payload) in &events {
                timeline.add(
                    *time,
                    payload.bind(slf.py()),
                    *priority,
                    EventQueue::add_with_priority,
                );
            }
            Ok(())
        });
        added.map_err(|time| inexact(slf.py(), time))
    }

    /// What `__init__` does, as a list's does.
    fn refill(slf: &Bound<'_, Self>, events: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        if Self::len(slf) > 0 {
            Self::drop_all(slf);
        }
        events.map_or(Ok(()), |events| Self::add_all(slf, events))
    }
}
