//! What happens when an event is processed.
//!
//! SimPy keeps a list of bound methods in `event.callbacks`. A twin keeps [`Callback`]s in their
//! place until Python code looks, and from then on has the list that SimPy would have had.

use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{PyTraverseError, PyVisit, intern};
use smallvec::{SmallVec, smallvec};

use super::driver::{Driver, Side};
use super::event::Event;
use super::field::Field;
use super::names::names;
use super::{Object, condition, none, process};
use crate::timeline::touch;

/// A method of SimPy's that has a native counterpart, and the object that it is bound to.
pub enum Callback {
    Resume(Py<Event>),
    Interrupt(Py<Event>),
    Check(Py<Event>),
    Settle(Py<Event>),
    Trigger(Side, Py<Driver>),
}

impl Callback {
    #[inline]
    pub fn call(&self, event: &Object<'_>) -> PyResult<()> {
        let py = event.py();
        match self {
            Self::Resume(owner) => process::resume(owner.bind(py), event),
            Self::Interrupt(owner) => process::deliver(owner.bind(py)),
            Self::Check(owner) => condition::check(owner.bind(py), event),
            Self::Settle(owner) => condition::settle(owner.bind(py)),
            Self::Trigger(side, driver) => driver.get().trigger(*side, event),
        }
    }

    /// SimPy's own bound method.
    pub fn to_method<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        match self {
            Self::Resume(owner) => owner.bind(py).getattr(intern!(py, "_resume")),
            Self::Interrupt(owner) => owner.bind(py).getattr(intern!(py, "_interrupt")),
            Self::Check(owner) => owner.bind(py).getattr(intern!(py, "_check")),
            Self::Settle(owner) => owner.bind(py).getattr(intern!(py, "_build_value")),
            Self::Trigger(side, driver) => driver.get().trigger_method(py, *side),
        }
    }

    /// Calls an item of a Python list. A process is resumed natively even so, because SimPy's code
    /// would leave it waiting in another such list, and so on for ever.
    pub fn call_method(method: &Object<'_>, event: &Object<'_>) -> PyResult<()> {
        let py = event.py();
        if method.get_type().is(&names(py).method_type)
            && method.getattr(intern!(py, "__func__"))?.is(&names(py).resume)
            && let Ok(process) = method.getattr(intern!(py, "__self__"))?.cast::<Event>()
        {
            return process::resume(process, event);
        }
        method.call1((event,)).map(drop)
    }

    /// Adds this to an event's callbacks, and returns false if the event has been processed.
    #[inline(always)]
    pub fn attach(self, event: &Object<'_>) -> PyResult<bool> {
        let py = event.py();
        if let Ok(twin) = event.cast::<Event>()
            && let Callbacks::Native(callbacks) = &mut *twin.get().callbacks(py).borrow_mut()
        {
            callbacks.push(self);
            return Ok(true);
        }
        let list = event.getattr(intern!(py, "callbacks"))?;
        if !list.is_none() {
            list.call_method1(intern!(py, "append"), (self.to_method(py)?,))?;
        }
        Ok(!list.is_none())
    }

    /// Takes this out of a twin's native callbacks. Returns whether it was among them, or `None` if
    /// the event has a Python list.
    pub fn detach(&self, event: &Object<'_>) -> Option<bool> {
        let twin = event.cast::<Event>().ok()?;
        let removed = match &mut *twin.get().callbacks(event.py()).borrow_mut() {
            Callbacks::Native(callbacks) => {
                callbacks.iter().position(|other| self.is(other)).map(|at| callbacks.remove(at))
            }
            Callbacks::Processed => None,
            Callbacks::Python(_) => return None,
        };
        Some(removed.is_some())
    }

    fn is(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.owner().is(other.owner())
    }

    fn owner(&self) -> &Py<PyAny> {
        match self {
            Self::Resume(owner) | Self::Interrupt(owner) => owner.as_any(),
            Self::Check(owner) | Self::Settle(owner) => owner.as_any(),
            Self::Trigger(_, driver) => driver.as_any(),
        }
    }
}

/// The value of a twin's `callbacks`.
pub enum Callbacks {
    /// Few events have more than two: a resource's, and the process that waits.
    Native(SmallVec<[Callback; 2]>),
    Python(Py<PyAny>),
    Processed,
}

impl Default for Callbacks {
    fn default() -> Self {
        Self::Native(SmallVec::new())
    }
}

impl Callbacks {
    #[inline]
    pub fn only(callback: Callback) -> Self {
        Self::Native(smallvec![callback])
    }

    pub fn from_object(object: Object<'_>) -> Self {
        if object.is_none() { Self::Processed } else { Self::Python(object.unbind()) }
    }

    /// What Python code sees, unless a list has yet to be built.
    pub fn as_object<'py>(&self, py: Python<'py>) -> Option<Object<'py>> {
        match self {
            Self::Native(_) => None,
            Self::Python(list) => Some(list.bind(py).clone()),
            Self::Processed => Some(none(py)),
        }
    }

    /// Whether an event has been processed.
    #[inline]
    pub fn are_gone(event: &Object<'_>) -> PyResult<bool> {
        let py = event.py();
        Ok(match event.cast::<Event>() {
            Ok(twin) => matches!(*twin.get().callbacks(py).borrow(), Self::Processed),
            Err(_) => event.getattr(intern!(py, "callbacks"))?.is_none(),
        })
    }

    /// Takes an event's callbacks, and so marks it as processed.
    #[inline]
    pub fn take(event: &Object<'_>) -> PyResult<Self> {
        let py = event.py();
        if let Ok(twin) = event.cast::<Event>() {
            return Ok(twin.get().callbacks(py).replace(Self::Processed));
        }
        let list = event.getattr(intern!(py, "callbacks"))?;
        event.setattr(intern!(py, "callbacks"), none(py))?;
        Ok(Self::from_object(list))
    }

    /// Brings an event, and the process that waits for it, into the processor's cache.
    #[inline]
    pub fn touch(event: &Object<'_>) {
        let py = event.py();
        if let Ok(twin) = event.cast::<Event>()
            && let Self::Native(callbacks) = &*twin.get().callbacks(py).borrow()
            && let Some(Callback::Resume(process)) = callbacks.last()
            && let Some(generator) = process.get().slot(Field::Generator).get(py)
        {
            touch(&generator);
        }
    }

    pub fn traverse(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        match self {
            Self::Native(callbacks) => callbacks.iter().try_for_each(|one| visit.call(one.owner())),
            Self::Python(list) => visit.call(list),
            Self::Processed => Ok(()),
        }
    }
}

/// Appends SimPy's bound method for each callback to a list.
pub fn fill<'py>(list: Bound<'py, PyList>, callbacks: &[Callback]) -> PyResult<Object<'py>> {
    for callback in callbacks {
        list.append(callback.to_method(list.py())?)?;
    }
    Ok(list.into_any())
}
