//! Calls, which go from one native body to the next without the interpreter.

use std::cell::Cell;
use std::ptr::{fn_addr_eq, null_mut};

use pyo3::exceptions::PyTypeError;
use pyo3::ffi::{self, PyObject, PyTypeObject};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use super::native::Body;
use super::{Attribute, Function, Guarded, Object, Reply, layout, owned, raise_new, spare};

/// No native body has more parameters.
pub const MOST_ARGUMENTS: usize = 4;

pub type Argument<'a, 'py> = Borrowed<'a, 'py, PyAny>;

/// The arguments of a native body, with room for as many as any takes.
pub type Arguments<'a, 'py> = [Option<Argument<'a, 'py>>; MOST_ARGUMENTS];

#[inline(always)]
pub fn padded<'a, 'py>(arguments: &[Argument<'a, 'py>]) -> Arguments<'a, 'py> {
    std::array::from_fn(|at| arguments.get(at).copied())
}

static INIT: Attribute = Attribute::new(c"__init__");

/// `types.MethodType`, once [`prepare`] has found it.
static METHOD_TYPE: Guarded<Cell<*mut PyTypeObject>> = Guarded::new(Cell::new(null_mut()));

pub(super) fn prepare(py: Python<'_>) -> PyResult<()> {
    // A method is made here, since a program may have replaced the name in `types`.
    let method = py.eval(c"(lambda self: self).__get__(0)", Some(&PyDict::new(py)), None)?;
    METHOD_TYPE.get(py).set(method.get_type_ptr());
    Ok(())
}

#[inline(always)]
pub(super) fn is_method(object: &Object<'_>) -> bool {
    object.get_type_ptr() == METHOD_TYPE.get(object.py()).get()
}

/// Whether this is the `id` of `types.MethodType`.
#[inline(always)]
pub fn is_method_type(py: Python<'_>, id: *mut PyObject) -> bool {
    id == METHOD_TYPE.get(py).get().cast()
}

/// Arguments as the interpreter passes them: the positional ones, and then one for each keyword.
#[derive(Clone, Copy)]
pub struct Vectorcall<'a, 'py> {
    values: &'a [Argument<'a, 'py>],
    keywords: Option<Borrowed<'a, 'py, PyTuple>>,
}

impl<'a, 'py> Vectorcall<'a, 'py> {
    #[inline(always)]
    pub fn positional(values: &'a [Argument<'a, 'py>]) -> Self {
        Self { values, keywords: None }
    }

    #[inline(always)]
    pub fn without_keywords(self) -> Option<&'a [Argument<'a, 'py>]> {
        self.keywords.is_none().then_some(self.values)
    }

    /// The positional arguments, and each keyword with its value.
    #[inline(always)]
    pub fn split(
        &self,
    ) -> (&'a [Argument<'a, 'py>], impl Iterator<Item = (&Object<'py>, Argument<'a, 'py>)> + Clone)
    {
        let keywords = self.keywords.as_ref().map_or(&[][..], |keywords| keywords.as_slice());
        let (positional, others) = self.values.split_at(self.values.len() - keywords.len());
        (positional, keywords.iter().zip(others.iter().copied()))
    }

    /// # Safety
    ///
    /// `vectorcall` must accept `callable`.
    #[inline(always)]
    pub unsafe fn pass_to(
        self,
        vectorcall: ffi::vectorcallfunc,
        callable: &Object<'py>,
    ) -> Reply<'py> {
        let keywords = self.keywords.map_or(null_mut(), |keywords| keywords.as_ptr());
        let (values, count) = (self.values.as_ptr().cast(), self.split().0.len());
        // SAFETY: An `Argument` is just a pointer to an object that is alive.
        unsafe { owned(callable.py(), vectorcall(callable.as_ptr(), values, count, keywords)) }
    }
}

/// One more argument in front of the others, in an array that may be longer than they are.
#[inline(always)]
fn prepend<'a, 'py>(
    first: Argument<'a, 'py>,
    others: &[Argument<'a, 'py>],
) -> [Argument<'a, 'py>; MOST_ARGUMENTS] {
    std::array::from_fn(|at| others.get(at.wrapping_sub(1)).copied().unwrap_or(first))
}

/// Answers a `vectorcall` with `answer`.
///
/// # Safety
///
/// The first four must be the arguments of a `vectorcall`.
#[inline(always)]
pub(super) unsafe fn serve(
    callable: *mut PyObject,
    values: *const *mut PyObject,
    count: usize,
    keywords: *mut PyObject,
    answer: impl for<'py> FnOnce(Argument<'_, 'py>, Vectorcall<'_, 'py>) -> Reply<'py>,
) -> *mut PyObject {
    // SAFETY: The caller is attached, and holds the callable, a tuple of keywords or null, and the
    // values. Their array may be null if it is empty. An `Argument` is just a pointer to an object.
    let (callable, call) = unsafe {
        let py = Python::assume_attached();
        let keywords =
            Borrowed::from_ptr_or_opt(py, keywords).map(|names| names.cast_unchecked::<PyTuple>());
        let count =
            ffi::PyVectorcall_NARGS(count) as usize + keywords.map_or(0, |names| names.len());
        let values =
            if count == 0 { &[] } else { std::slice::from_raw_parts(values.cast(), count) };
        (Borrowed::from_ptr(py, callable), Vectorcall { values, keywords })
    };
    answer(callable, call).map_or(null_mut(), Bound::into_ptr)
}

/// `callable(*arguments)`
#[inline(always)]
pub fn call<'py, const N: usize>(
    callable: &Object<'py>,
    arguments: [&Object<'py>; N],
) -> Reply<'py> {
    invoke(callable, &arguments.map(Bound::as_borrowed))
}

/// As [`call`], but not inlined.
#[inline(never)]
pub(super) fn call_out<'py>(callable: &Object<'py>, arguments: &[Argument<'_, 'py>]) -> Reply<'py> {
    invoke(callable, arguments)
}

#[inline(always)]
fn invoke<'py>(callable: &Object<'py>, arguments: &[Argument<'_, 'py>]) -> Reply<'py> {
    let py = callable.py();
    if !is_method(callable) || arguments.len() >= MOST_ARGUMENTS {
        return invoke_unbound(callable, arguments);
    }
    // SAFETY: It is a bound method, which holds both parts for all its life.
    let (function, instance) = unsafe {
        let layout::Method { function, instance, .. } = *callable.as_ptr().cast();
        (Borrowed::from_ptr(py, function), Borrowed::from_ptr(py, instance))
    };
    invoke_unbound(&function, &prepend(instance, arguments)[..=arguments.len()])
}

#[inline(always)]
fn invoke_unbound<'py>(callable: &Object<'py>, arguments: &[Argument<'_, 'py>]) -> Reply<'py> {
    match Body::of(callable).filter(|_| arguments.len() <= MOST_ARGUMENTS) {
        Some(body) => body.run(callable.py(), padded(arguments)),
        None => invoke_without_body(callable, arguments),
    }
}

#[inline(never)]
fn invoke_without_body<'py>(callable: &Object<'py>, arguments: &[Argument<'_, 'py>]) -> Reply<'py> {
    if let Some(function) = Function::of(callable.as_borrowed()) {
        return function.run_bytecode(Vectorcall::positional(arguments));
    }
    if let Ok(class) = callable.cast::<PyType>()
        && let Some(instance) = construct(class, Vectorcall::positional(arguments))
    {
        return instance;
    }
    let (values, count) = (arguments.as_ptr().cast(), arguments.len());
    // SAFETY: An `Argument` is just a pointer to an object that is alive.
    unsafe {
        owned(callable.py(), ffi::PyObject_Vectorcall(callable.as_ptr(), values, count, null_mut()))
    }
}

/// Calls an ordinary class without packing the arguments into a tuple, as `type.__call__` needs.
#[inline(always)]
fn construct<'py>(class: &Bound<'py, PyType>, call: Vectorcall<'_, 'py>) -> Option<Reply<'py>> {
    let py = class.py();
    // SAFETY: All four types are alive.
    let new = unsafe {
        let (call, new) = ((*class.get_type_ptr()).tp_call?, (*class.as_type_ptr()).tp_new?);
        let is_ordinary = fn_addr_eq(call, ffi::PyType_Type.tp_call?)
            && fn_addr_eq(new, ffi::PyBaseObject_Type.tp_new?);
        is_ordinary.then_some(new)?
    };
    let init = INIT.function_of(class).filter(|_| call.values.len() < MOST_ARGUMENTS)?;
    // SAFETY: This is the class's own `tp_new`, which ignores its arguments if there is an `__init__`.
    let allocate =
        || unsafe { owned(py, new(class.as_type_ptr(), PyTuple::empty(py).as_ptr(), null_mut())) };
    let instance = spare::reuse_instance(class).map_or_else(allocate, Ok);
    let Ok(instance) = instance else { return Some(instance) };
    let values = &prepend(instance.as_borrowed(), call.values)[..=call.values.len()];
    Some(match Function::of(init.as_borrowed())?.answer(Vectorcall { values, ..call }) {
        Ok(result) if result.is_none() => Ok(instance),
        Ok(result) => refuse_result_of_init(&result),
        raised => raised,
    })
}

#[cold]
fn refuse_result_of_init<'py>(result: &Object<'py>) -> Reply<'py> {
    let message = format!("__init__() should return None, not '{}'", result.get_type().name()?);
    Err(raise_new::<PyTypeError>(result.py(), &message))
}

/// Has the interpreter too call an object's class as [`construct`] does. Returns whether that is new.
#[inline(always)]
pub fn speed_up_class_of(instance: &Object<'_>) -> bool {
    let class = instance.get_type_ptr();
    // SAFETY: The class is alive, and `enter_class` does for any class what its metaclass does. A
    // metaclass inherits the offset of `tp_vectorcall`, and from 3.12 on the flag that says to use it.
    unsafe {
        let is_new =
            (*class).tp_vectorcall.is_none() && (*class).tp_flags & ffi::Py_TPFLAGS_HEAPTYPE != 0;
        if is_new {
            (*class).tp_vectorcall = Some(enter_class);
            #[cfg(not(Py_3_12))]
            {
                (*ffi::Py_TYPE(class.cast())).tp_flags |= ffi::Py_TPFLAGS_HAVE_VECTORCALL;
            }
        }
        is_new
    }
}

unsafe extern "C" fn enter_class(
    class: *mut PyObject,
    values: *const *mut PyObject,
    count: usize,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: These are the terms of a `vectorcall`, and only classes are given this one.
    unsafe {
        serve(class, values, count, keywords, |class, call| {
            let class = class.cast_unchecked();
            construct(&class, call).unwrap_or_else(|| construct_as_usual(&class, call))
        })
    }
}

#[cold]
fn construct_as_usual<'py>(class: &Bound<'py, PyType>, call: Vectorcall<'_, 'py>) -> Reply<'py> {
    let py = class.py();
    let (positional, by_keyword) = call.split();
    let (positional, keywords) = (PyTuple::new(py, positional)?, PyDict::new(py));
    for (keyword, value) in by_keyword {
        keywords.set_item(keyword, value)?;
    }
    // SAFETY: A metaclass inherits a `tp_call` from `type`, which takes a tuple and a dictionary.
    unsafe {
        let call = (*class.get_type_ptr()).tp_call.expect("every class can be called");
        owned(py, call(class.as_ptr(), positional.as_ptr(), keywords.as_ptr()))
    }
}
