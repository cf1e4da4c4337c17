//! The storage of a twin, and those of its methods that are native.

use std::cell::RefCell;

use pyo3::exceptions::PyGeneratorExit;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use pyo3::{PyTraverseError, PyTypeInfo, PyVisit, intern};

use super::callback::{self, Callback, Callbacks};
use super::environment::{Environment, NORMAL, is_native, native_environment};
use super::field::{Field, SLOTS};
use super::gil::{Guarded, Slot};
use super::names::names;
use super::{Object, boolean, condition, none, process};

/// The first base of every twin class. The second is the class of SimPy's that it stands in for.
#[pyclass(module = "soonest._native", frozen, subclass)]
#[derive(Default)]
pub struct Event {
    slots: [Slot; SLOTS],
    callbacks: Guarded<RefCell<Callbacks>>,
}

impl Event {
    #[inline]
    pub fn slot(&self, field: Field) -> &Slot {
        &self.slots[field.slot()]
    }

    #[inline]
    pub fn set(&self, field: Field, value: Object<'_>) {
        self.slot(field).set(value);
    }

    /// Sets the event's value, and whether it is a success or an exception.
    #[inline]
    pub fn set_outcome(&self, ok: bool, value: Object<'_>) {
        self.set(Field::Ok, boolean(value.py(), ok));
        self.set(Field::Value, value);
    }

    #[inline]
    pub fn is_pending(&self, py: Python<'_>) -> bool {
        self.slot(Field::Value).get(py).is_some_and(|value| value.is(&names(py).pending))
    }

    #[inline]
    pub fn callbacks<'a>(&'a self, py: Python<'a>) -> &'a RefCell<Callbacks> {
        self.callbacks.get(py)
    }
}

#[pymethods]
impl Event {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    #[getter(callbacks)]
    fn show_callbacks<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let cell = self.callbacks(py);
        if let Some(object) = cell.borrow().as_object(py) {
            return Ok(object);
        }
        // Allocating can run a finalizer that adds a callback, so the list is in place early.
        let list = PyList::empty(py);
        match cell.replace(Callbacks::Python(list.clone().into_any().unbind())) {
            Callbacks::Native(callbacks) => callback::fill(list, &callbacks),
            shown_meanwhile => {
                cell.replace(shown_meanwhile);
                self.show_callbacks(py)
            }
        }
    }

    #[setter(callbacks)]
    fn replace_callbacks(&self, py: Python<'_>, callbacks: Object<'_>) {
        self.callbacks(py).replace(Callbacks::from_object(callbacks));
    }

    #[pyo3(signature = (value = None))]
    fn succeed<'py>(slf: &Bound<'py, Self>, value: Option<Object<'py>>) -> PyResult<Object<'py>> {
        let value = value.unwrap_or_else(|| none(slf.py()));
        let env = match native_environment(slf) {
            Some(env) if slf.get().is_pending(slf.py()) => env,
            _ => return in_simpy(slf, "succeed")?.call1((slf, value)),
        };
        slf.get().set_outcome(true, value);
        Environment::add(&env, slf, NORMAL, None)?;
        Ok(slf.clone().into_any())
    }

    fn __and__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        condition::pair(slf, other, &names(slf.py()).all_events, "__and__")
    }

    fn __or__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
        condition::pair(slf, other, &names(slf.py()).any_events, "__or__")
    }

    /// `Process.interrupt`.
    #[pyo3(signature = (cause = None))]
    fn _process_interrupt(slf: &Bound<'_, Self>, cause: Option<Object<'_>>) -> PyResult<()> {
        process::interrupt(slf, cause.unwrap_or_else(|| none(slf.py())))
    }

    /// `Put.__enter__` and `Get.__enter__`.
    fn _request_enter<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        if is_native(slf) {
            return Ok(slf.clone().into_any());
        }
        in_simpy(slf, "__enter__")?.call1((slf,))
    }

    /// `Request.__exit__`.
    fn _request_exit<'py>(
        slf: &Bound<'py, Self>,
        kind: &Object<'py>,
        error: &Object<'py>,
        traceback: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let py = slf.py();
        if !is_native(slf) || kind.is(PyGeneratorExit::type_object(py)) {
            return in_simpy(slf, "__exit__")?.call1((slf, kind, error, traceback));
        }
        if slf.get().is_pending(py) {
            slf.call_method0(intern!(py, "cancel"))?;
        }
        Field::Resource.of(slf)?.call_method1(intern!(py, "release"), (slf,))?;
        Ok(none(py))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.slots.iter().try_for_each(|slot| slot.traverse(visit))?;
        self.callbacks.during(visit).borrow().traverse(visit)
    }

    fn __clear__(slf: &Bound<'_, Self>) {
        slf.get().callbacks(slf.py()).take();
        for slot in &slf.get().slots {
            slot.take(slf.py());
        }
    }
}

/// One of SimPy's classes of event, and the class that stands in for it.
pub struct Twin {
    pub original: Py<PyAny>,
    pub class: Py<PyAny>,
    /// `__new__` and its arguments. Calling the class would run SimPy's `__init__` as well.
    allocate: (Py<PyAny>, Py<PyTuple>),
}

impl FromPyObject<'_, '_> for Twin {
    type Error = PyErr;

    fn extract(class: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self {
            original: class.getattr("_original")?.unbind(),
            class: class.to_owned().unbind(),
            allocate: (
                class.getattr("__new__")?.unbind(),
                PyTuple::new(class.py(), [class])?.unbind(),
            ),
        })
    }
}

impl Twin {
    /// A pending event without callbacks.
    #[inline(always)]
    pub fn create<'py>(&self, env: &Object<'py>) -> PyResult<Bound<'py, Event>> {
        let py = env.py();
        let (new, arguments) = &self.allocate;
        let twin = new.bind(py).call1(arguments.bind(py))?.cast_into::<Event>()?;
        twin.get().set(Field::Env, env.clone());
        twin.get().set(Field::Value, names(py).pending.bind(py).clone());
        Ok(twin)
    }

    /// An event whose first callback is known.
    #[inline]
    pub fn create_with<'py>(
        &self,
        env: &Object<'py>,
        callback: impl FnOnce(&Bound<'py, Event>) -> Callback,
    ) -> PyResult<Bound<'py, Event>> {
        let twin = self.create(env)?;
        twin.get().callbacks(env.py()).replace(Callbacks::only(callback(&twin)));
        Ok(twin)
    }

    #[inline]
    pub fn is_class_of(&self, event: &Object<'_>) -> bool {
        event.get_type_ptr().cast() == self.class.as_ptr()
    }
}

/// SimPy's own function for one of a twin's native methods.
#[cold]
pub fn in_simpy<'py>(twin: &Bound<'py, Event>, name: &str) -> PyResult<Object<'py>> {
    twin.getattr(intern!(twin.py(), "_original"))?.getattr(name)
}

#[inline]
pub fn is_pending(event: &Object<'_>) -> PyResult<bool> {
    Ok(Field::Value.get(event)?.is(&names(event.py()).pending))
}

/// `event.succeed(value)`, for any event.
#[inline]
pub fn succeed(event: &Object<'_>, value: Option<Object<'_>>) -> PyResult<()> {
    let name = intern!(event.py(), "succeed");
    match (event.cast::<Event>(), value) {
        (Ok(twin), value) => Event::succeed(twin, value).map(drop),
        (Err(_), Some(value)) => event.call_method1(name, (value,)).map(drop),
        (Err(_), None) => event.call_method0(name).map(drop),
    }
}

/// A fresh copy of a failed event's exception, with the original as its cause.
pub fn copy_of_failure<'py>(event: &Object<'py>) -> PyResult<Object<'py>> {
    let py = event.py();
    let failure = Field::Value.get(event)?;
    let arguments = PyTuple::type_object(py).call1((failure.getattr(intern!(py, "args"))?,))?;
    let copy = failure.get_type().call1(arguments.cast_into::<PyTuple>()?)?;
    copy.setattr(intern!(py, "__cause__"), failure)?;
    Ok(copy)
}
