//! The attributes of SimPy's events, read and written alike on twins and on any other event.

use pyo3::exceptions::{PyAttributeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::Object;
use super::event::Event;

/// Lists each field with its name in SimPy and its slot in a twin.
macro_rules! fields {
    ($($Field:ident $name:literal $slot:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum Field {
            $($Field,)*
        }

        impl Field {
            fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$Field),)*
                    _ => None,
                }
            }

            fn name(self, py: Python<'_>) -> &Bound<'_, PyString> {
                match self {
                    $(Self::$Field => intern!(py, $name),)*
                }
            }

            #[inline]
            pub const fn slot(self) -> usize {
                match self {
                    $(Self::$Field => $slot,)*
                }
            }
        }
    };
}

/// Fields that no one class has together share a slot.
pub const SLOTS: usize = 7;

fields! {
    Env "env" 0,
    Value "_value" 1,
    Ok "_ok" 2,
    Defused "_defused" 3,

    Delay "_delay" 4,

    Generator "_generator" 4,
    Target "_target" 5,

    Interrupted "process" 4,

    Evaluate "_evaluate" 4,
    Events "_events" 5,
    Count "_count" 6,

    Resource "resource" 4,
    Requester "proc" 5,
    UsageSince "usage_since" 6,
    Request "request" 6,
    Item "item" 6,
    Filter "filter" 6,
    Amount "amount" 6,
}

impl Field {
    #[inline(always)]
    pub fn get<'py>(self, event: &Object<'py>) -> PyResult<Object<'py>> {
        match event.cast::<Event>() {
            Ok(twin) => self.of(twin),
            Err(_) => event.getattr(self.name(event.py())),
        }
    }

    #[inline]
    pub fn set(self, event: &Object<'_>, value: Object<'_>) -> PyResult<()> {
        match event.cast::<Event>() {
            Ok(twin) => twin.get().set(self, value),
            Err(_) => event.setattr(self.name(event.py()), value)?,
        }
        Ok(())
    }

    pub fn is_set(self, event: &Object<'_>) -> PyResult<bool> {
        match event.cast::<Event>() {
            Ok(twin) => Ok(twin.get().slot(self).get(event.py()).is_some()),
            Err(_) => event.hasattr(self.name(event.py())),
        }
    }

    /// As [`get`](Self::get), for an event that is known to be a twin.
    #[inline(always)]
    pub fn of<'py>(self, twin: &Bound<'py, Event>) -> PyResult<Object<'py>> {
        twin.get().slot(self).get(twin.py()).ok_or_else(|| self.missing(twin))
    }

    #[cold]
    fn missing(self, twin: &Bound<'_, Event>) -> PyErr {
        no_attribute(twin, &self.name(twin.py()).to_string())
    }
}

/// The error that Python raises for an attribute that an object lacks.
#[cold]
pub fn no_attribute(object: &Object<'_>, name: &str) -> PyErr {
    object.get_type().name().map_or_else(
        |error| error,
        |class| PyAttributeError::new_err(format!("'{class}' object has no attribute '{name}'")),
    )
}

/// The descriptor by which Python code reaches a field of a twin.
#[pyclass(module = "soonest._native", frozen)]
pub struct Attribute(Field);

#[pymethods]
impl Attribute {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        let unknown = || PyValueError::new_err(format!("an event has no field {name}"));
        Field::named(name).map(Self).ok_or_else(unknown)
    }

    fn __get__<'py>(
        slf: &Bound<'py, Self>,
        twin: Option<&Bound<'py, Event>>,
        _class: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        twin.map_or_else(|| Ok(slf.clone().into_any()), |twin| slf.get().0.of(twin))
    }

    fn __set__(&self, twin: &Event, value: Object<'_>) {
        twin.set(self.0, value);
    }

    fn __delete__(&self, twin: &Bound<'_, Event>) -> PyResult<()> {
        twin.get().slot(self.0).take(twin.py()).map(drop).ok_or_else(|| self.0.missing(twin))
    }
}
