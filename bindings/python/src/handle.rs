//! `soonest.Handle`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

/// Names one event of an `Agenda`, from its adding until it is removed or cancelled.
#[pyclass(module = "soonest", frozen, eq, ord, hash)]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub soonest::Handle);

#[pymethods]
impl Handle {
    #[classmethod]
    fn _from_bits(_class: &Bound<'_, PyType>, bits: u128) -> PyResult<Self> {
        let handle = soonest::Handle::from_bits(bits);
        handle.map(Self).ok_or_else(|| PyValueError::new_err("these are not the bits of a handle"))
    }

    fn __repr__(&self) -> String {
        format!("<Handle {}>", self.0)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        (slf.get_type().getattr("_from_bits")?, (slf.get().0.to_bits(),)).into_pyobject(slf.py())
    }
}
