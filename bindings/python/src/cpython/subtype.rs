//! A subtype of `function`, for Python 3.11.
//!
//! That version alone runs the bytecode of anything whose type is exactly `function` without a look
//! at its `vectorcall`. So a function with a native body is moved to a subtype that adds nothing.

use std::cell::Cell;
use std::ptr::null_mut;

use pyo3::ffi::{self, PyObject, PyTypeObject};
use pyo3::prelude::*;

use super::{Guarded, Object, members_of};

static SUBTYPE: Guarded<Cell<*mut PyTypeObject>> = Guarded::new(Cell::new(null_mut()));

/// The caller must have checked that the object is a function.
pub fn keep_from_inlining(function: &Object<'_>) -> PyResult<()> {
    // A debug build asserts that a function is of no subtype.
    if cfg!(py_sys_config = "Py_DEBUG") {
        return Ok(());
    }
    let subtype = SUBTYPE.get(function.py());
    if subtype.get().is_null() {
        subtype.set(create(function.py())?);
    }
    // SAFETY: The two types have one layout and the same slots, and instances hold neither.
    unsafe { (*function.as_ptr()).ob_type = subtype.get() };
    Ok(())
}

fn create(py: Python<'_>) -> PyResult<*mut PyTypeObject> {
    // SAFETY: This is a static type as C would define it: zero but for a few fields, never freed,
    // and filled in from its base by `PyType_Ready`.
    unsafe {
        let reduce = ffi::PyMethodDef {
            ml_name: c"__reduce__".as_ptr(),
            ml_meth: ffi::PyMethodDefPointer { PyCFunction: reduce },
            ml_flags: ffi::METH_NOARGS,
            ..ffi::PyMethodDef::zeroed()
        };
        let class: *mut PyTypeObject = Box::into_raw(Box::new(std::mem::zeroed()));
        (*class).ob_base.ob_base.ob_refcnt = 1;
        (*class).tp_name = c"function".as_ptr();
        (*class).tp_base = &raw mut ffi::PyFunction_Type;
        (*class).tp_methods = Box::into_raw(Box::new([reduce, ffi::PyMethodDef::zeroed()])).cast();
        if ffi::PyType_Ready(class) < 0 {
            return Err(PyErr::fetch(py));
        }
        // The type's own `__doc__` would hide that of each function.
        let members = members_of(&Bound::from_borrowed_ptr(py, class.cast()).cast_into_unchecked());
        members.expect("the type is ready").del_item("__doc__")?;
        ffi::PyType_Modified(class);
        Ok(class)
    }
}

/// Has `pickle` and `copy` treat the function by its name, as they treat any other.
unsafe extern "C" fn reduce(function: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    // SAFETY: Python calls a method only on an instance of its type.
    unsafe { ffi::Py_NewRef((*function.cast::<ffi::PyFunctionObject>()).func_qualname) }
}
