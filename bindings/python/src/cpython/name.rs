//! Names that are not looked up on an instance: globals, and what `super()` finds.

use std::cell::Cell;
use std::ffi::CStr;
use std::ptr::null_mut;

use pyo3::PyTypeInfo;
use pyo3::exceptions::PyNameError;
use pyo3::ffi::{self, PyFunctionObject, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PySuper, PyType};

use super::call::{Argument, call_out, padded};
use super::native::Body;
use super::{Function, Guarded, Object, Outcome, Reply, call, layout, none, owned, raise_new};

/// A name, which is interned when it is first needed.
pub(super) struct Name {
    text: &'static CStr,
    interned: Guarded<Cell<*mut PyObject>>,
}

impl Name {
    pub const fn new(text: &'static CStr) -> Self {
        Self { text, interned: Guarded::new(Cell::new(null_mut())) }
    }

    /// The string, which is never freed.
    #[inline]
    pub fn get(&self, py: Python<'_>) -> *mut PyObject {
        let interned = self.interned.get(py);
        if interned.get().is_null() {
            // SAFETY: The text ends with a zero.
            interned.set(unsafe { ffi::PyUnicode_InternFromString(self.text.as_ptr()) });
            assert!(!interned.get().is_null(), "there is no memory for a name");
        }
        interned.get()
    }

    /// What a dictionary holds under the name, or null.
    ///
    /// # Safety
    ///
    /// `dict` must be a `dict`, which the caller holds.
    #[inline]
    pub unsafe fn item_of(&self, py: Python<'_>, dict: *mut PyObject) -> *mut PyObject {
        // SAFETY: Only a key that is no string can raise, by its `__eq__`, and it is not this name.
        unsafe {
            let item = ffi::PyDict_GetItemWithError(dict, self.get(py));
            if item.is_null() && PyErr::occurred(py) {
                ffi::PyErr_Clear();
            }
            item
        }
    }

    /// `vars(class).get(name)`
    pub fn defined_in<'py>(&self, class: &Object<'py>) -> Option<Object<'py>> {
        let (py, members) = (class.py(), members_of(class.cast().ok()?)?);
        // SAFETY: It is a dictionary, which holds what it gives.
        unsafe { Bound::from_borrowed_ptr_or_opt(py, self.item_of(py, members.as_ptr())) }
    }
}

/// The dictionary behind `vars(class)`, which is only to be read.
pub fn members_of<'py>(class: &Bound<'py, PyType>) -> Option<Bound<'py, PyDict>> {
    // SAFETY: The class is alive and holds its dictionary. The function gives a new reference.
    unsafe {
        #[cfg(Py_3_12)]
        let members =
            Bound::from_owned_ptr_or_opt(class.py(), ffi::PyType_GetDict(class.as_type_ptr()));
        #[cfg(not(Py_3_12))]
        let members = Bound::from_borrowed_ptr_or_opt(class.py(), (*class.as_type_ptr()).tp_dict);
        members.map(|members| members.cast_into_unchecked())
    }
}

/// A number that CPython gives to no two classes, and takes away when the class or a base of it
/// changes. It is zero until the C API next looks for an attribute in the class.
#[inline(always)]
pub(super) fn version_of(class: &Bound<'_, PyType>) -> u32 {
    // SAFETY: The class is alive.
    unsafe { (*class.as_type_ptr()).tp_version_tag }
}

/// The name of a global variable of one module.
pub struct Global {
    name: Name,
    /// Which entry of the module's dictionary it was last.
    hint: Guarded<Cell<usize>>,
}

impl Global {
    pub const fn new(name: &'static CStr) -> Self {
        Self { name: Name::new(name), hint: Guarded::new(Cell::new(0)) }
    }

    /// The value that the name has in the body of `function`.
    #[inline(always)]
    pub fn get<'py>(&self, function: Function<'_, 'py>) -> Reply<'py> {
        // SAFETY: The module's dictionary holds it.
        Ok(unsafe { Bound::from_borrowed_ptr(function.py(), self.id(function)?) })
    }

    /// `id` of that value, which spares a change to its count of references.
    #[inline(always)]
    pub fn id(&self, function: Function<'_, '_>) -> Outcome<*mut PyObject> {
        let py = function.py();
        // SAFETY: The globals are a dictionary, and the slice is not kept.
        if let Some(entries) = unsafe { layout::entries_of_dict((*function.fields()).func_globals) }
            && let Some(entry) = entries.get(self.hint.get(py).get())
            && entry.name == self.name.interned.get(py).get()
            && !entry.value.is_null()
        {
            return Ok(entry.value);
        }
        self.search(function)
    }

    #[cold]
    fn search(&self, function: Function<'_, '_>) -> Outcome<*mut PyObject> {
        let (py, name) = (function.py(), self.name.get(function.py()));
        // SAFETY: The globals are a dictionary, and the slice is not kept.
        let value = unsafe {
            let globals = (*function.fields()).func_globals;
            let entries = layout::entries_of_dict(globals).unwrap_or_default();
            self.hint.get(py).set(entries.iter().position(|entry| entry.name == name).unwrap_or(0));
            self.name.item_of(py, globals)
        };
        if value.is_null() {
            let message = format!("name '{}' is not defined", self.name.text.to_string_lossy());
            return Err(raise_new::<PyNameError>(py, &message));
        }
        Ok(value)
    }
}

/// The body that `super()` led to, from one function and for one version of a class.
type Parent = Option<(*mut PyFunctionObject, u32, &'static Body)>;

/// The name of a method that is called through `super()`.
pub struct Inherited {
    name: Name,
    parents: Guarded<[Cell<Parent>; 512]>,
}

impl Inherited {
    pub const fn new(name: &'static CStr) -> Self {
        Self { name: Name::new(name), parents: Guarded::new([const { Cell::new(None) }; 512]) }
    }

    /// `super().name(*others)` in the body of `function`, where `self` is the first argument.
    #[inline(always)]
    pub fn call<'py, const N: usize>(
        &self,
        function: Function<'_, 'py>,
        arguments: [&Object<'py>; N],
    ) -> Reply<'py> {
        let (py, arguments) = (function.py(), arguments.map(Bound::as_borrowed));
        // SAFETY: An object holds its class.
        let version = unsafe { (*arguments[0].get_type_ptr()).tp_version_tag };
        let parents = self.parents.get(py);
        let cell = &parents[(function.fields().addr() / 16 + version as usize) % parents.len()];
        match cell.get() {
            Some((caller, known, body))
                if caller == function.fields() && known == version && body.is_current() =>
            {
                body.run(py, padded(&arguments))
            }
            _ => self.search(function, &arguments, cell),
        }
    }

    #[cold]
    fn search<'py>(
        &self,
        function: Function<'_, 'py>,
        arguments: &[Argument<'_, 'py>],
        cell: &Cell<Parent>,
    ) -> Reply<'py> {
        let (py, object) = (function.py(), &arguments[0]);
        let (class, after) = (object.get_type(), function.class().unwrap_or_else(|| none(py)));
        let (version, order) = (version_of(&class), class.mro());
        let mut later = order.as_slice().iter().skip_while(|base| !base.is(&after)).skip(1);
        match later.find_map(|base| self.name.defined_in(base)) {
            Some(member) if Function::of(member.as_borrowed()).is_some() => {
                let body = Body::of(&member).filter(|_| version != 0);
                cell.set(body.map(|body| (function.fields(), version, body)));
                call_out(&member, arguments)
            }
            _ => {
                let proxy = call(&PySuper::type_object(py), [&after, object])?;
                // SAFETY: Both are alive.
                let method =
                    unsafe { owned(py, ffi::PyObject_GetAttr(proxy.as_ptr(), self.name.get(py))) };
                call_out(&method?, &arguments[1..])
            }
        }
    }
}
