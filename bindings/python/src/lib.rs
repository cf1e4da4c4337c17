//! The native part of the Python package `soonest`.
//!
//! `simpy` and `cpython` speed up SimPy, and need the global interpreter lock. The rest is `Queue`
//! and `Agenda`, where one rule holds throughout: no Python code runs while a queue is borrowed.
//! Dropping or even allocating an object can run a `__del__`, or let another thread in, and either
//! may call the queue. So a method converts its arguments first, then borrows the queue for one
//! operation, and builds or drops Python objects only afterwards.

mod agenda;
mod container;
#[cfg(not(Py_GIL_DISABLED))]
mod cpython;
mod handle;
mod protocols;
mod queue;
#[cfg(not(Py_GIL_DISABLED))]
mod simpy;
mod time;
mod timeline;

#[pyo3::pymodule(gil_used = false)]
mod _native {
    #[pymodule_export]
    use crate::{agenda::Agenda, handle::Handle, queue::Queue};

    #[cfg(not(Py_GIL_DISABLED))]
    #[pymodule_export]
    use crate::simpy::accelerate;

    #[pymodule_export]
    const LOWEST_PRIORITY: u32 = soonest::Priority::MAX;

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
