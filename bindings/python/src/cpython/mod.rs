//! What it takes to give a Python function a native body that does the same in less time.
//!
//! The C API is not enough for that, since the interpreter reads and writes an attribute several
//! times as fast as `PyObject_GetAttr` and `PyObject_SetAttr` do. It remembers what a name meant
//! for each class, and goes straight to the value. This module does likewise, behind a safe API:
//!
//! | File | Job |
//! |---|---|
//! | `native` | Gives a function its native body, and binds the arguments for it. |
//! | `call` | Calls functions, methods and classes, and stays in native code where it can. |
//! | `attribute`, `name` | Read and write attributes, and find methods and globals. |
//! | `layout` | Knows where CPython keeps those. |
//! | `operators`, `number` | Python's operators and a list's methods, with shortcuts for plain objects. |
//! | `spare` | Uses an event's objects again for the next event. |
//! | `heapq` | `heappush` and `heappop`, with shortcuts for tuples of numbers. |
//!
//! Every shortcut checks that it applies each time that it is taken, and gives way to the C API if
//! not. So subclasses, descriptors and patches mean to a native body what they mean to bytecode.
//!
//! The interpreter calls a native body directly, and not through PyO3, which therefore does not
//! know that the thread is attached and would put off the dropping of any `Py` or `PyErr`. So this
//! code holds only `Bound`s, and leaves an exception with the interpreter: see [`Raised`].

#![expect(unsafe_code)]

mod attribute;
mod call;
pub mod heapq;
mod layout;
mod name;
mod native;
mod number;
pub mod operators;
pub mod spare;
#[cfg(all(Py_3_11, not(Py_3_12)))]
mod subtype;

pub use attribute::Attribute;
pub use call::{call, is_method_type, speed_up_class_of};
pub use name::{Global, Inherited, members_of};
pub use native::{Action, Function, give_body, take_calls};

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};
use pyo3::{PyTypeInfo, ffi};

pub type Object<'py> = Bound<'py, PyAny>;
pub type Outcome<T> = Result<T, Raised>;
/// What a call or an operator gives.
pub type Reply<'py> = Outcome<Object<'py>>;

/// An exception is set in the interpreter. This has no size, so an outcome fits in a register.
pub struct Raised;

impl From<PyErr> for Raised {
    #[cold]
    fn from(error: PyErr) -> Self {
        // SAFETY: This crate starts no thread and never detaches one, so all of it runs attached.
        error.restore(unsafe { Python::assume_attached() });
        Raised
    }
}

/// Finds what the shortcuts need of the standard library. Until then, they are not taken.
pub fn prepare(py: Python<'_>) -> PyResult<()> {
    call::prepare(py)?;
    heapq::prepare(py)
}

/// As `raise exception`, which notes the exception that is being handled as its context.
#[cold]
pub fn raise(exception: &Object<'_>) -> Raised {
    // SAFETY: Both objects are alive, and the function itself refuses what is no exception.
    unsafe { ffi::PyErr_SetObject(exception.get_type_ptr().cast(), exception.as_ptr()) };
    Raised
}

/// As `raise Class(message)`.
#[cold]
pub fn raise_new<Class: PyTypeInfo>(py: Python<'_>, message: &str) -> Raised {
    match call(&Class::type_object(py), [&PyString::new(py, message)]) {
        Ok(exception) => raise(&exception),
        Err(raised) => raised,
    }
}

/// As `raise Class(wording.format(object))`.
#[cold]
pub fn raise_about<Class: PyTypeInfo>(wording: &str, object: &Object<'_>) -> Raised {
    let py = object.py();
    let message = PyString::new(py, wording).call_method1("format", (object,));
    let exception = message.and_then(|message| Class::type_object(py).call1((message,)));
    exception.map_or_else(Raised::from, |exception| raise(&exception))
}

/// Takes the exception that was raised, with its traceback, as `except BaseException` does.
#[cold]
pub fn catch(py: Python<'_>) -> Object<'_> {
    let error = PyErr::fetch(py);
    let exception = error.value(py).clone().into_any();
    // SAFETY: `py` shows that the thread is attached. This tells PyO3 so, for the drop.
    unsafe {
        Python::attach_unchecked(|py| {
            if let Some(traceback) = error.traceback(py) {
                ffi::PyException_SetTraceback(exception.as_ptr(), traceback.as_ptr());
            }
            drop(error);
        });
    }
    exception
}

/// Raises an exception again, as a bare `raise` does.
#[cold]
pub fn reraise(exception: Object<'_>) -> Raised {
    PyErr::from_value(exception).into()
}

/// Whether the exception that was raised is of this class. It stays raised.
#[cold]
pub fn raised_is(class: &Object<'_>) -> bool {
    // SAFETY: The class is alive, and the function accepts any object and any state.
    unsafe { ffi::PyErr_ExceptionMatches(class.as_ptr()) != 0 }
}

/// Whether `except class` would catch an exception.
pub fn is_caught_by(exception: &Object<'_>, class: &Object<'_>) -> bool {
    // SAFETY: Both are alive, and the function accepts any objects.
    unsafe { ffi::PyErr_GivenExceptionMatches(exception.as_ptr(), class.as_ptr()) != 0 }
}

#[inline]
pub fn none(py: Python<'_>) -> Object<'_> {
    py.None().into_bound(py)
}

#[inline]
pub fn boolean(py: Python<'_>, value: bool) -> Object<'_> {
    PyBool::new(py, value).to_owned().into_any()
}

/// The result of a function of the C API that gives a new reference, or null if it raised.
///
/// # Safety
///
/// `result` must be that.
#[inline]
pub unsafe fn owned(py: Python<'_>, result: *mut ffi::PyObject) -> Outcome<Object<'_>> {
    // SAFETY: The caller hands over the reference.
    unsafe { Bound::from_owned_ptr_or_opt(py, result) }.ok_or(Raised)
}

/// A static whose cells the global interpreter lock guards.
pub struct Guarded<T>(T);

// SAFETY: The value is reached only with a `Python`, which proves that this thread holds the lock:
// this module is not built for a Python without one, and PyO3 refuses subinterpreters. The lock
// changes hands only inside calls to Python, which orders the threads' accesses, and a cell sees
// those as it would see reentrant calls on one thread. The cells hold numbers and pointers to
// Python's objects, which belong to no thread.
unsafe impl<T> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    #[inline]
    pub fn get<'a>(&'a self, _held: Python<'a>) -> &'a T {
        &self.0
    }
}
