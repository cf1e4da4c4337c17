//! The objects of SimPy that the native code needs, which `soonest.simpy._names` gathers.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::event::Twin;

#[derive(FromPyObject)]
pub struct Names {
    pub event: Twin,
    pub timeout: Twin,
    pub process: Twin,
    pub initialize: Twin,
    pub interruption: Twin,
    pub condition: Twin,
    pub all_of: Twin,
    pub any_of: Twin,
    pub request: Twin,
    pub priority_request: Twin,
    pub release: Twin,
    pub store_put: Twin,
    pub store_get: Twin,
    pub filter_store_get: Twin,
    pub container_put: Twin,
    pub container_get: Twin,

    pub environment: Py<PyAny>,
    pub condition_value: Py<PyAny>,
    pub sorted_queue: Py<PyAny>,
    pub interrupt: Py<PyAny>,
    pub empty_schedule: Py<PyAny>,
    pub stop_simulation: Py<PyAny>,

    pub pending: Py<PyAny>,
    pub infinity: Py<PyAny>,
    pub resume: Py<PyAny>,
    pub all_events: Py<PyAny>,
    pub any_events: Py<PyAny>,
    pub any_item: Py<PyAny>,
    pub describe_frame: Py<PyAny>,
    /// Whether an event that stops a run keeps its later callbacks for the next run.
    pub keeps_callbacks_on_stop: bool,

    pub modules: Py<PyAny>,
    pub generator_type: Py<PyAny>,
    pub method_type: Py<PyAny>,
    pub heappush: Py<PyAny>,
    pub heappop: Py<PyAny>,
    pub sort_by_key: Py<PyAny>,
    pub add_in_place: Py<PyAny>,
    pub subtract_in_place: Py<PyAny>,
    pub adopt: Py<PyAny>,
    /// The qualified name of each of SimPy's `_do_put` and `_do_get` functions.
    pub rules: Py<PyAny>,
}

impl Names {
    /// The events by which a resource is used.
    pub fn requests(&self) -> [&Twin; 8] {
        [
            &self.request,
            &self.priority_request,
            &self.release,
            &self.store_put,
            &self.store_get,
            &self.filter_store_get,
            &self.container_put,
            &self.container_get,
        ]
    }
}

static NAMES: PyOnceLock<Names> = PyOnceLock::new();

/// Takes the names from the attributes of a module. Only the first call has an effect.
#[pyfunction]
pub fn load_names(module: &Bound<'_, PyAny>) -> PyResult<()> {
    NAMES.get_or_try_init(module.py(), || module.extract()).map(drop)
}

#[inline]
pub fn names(py: Python<'_>) -> &'static Names {
    NAMES.get(py).expect("importing soonest.simpy loads the names")
}
