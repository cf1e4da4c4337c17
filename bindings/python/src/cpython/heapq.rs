//! `heappush` and `heappop` for a list of tuples that start with three numbers.
//!
//! Such a list is there for any code to read and to change, and if it holds a NaN, the order in
//! which its entries come out depends on where each one is. So these functions make the very
//! comparisons and moves that `heapq` makes, and save only what it costs to compare two tuples.

use std::cell::Cell;
use std::cmp::Ordering;
use std::hint::black_box;
use std::ptr::null_mut;

use pyo3::exceptions::PyRuntimeError;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyTuple};

use super::number::{Number, small_integer};
use super::operators::{append, take_out};
use super::{Function, Global, Guarded, Object, Outcome, call, raise_new};

/// Up to this many entries stay in the processor's nearest cache.
const CACHED: usize = 256;

/// One of the two functions of `_heapq`.
struct Builtin {
    name: &'static str,
    /// The function itself, once it has been met. It is never freed.
    known: Guarded<Cell<*mut PyObject>>,
}

static PUSH: Builtin = Builtin { name: "heappush", known: Guarded::new(Cell::new(null_mut())) };
static POP: Builtin = Builtin { name: "heappop", known: Guarded::new(Cell::new(null_mut())) };

/// Notes which functions are the real `heappush` and `heappop`.
pub(super) fn prepare(py: Python<'_>) -> PyResult<()> {
    let module = py.import("_heapq")?;
    for builtin in [&PUSH, &POP] {
        builtin.known.get(py).set(module.getattr(builtin.name)?.into_ptr());
    }
    Ok(())
}

impl Builtin {
    /// The heap, if `function` is this one and would not have the heap's class to ask.
    #[inline]
    fn accepts<'a, 'py>(
        &self,
        function: *mut PyObject,
        heap: &'a Object<'py>,
    ) -> Option<&'a Bound<'py, PyList>> {
        heap.cast_exact().ok().filter(|_| function == self.known.get(heap.py()).get())
    }
}

/// `heappush(heap, entry)` in the body of `function`, whatever that name stands for there.
#[inline(always)]
pub fn push<'py>(
    function: Function<'_, 'py>,
    heappush: &Global,
    heap: &Object<'py>,
    entry: &Object<'py>,
) -> Outcome<()> {
    let Some(list) = PUSH.accepts(heappush.id(function)?, heap) else {
        return call(&heappush.get(function)?, [heap, entry]).map(drop);
    };
    append(list, entry)?;
    let heap = Heap::new(list);
    heap.rise(heap.length - 1)
}

/// `heappop(heap)`, if that name stands for the real function and it would give a tuple of four.
#[inline]
pub fn pop<'py>(
    function: Function<'_, 'py>,
    heappop: &Global,
    heap: &Object<'py>,
) -> Outcome<Option<Bound<'py, PyTuple>>> {
    let Some(list) = POP.accepts(heappop.id(function)?, heap) else { return Ok(None) };
    let whole = Heap::new(list);
    // SAFETY: The list is not empty, and no Python code has run since that was checked.
    unsafe {
        if whole.length == 0 || fields(&whole.entry(0)).is_none() {
            return Ok(None);
        }
        whole.swap(0, whole.length - 1);
    }
    let first = take_out(list, whole.length - 1)?;
    Heap::new(list).sink()?;
    // SAFETY: It is the entry that was checked.
    Ok(Some(unsafe { first.cast_into_unchecked() }))
}

/// A list, and the length that it has whenever its entries are touched.
struct Heap<'a, 'py> {
    list: &'a Bound<'py, PyList>,
    length: usize,
}

impl<'a, 'py> Heap<'a, 'py> {
    #[inline]
    fn new(list: &'a Bound<'py, PyList>) -> Self {
        Self { list, length: list.len() }
    }

    /// Moves the first entry down to a leaf by way of the lesser children, and up again from there.
    #[inline]
    fn sink(&self) -> Outcome<()> {
        let mut at = 0;
        while at < self.length / 2 {
            let mut child = 2 * at + 1;
            // SAFETY: An entry in the first half has a child, and its sibling is checked for.
            unsafe {
                if self.length > CACHED && 2 * child + 4 < self.length {
                    // Whichever child is chosen, its children's times are on their way by then.
                    for grandchild in 2 * child + 1..=2 * child + 4 {
                        black_box(
                            fields(&self.entry(grandchild)).map(|[time, ..]| time.get_type_ptr()),
                        );
                    }
                }
                if child + 1 < self.length {
                    child += usize::from(!self.precedes(child, child + 1)?);
                }
                self.swap(at, child);
            }
            at = child;
        }
        self.rise(at)
    }

    /// Moves an entry up while it precedes its parent. The index must be zero or an entry's.
    #[inline]
    fn rise(&self, mut at: usize) -> Outcome<()> {
        assert!(at == 0 || at < self.length);
        while at > 0 {
            let parent = (at - 1) / 2;
            // SAFETY: Both are below the length.
            unsafe {
                if !self.precedes(at, parent)? {
                    break;
                }
                self.swap(at, parent);
            }
            at = parent;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// Both indices must be below the length.
    #[inline(always)]
    unsafe fn precedes(&self, left: usize, right: usize) -> Outcome<bool> {
        // SAFETY: The caller vouches for the indices, and each entry is held before any code runs.
        let (left, right) = unsafe { (self.entry(left), self.entry(right)) };
        match precedes_at_a_glance(&left, &right) {
            Some(precedes) => Ok(precedes),
            None => self.precedes_otherwise(left, right),
        }
    }

    #[cold]
    fn precedes_otherwise(
        &self,
        left: Borrowed<'_, 'py, PyAny>,
        right: Borrowed<'_, 'py, PyAny>,
    ) -> Outcome<bool> {
        if let Some((left, right)) = fields(&left).zip(fields(&right)) {
            for (left, right) in
                left.iter().zip(right).take(3).filter(|(left, right)| !left.is(*right))
            {
                match Number::compare(left, right) {
                    Some(Ordering::Equal) => {}
                    Some(order) => return Ok(order.is_lt()),
                    None => break,
                }
            }
        }
        let precedes = left.to_owned().lt(right.to_owned())?;
        if self.list.len() != self.length {
            return Err(raise_new::<PyRuntimeError>(
                self.list.py(),
                "list changed size during iteration",
            ));
        }
        Ok(precedes)
    }

    /// # Safety
    ///
    /// The index must be below the length. The entry is good only until Python code next runs.
    #[inline(always)]
    unsafe fn entry(&self, at: usize) -> Borrowed<'a, 'py, PyAny> {
        // SAFETY: The list still has its length, or `precedes` would have raised.
        unsafe {
            Borrowed::from_ptr_or_opt(self.list.py(), self.slot(at).read()).unwrap_unchecked()
        }
    }

    /// # Safety
    ///
    /// Both indices must be below the length.
    #[inline(always)]
    unsafe fn swap(&self, one: usize, other: usize) {
        // SAFETY: The list still has its length, or `precedes` would have raised.
        unsafe { std::ptr::swap(self.slot(one), self.slot(other)) }
    }

    #[inline(always)]
    fn slot(&self, at: usize) -> *mut *mut PyObject {
        // SAFETY: It is a list.
        unsafe { (*self.list.as_ptr().cast::<ffi::PyListObject>()).ob_item }.wrapping_add(at)
    }
}

/// Compares entries whose times are floats or small integers.
#[inline(always)]
fn precedes_at_a_glance(left: &Object<'_>, right: &Object<'_>) -> Option<bool> {
    let (left, right) = (fields(left)?, fields(right)?);
    let (left_time, right_time) = (time_of(left)?, time_of(right)?);
    // Most entries are told apart here, with no branch that depends on which is less. A tuple
    // takes an item to equal itself, even a NaN.
    if left_time != right_time && !left[0].is(&right[0]) {
        return Some(left_time < right_time);
    }
    let tiebreak = if left[1].is(&right[1]) { 2 } else { 1 };
    let (left, right) = (small_integer(&left[tiebreak])?, small_integer(&right[tiebreak])?);
    (left != right).then_some(left < right)
}

#[inline(always)]
fn time_of([time, ..]: &[Object<'_>; 4]) -> Option<f64> {
    match time.cast_exact::<PyFloat>() {
        Ok(time) => Some(time.value()),
        Err(_) => small_integer(time).map(|time| time as f64),
    }
}

#[inline(always)]
fn fields<'a, 'py>(entry: &'a Object<'py>) -> Option<&'a [Object<'py>; 4]> {
    entry.cast_exact::<PyTuple>().ok()?.as_slice().try_into().ok()
}
