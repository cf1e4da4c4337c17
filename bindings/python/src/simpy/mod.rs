//! The hot paths of SimPy, for `soonest.simpy`.
//!
//! The only class that a model sees replaced is `Environment`. While it is *native*, it keeps its
//! events in a soonest queue, and the events that it makes are *twins*: instances of private
//! subclasses of SimPy's classes, whose attributes are stored in an [`Event`].
//!
//! ```text
//! Environment ── step ──> Callback ──> process::resume      `Process._resume`
//!                                      process::deliver     `Interruption._interrupt`
//!                                      condition::check     `Condition._check`
//!                                      condition::settle    `Condition._build_value`
//!                                      Driver::trigger      `BaseResource._trigger_put` and `_get`
//! ```
//!
//! SimPy's own code works on twins, and this code works on SimPy's own events, so the two can take
//! turns at any moment. Whatever is rare, such as raising nearly every error, is left to SimPy.

mod callback;
mod condition;
mod driver;
mod environment;
mod event;
mod field;
mod gil;
mod names;
mod process;
mod rule;
mod step;

pub use driver::Driver;
pub use environment::{Environment, hand_back, set_running, take_over};
pub use event::Event;
pub use field::Attribute;
pub use names::load_names;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBool;

/// What Python code gives and gets.
type Object<'py> = Bound<'py, PyAny>;

/// An optional argument for which, unlike for an `Option`, `None` is a value like any other.
struct Given<'py>(Option<Object<'py>>);

impl<'py> FromPyObject<'_, 'py> for Given<'py> {
    type Error = std::convert::Infallible;

    #[inline]
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> Result<Self, Self::Error> {
        Ok(Self(Some(object.to_owned())))
    }
}

impl<'py> Given<'py> {
    #[inline]
    fn or(self, py: Python<'py>, default: impl IntoPyObject<'py>) -> PyResult<Object<'py>> {
        self.0.map_or_else(|| default.into_bound_py_any(py), Ok)
    }
}

#[inline]
fn none(py: Python<'_>) -> Object<'_> {
    py.None().into_bound(py)
}

#[inline]
fn boolean(py: Python<'_>, value: bool) -> Object<'_> {
    PyBool::new(py, value).to_owned().into_any()
}
