//! Where CPython keeps attributes and globals, which its API does not say.
//!
//! The instances of a class share one list of the names of their attributes, which only ever grows.
//! An instance has just an array of values in that order, and a note of the order in which they
//! were set. That lasts until something needs a real `__dict__`.
//!
//! ```text
//! class ──> names   "env"  "callbacks"  "_ok"
//! instance  values   env    [...]        null
//! ```
//!
//! All of this follows `pycore_dict.h`, `pycore_object.h` and `pycore_descrobject.h`. On a version
//! that `build.rs` does not list, each function here finds nothing, and its caller uses the C API.

use std::ptr::{NonNull, null_mut};

use pyo3::ffi::{self, PyObject, PyTypeObject};

#[repr(C)]
struct Keys {
    _references: isize,
    _log2_size: u8,
    log2_index_bytes: u8,
    kind: u8,
    _version: u32,
    _usable: isize,
    length: usize,
    // A hash table follows, and then the entries.
}

/// The kind of `Keys` that has a key which is no string, and so has larger entries.
const GENERAL_KEYS: u8 = 0;

#[repr(C)]
pub struct Entry {
    pub name: *mut PyObject,
    /// Null where the names are shared.
    pub value: *mut PyObject,
}

/// # Safety
///
/// `keys` must be null or alive. The slice is good only until Python code next runs.
#[inline]
unsafe fn entries<'a>(keys: *const Keys) -> Option<&'a [Entry]> {
    if !cfg!(known_layout) || keys.is_null() {
        return None;
    }
    // SAFETY: This is what `DK_UNICODE_ENTRIES` computes, and `dk_nentries` of them are set.
    unsafe {
        let start = keys.add(1).byte_add(1 << (*keys).log2_index_bytes).cast();
        ((*keys).kind != GENERAL_KEYS).then(|| std::slice::from_raw_parts(start, (*keys).length))
    }
}

/// The entries of a dictionary whose keys are all strings, as a module's are.
///
/// # Safety
///
/// `dict` must be a `dict`. The slice is good only until Python code next runs.
#[inline]
pub unsafe fn entries_of_dict<'a>(dict: *mut PyObject) -> Option<&'a [Entry]> {
    // SAFETY: A dictionary owns its keys.
    unsafe { entries((*dict.cast::<ffi::PyDictObject>()).ma_keys.cast()) }
}

/// The names that the instances of a class share, if they can have [`Values`].
///
/// # Safety
///
/// `class` must be alive. The slice is good only until Python code next runs.
#[inline]
pub unsafe fn shared_names<'a>(class: *mut PyTypeObject) -> Option<&'a [Entry]> {
    // `Py_TPFLAGS_INLINE_VALUES`, and before that existed, `Py_TPFLAGS_MANAGED_DICT`.
    const HAS_VALUES: std::ffi::c_ulong = if cfg!(Py_3_13) { 1 << 2 } else { 1 << 4 };
    const FLAGS: std::ffi::c_ulong = HAS_VALUES | ffi::Py_TPFLAGS_HEAPTYPE;

    // SAFETY: The flags show that it is a heap type, which owns its keys.
    unsafe {
        // From 3.14 on, a class with `__slots__` has its values after those. That is too rare to follow.
        let is_bare = !cfg!(Py_3_13) || (*class).tp_basicsize as usize == size_of::<PyObject>();
        if (*class).tp_flags & FLAGS != FLAGS || !is_bare {
            return None;
        }
        entries((*class.cast::<ffi::PyHeapTypeObject>()).ht_cached_keys.cast())
    }
}

/// How many names the instances of a class share.
///
/// # Safety
///
/// The class must have [`shared_names`].
#[inline]
pub unsafe fn count_shared(class: *mut PyTypeObject) -> usize {
    // SAFETY: It is a heap type that has keys, and it keeps them for all its life.
    unsafe { (*(*class.cast::<ffi::PyHeapTypeObject>()).ht_cached_keys.cast::<Keys>()).length }
}

/// The array of an instance's attributes. It has room for every name that its class shares.
pub struct Values(NonNull<*mut PyObject>);

/// What stands before the array from 3.13 on.
#[repr(C, align(4))]
struct Header {
    capacity: u8,
    size: u8,
    _embedded: u8,
    valid: u8,
}

/// The word that is `words` before an object.
#[inline]
fn word_before(object: *mut PyObject, words: usize) -> *mut *mut u8 {
    object.cast::<*mut u8>().wrapping_sub(words)
}

impl Values {
    /// The instance's values, unless it has a `__dict__`.
    ///
    /// # Safety
    ///
    /// The instance's class must have [`shared_names`]. The result is good only until Python code
    /// next runs.
    #[inline]
    pub unsafe fn of(instance: *mut PyObject) -> Option<Self> {
        // SAFETY: These are `_PyObject_InlineValues`, `_PyObject_DictOrValuesPointer` and
        // `_PyObject_ValuesPointer`, with the checks that `STORE_ATTR_INSTANCE_VALUE` makes.
        let array = unsafe {
            if cfg!(Py_3_13) {
                let header = instance.add(1).cast::<Header>();
                if (*header).valid == 0 || !word_before(instance, 3).read().is_null() {
                    return None;
                }
                return Some(Self(NonNull::new_unchecked(header.cast::<*mut PyObject>().add(1))));
            } else if cfg!(Py_3_12) {
                let tagged = word_before(instance, 3).read();
                if tagged.addr() & 1 == 0 { null_mut() } else { tagged.add(1) }
            } else {
                word_before(instance, 4).read()
            }
        };
        NonNull::new(array.cast()).map(Self)
    }

    /// The value of a shared name, or null if this instance has none.
    ///
    /// # Safety
    ///
    /// `index` must be that of a shared name.
    #[inline]
    pub unsafe fn get(&self, index: u8) -> *mut PyObject {
        // SAFETY: The array has room for every shared name.
        unsafe { self.0.add(index.into()).read() }
    }

    /// Drops every value, as freeing the instance would.
    ///
    /// # Safety
    ///
    /// No other code may be able to reach the instance, whose class must share `count` names.
    #[inline]
    pub unsafe fn clear(&self, count: usize) {
        // SAFETY: The array has room for every shared name, and owns what it holds.
        unsafe {
            if cfg!(Py_3_13) {
                (*self.0.sub(1).cast::<Header>().as_ptr()).size = 0;
            } else {
                self.0.cast::<u8>().sub(2).write(0);
            }
            for index in 0..count {
                ffi::Py_XDECREF(self.0.add(index).replace(null_mut()));
            }
        }
    }

    /// Stores a reference, and returns the one that was there, or null.
    ///
    /// # Safety
    ///
    /// `index` must be that of a shared name, and `value` an owned reference.
    #[inline]
    pub unsafe fn replace(&self, index: u8, value: *mut PyObject) -> *mut PyObject {
        // SAFETY: The array has room for every shared name, and the note of their order has too.
        // The second part is `_PyDictValues_AddToInsertionOrder`.
        unsafe {
            let old = self.0.add(index.into()).replace(value);
            if old.is_null() {
                if cfg!(Py_3_13) {
                    let header = self.0.sub(1).cast::<Header>().as_ptr();
                    let order = self.0.add((*header).capacity.into()).cast::<u8>();
                    order.add((*header).size.into()).write(index);
                    (*header).size += 1;
                } else {
                    let size = self.0.cast::<u8>().sub(2);
                    let new_size = size.read() + 1;
                    size.sub(new_size.into()).write(index);
                    size.write(new_size);
                }
            }
            old
        }
    }
}

/// The instance's `__dict__`, or null if it has none or this module cannot tell.
///
/// # Safety
///
/// `instance` must be alive.
#[inline]
pub unsafe fn dict_of(instance: *mut PyObject) -> *mut PyObject {
    // SAFETY: A positive offset is public API. The other case is `_PyObject_ManagedDictPointer`,
    // where 3.12 keeps the values instead, with the lowest bit set.
    unsafe {
        let class = ffi::Py_TYPE(instance);
        if (*class).tp_dictoffset > 0 {
            return instance.byte_offset((*class).tp_dictoffset).cast::<*mut PyObject>().read();
        }
        if shared_names(class).is_none() {
            return null_mut();
        }
        let word = word_before(instance, 3).read();
        if word.addr() & 1 == 0 { word.cast() } else { null_mut() }
    }
}

/// The start of an `int`, as `longintrepr.h` has it.
#[repr(C)]
struct Integer {
    _base: PyObject,
    /// Up to 3.11 the number of digits, with the sign. Then `lv_tag`.
    size: isize,
    first_digit: u32,
}

/// The value of an `int` that has at most one digit of 30 bits.
///
/// # Safety
///
/// `integer` must be an `int`.
#[inline(always)]
pub unsafe fn small_integer(integer: *mut PyObject) -> Option<i64> {
    if !cfg!(known_layout) {
        return None;
    }
    // SAFETY: Even zero has a digit. The rest is `_PyLong_IsCompact` and `_PyLong_CompactValue`.
    let (size, first_digit) =
        unsafe { ((*integer.cast::<Integer>()).size, (*integer.cast::<Integer>()).first_digit) };
    let (is_small, sign) =
        if cfg!(Py_3_12) { (size < 16, 1 - (size & 3)) } else { (size.unsigned_abs() < 2, size) };
    is_small.then(|| sign as i64 * i64::from(first_digit))
}

/// The start of a `property`.
#[repr(C)]
struct Property {
    _base: PyObject,
    getter: *mut PyObject,
}

/// The getter of a property, or null.
///
/// # Safety
///
/// `property` must be a `property`.
#[inline]
pub unsafe fn getter(property: *mut PyObject) -> *mut PyObject {
    // SAFETY: It starts with `prop_get`, on 3.10 too.
    unsafe {
        if cfg!(any(known_layout, not(Py_3_11))) {
            (*property.cast::<Property>()).getter
        } else {
            null_mut()
        }
    }
}

/// The start of `PyMethodObject`, which is public on every version.
#[repr(C)]
pub struct Method {
    _base: PyObject,
    pub function: *mut PyObject,
    pub instance: *mut PyObject,
    pub weak_references: *mut PyObject,
}
