//! The native part of the Python package `soonest`.
//!
//! One rule holds throughout: no Python code runs while a queue is borrowed. Dropping or even
//! allocating an object can run a `__del__`, or let another thread in, and either may call the
//! queue. So a method converts its arguments first, then borrows the queue for one operation, and
//! builds or drops Python objects only afterwards.

#[cfg(Py_GIL_DISABLED)]
compile_error!("soonest relies on the global interpreter lock, which this Python does not have");

mod agenda;
mod container;
mod handle;
mod queue;
mod simpy;
mod time;
mod timeline;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        agenda::Agenda,
        handle::Handle,
        queue::Queue,
        simpy::{
            Attribute, Driver, Environment, Event, hand_back, load_names, set_running, take_over,
        },
    };

    #[pymodule_export]
    const LOWEST_PRIORITY: u32 = soonest::Priority::MAX;

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
