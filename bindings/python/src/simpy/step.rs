//! Processing one event.

use pyo3::prelude::*;
use pyo3::types::{PyList, PySlice};
use pyo3::{PyTypeInfo, intern};

use super::callback::{self, Callback, Callbacks};
use super::environment::Environment;
use super::event::copy_of_failure;
use super::field::Field;
use super::names::names;
use super::{Object, none};

/// The priority with which an event that stopped a run comes up again.
const RESUMED: i32 = -1;

/// Calls the first event's callbacks, and raises its exception if it failed and none defused it.
#[inline]
pub fn process_next(env: &Bound<'_, Environment>) -> PyResult<()> {
    let py = env.py();
    let Some(event) = env.get().advance(py) else {
        let empty = raise(names(py).empty_schedule.bind(py).call0()?);
        empty.set_cause(py, None);
        return Err(empty);
    };

    match Callbacks::take(&event)? {
        Callbacks::Native(callbacks) => {
            for (index, callback) in callbacks.iter().enumerate() {
                let rest = || callback::fill(PyList::empty(py), &callbacks[index + 1..]);
                callback.call(&event).or_else(|error| stop(env, &event, error, rest))?;
            }
        }
        other => {
            let list = other.as_object(py).unwrap_or_else(|| none(py));
            for method in list.try_iter()? {
                let method = method?;
                let rest = || after(&list, &method);
                let called = Callback::call_method(&method, &event);
                called.or_else(|error| stop(env, &event, error, rest))?;
            }
        }
    }

    if Field::Ok.get(&event)?.is_truthy()? || Field::Defused.is_set(&event)? {
        return Ok(());
    }
    Err(raise(copy_of_failure(&event)?))
}

/// Passes on a callback's error. If that stops the run, the other callbacks wait for the next.
#[cold]
fn stop<'py>(
    env: &Bound<'py, Environment>,
    event: &Object<'py>,
    error: PyErr,
    rest: impl FnOnce() -> PyResult<Object<'py>>,
) -> PyResult<()> {
    let py = env.py();
    let names = names(py);
    if names.keeps_callbacks_on_stop && error.is_instance(py, names.stop_simulation.bind(py)) {
        event.setattr(intern!(py, "callbacks"), rest()?)?;
        env.call_method1(intern!(py, "schedule"), (event, RESUMED))?;
    }
    Err(error)
}

/// What follows the first item of a list that equals this one.
fn after<'py>(list: &Object<'py>, item: &Object<'py>) -> PyResult<Object<'py>> {
    let start = list.call_method1(intern!(list.py(), "index"), (item,))?.add(1)?;
    list.get_item(PySlice::type_object(list.py()).call1((start, none(list.py())))?)
}

/// As `raise exception`, which also notes the exception that is being handled.
fn raise(exception: Object<'_>) -> PyErr {
    PyErr::from_type(exception.get_type(), exception.unbind())
}
