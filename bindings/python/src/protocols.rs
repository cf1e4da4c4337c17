//! How a `Queue` or an `Agenda` is printed, compared, copied and pickled.

use std::cell::RefCell;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::container::Container;

/// `Queue([...])` with the events in order, or `Queue(...)` inside its own `repr`.
pub fn repr<C: Container>(container: &Bound<'_, C>) -> PyResult<String> {
    thread_local!(static OPEN: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });

    let name = container.as_any().get_type().name()?;
    let address = container.as_ptr().addr();
    if OPEN.with_borrow(|open| open.contains(&address)) {
        return Ok(format!("{name}(...)"));
    }
    OPEN.with_borrow_mut(|open| open.push(address));
    let events = C::snapshot(container).and_then(|events| events.repr());
    OPEN.with_borrow_mut(Vec::pop);
    Ok(format!("{name}({})", events?))
}

/// Whether two containers of one kind have equal events in the same order.
pub fn equal<C: Container>(one: &Bound<'_, C>, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
    let Ok(other) = other.cast::<C>() else { return Ok(one.py().NotImplemented()) };
    let equal = C::len(one) == C::len(other) && C::snapshot(one)?.eq(C::snapshot(other)?)?;
    equal.into_py_any(one.py())
}

/// The events are state and not an argument, so that a payload may refer to its container.
pub fn reduce<'py>(container: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
    let create = container.py().import("copyreg")?.getattr("__newobj__")?;
    let state = container.call_method0("__getstate__")?;
    (create, (container.get_type(),), state).into_pyobject(container.py())
}

/// A container of the same class, with the same state.
pub fn copy<'py>(container: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let copy = container.get_type().call_method1("__new__", (container.get_type(),))?;
    copy.call_method1("__setstate__", (container.call_method0("__getstate__")?,))?;
    Ok(copy)
}

/// What `__getstate__` returns, given the container's own form of its events.
pub fn state<'py>(
    container: &Bound<'py, PyAny>,
    events: impl IntoPyObject<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    pickles(container.py())?.call_method1("state_of", (container, events))
}

/// Takes a state of any version, and hands the events in it to `load`.
pub fn restore<'py>(
    container: &Bound<'py, PyAny>,
    state: &Bound<'py, PyAny>,
    load: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<()>,
) -> PyResult<()> {
    let pickles = pickles(container.py())?;
    load(&pickles.call_method1("events_of", (state,))?)?;
    pickles.call_method1("restore_attributes", (container, state)).map(drop)
}

fn pickles(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("soonest._pickles")
}
