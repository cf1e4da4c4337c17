//! Native bodies for Python functions.
//!
//! A function stays the object that it was, with its name, signature, source and bytecode. Only
//! its `vectorcall` pointer changes, which CPython offers for this purpose. If its `__code__` is
//! replaced, it runs the new bytecode.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ptr::{NonNull, fn_addr_eq};

use pyo3::exceptions::PyTypeError;
use pyo3::ffi::{self, PyFunctionObject, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::call::{self, Argument, Arguments, MOST_ARGUMENTS, Vectorcall, padded};
use super::{Attribute, Guarded, Object, Reply};

static CODE: Attribute = Attribute::new(c"__code__");
static PARAMETERS: Attribute = Attribute::new(c"co_varnames");

/// A Python function.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Function<'a, 'py>(Argument<'a, 'py>);

impl<'a, 'py> Function<'a, 'py> {
    #[inline(always)]
    pub(super) fn of(object: Argument<'a, 'py>) -> Option<Self> {
        let (class, function) = (object.get_type_ptr(), &raw mut ffi::PyFunction_Type);
        // SAFETY: An object holds its class.
        let is_subtype =
            cfg!(all(Py_3_11, not(Py_3_12))) && unsafe { (*class).tp_base } == function;
        (is_subtype || class == function).then_some(Self(object))
    }

    #[inline(always)]
    pub fn py(self) -> Python<'py> {
        self.0.py()
    }

    #[inline(always)]
    pub(super) fn fields(self) -> *mut PyFunctionObject {
        self.0.as_ptr().cast()
    }

    /// `__class__`, which is the only free variable of a method that calls `super()`.
    pub fn class(self) -> Option<Object<'py>> {
        // SAFETY: A closure is null or a tuple of cells, and a cell gives a new reference or null.
        unsafe {
            let cells = Borrowed::from_ptr_or_opt(self.py(), (*self.fields()).func_closure)?;
            let cell = cells.cast_unchecked::<PyTuple>().as_slice().first()?.as_ptr();
            Bound::from_owned_ptr_or_opt(self.py(), ffi::PyCell_Get(cell))
        }
    }

    /// Runs the bytecode. This is how a body that has changed nothing yet declines a call.
    #[cold]
    pub fn interpret<const N: usize>(self, arguments: [&Object<'py>; N]) -> Reply<'py> {
        self.run_bytecode(Vectorcall::positional(&arguments.map(Bound::as_borrowed)))
    }

    #[inline]
    pub(super) fn run_bytecode(self, call: Vectorcall<'_, 'py>) -> Reply<'py> {
        // SAFETY: It is a function, and either pointer is one that CPython gave to a function.
        unsafe {
            let own = (*self.fields()).vectorcall.expect("every function can be called");
            let is_ours = fn_addr_eq(own, enter as ffi::vectorcallfunc);
            let interpreter = INTERPRETER.get(self.py()).get().filter(|_| is_ours);
            call.pass_to(interpreter.unwrap_or(own), &self.0)
        }
    }

    /// Runs the native body, or else the bytecode.
    #[inline(always)]
    pub(super) fn answer(self, call: Vectorcall<'_, 'py>) -> Reply<'py> {
        match (Body::of(&self.0), call.without_keywords()) {
            (Some(body), Some(given)) if given.len() <= MOST_ARGUMENTS => {
                body.run(self.py(), padded(given))
            }
            (Some(body), None) if call.split().0.len() <= MOST_ARGUMENTS => {
                self.run_with_keywords(body, call)
            }
            _ => self.run_bytecode(call),
        }
    }

    /// Puts each keyword's value in its parameter's place. Any mistake is left for Python to word.
    #[inline(never)]
    fn run_with_keywords(self, body: &Body, call: Vectorcall<'_, 'py>) -> Reply<'py> {
        let (positional, by_keyword) = call.split();
        let names = PARAMETERS.get(&CODE.get(&self.0)?)?;
        let mut arguments = padded(positional);
        for (keyword, value) in by_keyword {
            // The names of parameters are interned, and so is a keyword that was written in a call.
            let at =
                items_of(&names).iter().take(body.parameters).position(|name| name.is(keyword));
            if at.is_none_or(|at| arguments[at].replace(value).is_some()) {
                return self.run_bytecode(call);
            }
        }
        let defaults = self.defaults();
        match with_defaults(arguments, body.parameters, defaults.as_ref()) {
            Some(arguments) => body.run(self.py(), arguments),
            None => self.run_bytecode(call),
        }
    }

    #[inline(always)]
    fn defaults(self) -> Option<Object<'py>> {
        // SAFETY: A function holds its defaults, if it has any.
        unsafe { Bound::from_borrowed_ptr_or_opt(self.py(), (*self.fields()).func_defaults) }
    }
}

#[inline(always)]
fn items_of<'a, 'py>(tuple: &'a Object<'py>) -> &'a [Object<'py>] {
    tuple.cast_exact::<PyTuple>().map_or(&[], |tuple| tuple.as_slice())
}

/// A value for each parameter, if the defaults can make up for those that are missing.
#[inline(always)]
fn with_defaults<'a, 'py>(
    mut arguments: Arguments<'a, 'py>,
    parameters: usize,
    defaults: Option<&'a Object<'py>>,
) -> Option<Arguments<'a, 'py>> {
    for (at, argument) in arguments.iter_mut().enumerate().take(parameters) {
        if argument.is_none() {
            let defaults = items_of(defaults?);
            *argument =
                Some(defaults.get((defaults.len() + at).wrapping_sub(parameters))?.as_borrowed());
        }
    }
    Some(arguments)
}

type Optional<'a, 'py> = Option<Argument<'a, 'py>>;

/// The native body of one function. Neither is ever freed, nor is the code that it stands for.
pub(super) struct Body {
    function: NonNull<PyObject>,
    code: *mut PyObject,
    parameters: usize,
    /// The arguments are passed one by one, so that they stay in registers.
    action: for<'a, 'py> fn(
        Function<'a, 'py>,
        Optional<'a, 'py>,
        Optional<'a, 'py>,
        Optional<'a, 'py>,
        Optional<'a, 'py>,
    ) -> Reply<'py>,
}

/// The body of each function that has one.
static BODIES: Guarded<RefCell<BTreeMap<*mut PyObject, &'static Body>>> =
    Guarded::new(RefCell::new(BTreeMap::new()));

/// A copy of `BODIES` in which one look suffices. Bodies that want the same cell take turns in it.
static BY_ADDRESS: Guarded<[Cell<Option<&'static Body>>; 4096]> =
    Guarded::new([const { Cell::new(None) }; 4096]);

/// The `vectorcall` that a function has by itself.
static INTERPRETER: Guarded<Cell<Option<ffi::vectorcallfunc>>> = Guarded::new(Cell::new(None));

/// How many bodies are running, on all threads together.
static DEPTH: Guarded<Cell<usize>> = Guarded::new(Cell::new(0));

/// Beyond this depth the bytecode runs, so that Python's limit on recursion guards the stack.
const DEEPEST: usize = 1000;

impl Body {
    /// The body of any object, if it is a function that has one and still has its own code.
    #[inline(always)]
    pub(super) fn of(object: &Object<'_>) -> Option<&'static Self> {
        // A cell is empty only if no body wants it.
        let body = Self::cell(object).get()?;
        let body =
            if body.function.as_ptr() == object.as_ptr() { body } else { Self::search(object)? };
        body.is_current().then_some(body)
    }

    #[inline(always)]
    fn cell<'a>(object: &'a Object<'_>) -> &'a Cell<Option<&'static Self>> {
        // Objects are aligned to 16 bytes.
        let cells = BY_ADDRESS.get(object.py());
        &cells[object.as_ptr().addr() / 16 % cells.len()]
    }

    #[cold]
    fn search(object: &Object<'_>) -> Option<&'static Self> {
        let body = *BODIES.get(object.py()).borrow().get(&object.as_ptr())?;
        Self::cell(object).set(Some(body));
        Some(body)
    }

    #[inline(always)]
    pub(super) fn is_current(&self) -> bool {
        // SAFETY: It is a function, and is never freed.
        unsafe { (*self.function.as_ptr().cast::<PyFunctionObject>()).func_code == self.code }
    }

    #[inline(always)]
    pub(super) fn function<'py>(&self, py: Python<'py>) -> Argument<'_, 'py> {
        // SAFETY: The function is never freed.
        unsafe { Borrowed::from_ptr(py, self.function.as_ptr()) }
    }

    /// The arguments must come first, with no gaps.
    #[inline(always)]
    pub(super) fn run<'py>(&self, py: Python<'py>, arguments: Arguments<'_, 'py>) -> Reply<'py> {
        let [first, second, third, fourth] = arguments;
        (self.action)(Function(self.function(py)), first, second, third, fourth)
    }
}

/// What a native body for a function of `N` parameters looks like.
pub trait Action<const N: usize>:
    for<'py> Fn(Function<'_, 'py>, [&Object<'py>; N]) -> Reply<'py> + Copy + 'static
{
}

impl<const N: usize, F> Action<N> for F where
    F: for<'py> Fn(Function<'_, 'py>, [&Object<'py>; N]) -> Reply<'py> + Copy + 'static
{
}

/// Has native code run `action` whenever it calls `function`.
pub fn give_body<const N: usize, A: Action<N>>(function: &Object<'_>, _action: A) -> PyResult<()> {
    const { assert!(N <= MOST_ARGUMENTS && size_of::<A>() == 0, "an action captures nothing") };
    require_function(function)?;
    let body = &*Box::leak(Box::new(Body {
        function: NonNull::new(function.clone().into_ptr()).expect("an object has an address"),
        code: function.getattr("__code__")?.into_ptr(),
        parameters: N,
        action: act::<N, A>,
    }));
    BODIES.get(function.py()).borrow_mut().insert(function.as_ptr(), body);
    Body::cell(function).set(Some(body));
    Ok(())
}

fn act<'a, 'py, const N: usize, A: Action<N>>(
    function: Function<'a, 'py>,
    first: Optional<'a, 'py>,
    second: Optional<'a, 'py>,
    third: Optional<'a, 'py>,
    fourth: Optional<'a, 'py>,
) -> Reply<'py> {
    let (given, depth) = ([first, second, third, fourth], DEPTH.get(function.py()));
    if given.get(N).is_some_and(Option::is_some) || depth.get() >= DEEPEST {
        return decline(function, first, second, third, fourth);
    }
    // The defaults are held, since the action could replace them.
    let defaults = if given[N - 1].is_none() { function.defaults() } else { None };
    let Some(arguments) = with_defaults(given, N, defaults.as_ref()) else {
        return decline(function, first, second, third, fourth);
    };
    // SAFETY: `give_body` was handed an `A`, which is `Copy` and has no bytes.
    let action = unsafe { NonNull::<A>::dangling().read() };
    depth.set(depth.get() + 1);
    let outcome = action(
        function,
        std::array::from_fn(|at| arguments[at].as_deref().expect("none is missing")),
    );
    depth.set(depth.get() - 1);
    outcome
}

#[cold]
fn decline<'a, 'py>(
    function: Function<'a, 'py>,
    first: Optional<'a, 'py>,
    second: Optional<'a, 'py>,
    third: Optional<'a, 'py>,
    fourth: Optional<'a, 'py>,
) -> Reply<'py> {
    let given: Vec<_> = [first, second, third, fourth].into_iter().flatten().collect();
    function.run_bytecode(Vectorcall::positional(&given))
}

/// Has the interpreter too run a function's native body.
pub fn take_calls(function: &Object<'_>) -> PyResult<()> {
    let (py, fields) = (function.py(), require_function(function)?.fields());
    // These two steps are `PyFunction_SetVectorcall`, which 3.10 and 3.11 lack. Assigning the
    // defaults makes the interpreter forget the calls in which it has inlined this function.
    function.setattr("__defaults__", function.getattr("__defaults__")?)?;
    // SAFETY: It is a function, and `enter` does for any function what its own pointer does.
    let own = unsafe { (*fields).vectorcall.replace(enter) };
    INTERPRETER.get(py).set(INTERPRETER.get(py).get().or(own));
    #[cfg(all(Py_3_11, not(Py_3_12)))]
    super::subtype::keep_from_inlining(function)?;
    Ok(())
}

fn require_function<'a, 'py>(object: &'a Object<'py>) -> PyResult<Function<'a, 'py>> {
    Function::of(object.as_borrowed()).ok_or_else(|| PyTypeError::new_err("this is not a function"))
}

/// Where the interpreter's calls arrive.
unsafe extern "C" fn enter(
    function: *mut PyObject,
    values: *const *mut PyObject,
    count: usize,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: These are the terms of a `vectorcall`, and only functions are given this one.
    unsafe {
        call::serve(function, values, count, keywords, |function, call| {
            Function(function).answer(call)
        })
    }
}
