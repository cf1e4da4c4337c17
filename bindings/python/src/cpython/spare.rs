//! Objects that are used again, where Python would free one and soon allocate its like.
//!
//! Each event takes an instance, a list, a tuple and a bound method, and making and freeing those
//! is a third of all the work. An object is kept only if nothing else refers to it, even weakly.
//! It is emptied at once, as freeing it would, and the garbage collector does not see it until it
//! is taken again. So no program can tell.

use std::cell::Cell;
use std::ptr::null_mut;

use pyo3::ffi::{self, PyListObject, PyObject, PyTypeObject};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple, PyType};

use super::layout::{self, Method, Values};
use super::{Guarded, Object, Outcome, Reply, call, owned};

/// A few empty objects of one kind, which the garbage collector does not track.
struct Spares {
    count: Cell<usize>,
    objects: [Cell<*mut PyObject>; 7],
}

impl Spares {
    const fn new() -> Self {
        Self { count: Cell::new(0), objects: [const { Cell::new(null_mut()) }; 7] }
    }

    /// Keeps an object if there is room, once `empty` has made it drop what it refers to.
    ///
    /// # Safety
    ///
    /// The object must be of a type that the collector tracks, with no other reference to it.
    #[inline(always)]
    unsafe fn keep(&self, object: Object<'_>, empty: impl FnOnce(*mut PyObject)) {
        if self.count.get() >= self.objects.len() {
            return;
        }
        // SAFETY: Once it is untracked, the code that `empty` may run has no way to reach it.
        unsafe { ffi::PyObject_GC_UnTrack(object.as_ptr().cast()) };
        empty(object.as_ptr());
        // That code could even have used the room up. Then the object is lost, as it is not whole.
        let object = object.into_ptr();
        if let Some(place) = self.objects.get(self.count.get()) {
            place.set(object);
            self.count.set(self.count.get() + 1);
        }
    }

    /// A spare, if there is one, once `fill` has made it whole.
    #[inline(always)]
    fn take<'py>(&self, py: Python<'py>, fill: impl FnOnce(*mut PyObject)) -> Option<Object<'py>> {
        let count = self.count.get().wrapping_sub(1);
        let object = self.objects.get(count)?.get();
        self.count.set(count);
        fill(object);
        // SAFETY: It is whole and untracked, and its one reference is handed over.
        unsafe {
            ffi::PyObject_GC_Track(object.cast());
            Some(Bound::from_owned_ptr(py, object))
        }
    }
}

static LISTS: Guarded<Spares> = Guarded::new(Spares::new());
static TUPLES: Guarded<Spares> = Guarded::new(Spares::new());
static METHODS: Guarded<Spares> = Guarded::new(Spares::new());

/// The classes whose instances are kept, by their addresses, each with its spares.
static INSTANCES: Guarded<[(Cell<*mut PyTypeObject>, Spares); 509]> =
    Guarded::new([const { (Cell::new(null_mut()), Spares::new()) }; 509]);

#[inline(always)]
fn is_last_reference(object: &Object<'_>) -> bool {
    // SAFETY: The object is alive.
    unsafe { ffi::Py_REFCNT(object.as_ptr()) == 1 }
}

/// `[]`
#[inline(always)]
pub fn new_list(py: Python<'_>) -> Outcome<Object<'_>> {
    // SAFETY: The function gives a new reference, or null.
    LISTS.get(py).take(py, |_| {}).map_or_else(|| unsafe { owned(py, ffi::PyList_New(0)) }, Ok)
}

/// Drops what is most likely a short list of bound methods.
#[inline(always)]
pub fn drop_list(list: Object<'_>) {
    let (py, fields) = (list.py(), list.as_ptr().cast::<PyListObject>());
    // SAFETY: It is a list that nothing else can reach. Each item is taken out before it is dropped.
    unsafe {
        if list.is_exact_instance_of::<PyList>()
            && is_last_reference(&list)
            && (*fields).allocated <= 8
        {
            LISTS.get(py).keep(list, |_| {
                while (*fields).ob_base.ob_size > 0 {
                    (*fields).ob_base.ob_size -= 1;
                    drop_method(Bound::from_owned_ptr(
                        py,
                        (*fields).ob_item.offset((*fields).ob_base.ob_size).read(),
                    ));
                }
            });
        }
    }
}

/// A tuple of four items.
#[inline(always)]
pub fn new_tuple<'py>(items: [Object<'py>; 4]) -> Reply<'py> {
    let py = items[0].py();
    // SAFETY: A spare tuple and a new one both have four empty places, and take the references.
    unsafe {
        let tuple =
            TUPLES.get(py).take(py, |_| {}).map_or_else(|| owned(py, ffi::PyTuple_New(4)), Ok)?;
        items_of(tuple.as_ptr()).write(items.map(Bound::into_ptr));
        Ok(tuple)
    }
}

/// The items of a tuple of four. Panics if it has another length.
#[inline(always)]
pub fn unpack<'py>(tuple: Bound<'py, PyTuple>) -> [Object<'py>; 4] {
    let py = tuple.py();
    let items: &[_; 4] = tuple.as_slice().try_into().expect("the tuple has four items");
    if !is_last_reference(&tuple) {
        return items.clone();
    }
    // SAFETY: Nothing else can reach the tuple, which can be freed with empty places.
    unsafe {
        let items = items_of(tuple.as_ptr()).replace([null_mut(); 4]);
        TUPLES.get(py).keep(tuple.into_any(), |_tuple| {
            #[cfg(Py_3_14)]
            {
                (*_tuple.cast::<ffi::PyTupleObject>()).ob_hash = -1;
            }
        });
        items.map(|item| Bound::from_owned_ptr_or_opt(py, item).unwrap_unchecked())
    }
}

#[inline(always)]
unsafe fn items_of(tuple: *mut PyObject) -> *mut [*mut PyObject; 4] {
    // SAFETY: The caller promises a tuple.
    unsafe { (&raw mut (*tuple.cast::<ffi::PyTupleObject>()).ob_item).cast() }
}

/// `types.MethodType(callable, instance)`, where the instance is not `None`.
#[inline(always)]
pub fn new_method<'py>(callable: &Object<'py>, instance: &Object<'py>) -> Reply<'py> {
    let py = instance.py();
    // SAFETY: It is a method, with both places empty.
    let spare = METHODS.get(py).take(py, |method| unsafe {
        let method = method.cast::<Method>();
        (*method).function = callable.clone().into_ptr();
        (*method).instance = instance.clone().into_ptr();
    });
    // SAFETY: A function's `__get__` is `PyMethod_New`, which PyO3 does not declare. That takes any
    // two objects.
    spare.map_or_else(
        || unsafe {
            let bind = ffi::PyFunction_Type.tp_descr_get.unwrap_unchecked();
            owned(py, bind(callable.as_ptr(), instance.as_ptr(), null_mut()))
        },
        Ok,
    )
}

#[inline(always)]
fn drop_method(method: Object<'_>) {
    let (py, fields) = (method.py(), method.as_ptr().cast::<Method>());
    // SAFETY: It is a method that nothing else can reach.
    unsafe {
        if call::is_method(&method)
            && is_last_reference(&method)
            && (*fields).weak_references.is_null()
        {
            METHODS.get(py).keep(method, |_| {
                let parts = [(*fields).function, (*fields).instance];
                ((*fields).function, (*fields).instance) = (null_mut(), null_mut());
                drop(parts.map(|part| Bound::from_owned_ptr(py, part)));
            });
        }
    }
}

#[inline(always)]
fn place_of(py: Python<'_>, class: *mut PyTypeObject) -> &(Cell<*mut PyTypeObject>, Spares) {
    let places = INSTANCES.get(py);
    &places[class.addr() as u32 as usize % places.len()]
}

/// Has [`drop_instance`] keep the instances of a class, which will then never be freed.
pub fn keep_instances_of(class: &Bound<'_, PyType>) {
    let (known, _) = place_of(class.py(), class.as_type_ptr());
    // SAFETY: The class is alive.
    let (has_values, weak_references) = unsafe {
        (
            layout::shared_names(class.as_type_ptr()).is_some(),
            (*class.as_type_ptr()).tp_weaklistoffset,
        )
    };
    // Such an instance is its header, its values, and up to 3.11 a place for weak references.
    let size = size_of::<PyObject>() + if weak_references > 0 { size_of::<usize>() } else { 0 };
    // SAFETY: The same.
    let is_plain = has_values
        && weak_references != 0
        && unsafe { (*class.as_type_ptr()).tp_basicsize } as usize == size;
    if known.get().is_null() && is_plain {
        known.set(class.clone().into_ptr().cast());
    }
}

/// An instance without attributes, unless there is no spare one.
#[inline(always)]
pub(super) fn reuse_instance<'py>(class: &Bound<'py, PyType>) -> Option<Object<'py>> {
    let (known, spares) = place_of(class.py(), class.as_type_ptr());
    if known.get() == class.as_type_ptr() { spares.take(class.py(), |_| {}) } else { None }
}

/// Drops what is most likely an instance of a class that [`keep_instances_of`] was told about.
#[inline(always)]
pub fn drop_instance(instance: Object<'_>) {
    let class = instance.get_type_ptr();
    let (known, spares) = place_of(instance.py(), class);
    // SAFETY: A known class has shared names and weak references, and nothing else can reach this.
    unsafe {
        if is_last_reference(&instance)
            && known.get() == class
            && (*class).tp_finalize.is_none()
            && instance
                .as_ptr()
                .byte_offset((*class).tp_weaklistoffset)
                .cast::<*mut PyObject>()
                .read()
                .is_null()
            && let Some(values) = Values::of(instance.as_ptr())
        {
            spares.keep(instance, |_| values.clear(layout::count_shared(class)));
        }
    }
}
