//! Native bodies for SimPy's busiest functions.
//!
//! No class, function or object of SimPy is replaced, and nothing is kept outside of them. A body
//! reads and writes the attributes and globals that the function's bytecode does, and calls the
//! same methods, each of which may be native, bytecode, or a program's override. So there is no
//! second state that could be out of step, and subclasses gain too.
//!
//! ```text
//! Environment.run ──> step ──> each callback:  Process._resume ──> the model's generator
//!   (bytecode)                                 Condition._check
//!                                              BaseResource._trigger_put ──> _do_put ──> succeed
//! ```
//!
//! A body that has changed nothing yet leaves whatever is rare, such as an error, to the bytecode.

mod conditions;
mod environment;
mod events;
mod names;
mod resources;

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::cpython::{self, Action, Object};

/// Gives the functions of one copy of SimPy their native bodies.
///
/// `find` takes a path such as `"core.Environment.step"`. It returns the function, or `None` for
/// one that is to be left alone. `events` are the classes of event that SimPy defines.
#[pyfunction]
pub fn accelerate<'py>(
    version: String,
    find: Object<'py>,
    events: Vec<Bound<'py, PyType>>,
) -> PyResult<()> {
    cpython::prepare(find.py())?;
    events.iter().for_each(cpython::spare::keep_instances_of);
    let simpy = SimPy { version, find };
    environment::accelerate(&simpy)?;
    events::accelerate(&simpy)?;
    conditions::accelerate(&simpy)?;
    resources::accelerate(&simpy)
}

struct SimPy<'py> {
    version: String,
    find: Object<'py>,
}

impl<'py> SimPy<'py> {
    /// Gives a function a body for all calls.
    fn replace<const N: usize>(&self, path: &str, body: impl Action<N>) -> PyResult<()> {
        let Some(function) = self.find(path)? else { return Ok(()) };
        cpython::give_body(&function, body)?;
        cpython::take_calls(&function)
    }

    /// Gives a function a body only for the calls that come from other native bodies.
    fn replace_inside<const N: usize>(&self, path: &str, body: impl Action<N>) -> PyResult<()> {
        self.find(path)?.map_or(Ok(()), |function| cpython::give_body(&function, body))
    }

    /// Gives a property's getter a body. From 3.12 on, bytecode gains more by inlining the getter.
    fn replace_getter(&self, path: &str, body: impl Action<1>) -> PyResult<()> {
        if cfg!(Py_3_12) { self.replace_inside(path, body) } else { self.replace(path, body) }
    }

    fn find(&self, path: &str) -> PyResult<Option<Object<'py>>> {
        Ok(Some(self.find.call1((path,))?).filter(|found| !found.is_none()))
    }
}
