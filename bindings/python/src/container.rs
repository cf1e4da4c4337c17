//! What `Queue` and `Agenda` share: how an event is stored, and how it is shown to Python.

use std::cell::RefCell;

use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use serde::{Deserialize, Serialize};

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
        self.events.shrink_to_fit();
        payloads
    }

    /// Drops the payloads by way of a list, which puts off those that nest too deeply.
    pub fn release(&mut self) {
        Python::attach(|py| drop(PyList::new(py, self.clear(py))));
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

/// Calls `add` for each `(time, priority, payload)` of an iterable.
pub fn for_each_event<'py, T>(
    events: &Bound<'py, PyAny>,
    mut add: impl FnMut(&Bound<'py, PyAny>, &Bound<'py, PyAny>, Priority) -> PyResult<T>,
) -> PyResult<()> {
    for event in events.try_iter()? {
        let (time, priority, payload) = event?.extract()?;
        add(&time, &payload, priority)?;
    }
    Ok(())
}

/// `Queue([...])` with the events in order, or `Queue(...)` inside its own `repr`.
pub fn repr(container: &Bound<'_, PyAny>, events: Vec<Event>) -> PyResult<String> {
    thread_local!(static OPEN: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });

    let name = container.get_type().name()?;
    let address = container.as_ptr().addr();
    if OPEN.with_borrow(|open| open.contains(&address)) {
        return Ok(format!("{name}(...)"));
    }
    OPEN.with_borrow_mut(|open| open.push(address));
    let events = events.into_pyobject(container.py()).and_then(|events| events.repr());
    OPEN.with_borrow_mut(Vec::pop);
    Ok(format!("{name}({})", events?))
}
