//! Mutable state that the global interpreter lock guards.
//!
//! A simulation step reads and writes a few dozen fields. With a mutex around each, the models
//! that were measured took 17 to 65% longer.

#![expect(unsafe_code)]

use std::cell::Cell;

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

/// Lets a `Cell` or a `RefCell` be part of a Python object.
#[derive(Default)]
pub struct Guarded<T>(T);

// SAFETY: The value is reached only with a `Python` or a `PyVisit`, and either proves that this
// thread holds the lock: the crate does not build for a Python without one, and PyO3 refuses
// subinterpreters. The lock changes hands only inside calls to Python, which orders the threads'
// accesses, and a cell sees those as it would see reentrant calls on one thread. A reference to a
// value that is not `Sync` cannot be sent to another thread, or into `Python::detach`.
unsafe impl<T: Send> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    #[inline]
    pub fn get<'a>(&'a self, _held: Python<'a>) -> &'a T {
        &self.0
    }

    #[inline]
    pub fn during<'a>(&'a self, _held: PyVisit<'a>) -> &'a T {
        &self.0
    }
}

/// An attribute: a Python object, or nothing.
#[derive(Default)]
pub struct Slot(Guarded<Cell<Option<Py<PyAny>>>>);

impl Slot {
    #[inline]
    pub fn get<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyAny>> {
        let cell = self.0.get(py);
        let value = cell.take()?.into_bound(py);
        // The cell is empty, and forgetting says so to the optimizer.
        std::mem::forget(cell.replace(Some(value.clone().unbind())));
        Some(value)
    }

    #[inline]
    pub fn set(&self, value: Bound<'_, PyAny>) {
        let py = value.py();
        drop(self.0.get(py).replace(Some(value.unbind())).map(|old| old.into_bound(py)));
    }

    #[inline]
    pub fn take<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyAny>> {
        self.0.get(py).take().map(|value| value.into_bound(py))
    }

    #[inline]
    pub fn traverse(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let cell = self.0.during(visit);
        let value = cell.take();
        let visited = visit.call(&value);
        cell.set(value);
        visited
    }
}
