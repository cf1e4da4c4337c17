//! Python's operators, and the methods of a list, with shortcuts for plain objects.

use std::cmp::Ordering;
use std::ptr::{fn_addr_eq, null_mut};

use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyStopIteration, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyTuple};
use pyo3::{PyTypeInfo, ffi};

use super::number::{Number, small_integer};
use super::{Attribute, Object, Outcome, Raised, Reply, call, owned, raise, raise_new};

static APPEND: Attribute = Attribute::new(c"append");
static POP: Attribute = Attribute::new(c"pop");
static REMOVE: Attribute = Attribute::new(c"remove");

/// The result of a function of the C API that gives a negative number if it raised.
#[inline]
fn checked<T: TryInto<usize>>(result: T) -> Outcome<usize> {
    result.try_into().map_err(|_| Raised)
}

/// `bool(object)`
#[inline(always)]
pub fn is_true(object: &Object<'_>) -> Outcome<bool> {
    if object.is(PyBool::new(object.py(), true)) {
        Ok(true)
    } else if object.is_none() || object.is_exact_instance_of::<PyBool>() {
        Ok(false)
    } else if let Ok(list) = object.cast_exact::<PyList>() {
        Ok(!list.is_empty())
    } else {
        // SAFETY: The object is alive.
        Ok(checked(unsafe { ffi::PyObject_IsTrue(object.as_ptr()) })? != 0)
    }
}

/// `bool(left < right)`, or another comparison.
#[inline(always)]
pub fn compare<'py>(left: &Object<'py>, operator: CompareOp, right: &Object<'py>) -> Outcome<bool> {
    match Number::compare(left, right) {
        Some(order) => Ok(operator.matches(order)),
        None => is_true(&left.rich_compare(right, operator)?),
    }
}

/// `bool(left < right)` or another comparison, with a length or a constant on the left.
#[inline(always)]
pub fn compare_count(left: usize, operator: CompareOp, right: &Object<'_>) -> Outcome<bool> {
    let order: Option<Ordering> =
        Number::of(right).and_then(|right| Number::Integer(left as i64).order(right));
    match order {
        Some(order) => Ok(operator.matches(order)),
        None => is_true(&integer(right.py(), left as isize).rich_compare(right, operator)?),
    }
}

/// `bool(number < 0)`, or another comparison with zero.
#[inline(always)]
pub fn compare_with_zero(number: &Object<'_>, operator: CompareOp) -> Outcome<bool> {
    match Number::of(number).and_then(Number::sign) {
        Some(order) => Ok(operator.matches(order)),
        None => is_true(&number.rich_compare(0, operator)?),
    }
}

/// `bool(left != right)`
#[inline]
pub fn differ<'py>(left: &Object<'py>, right: &Object<'py>) -> Outcome<bool> {
    if compares_by_identity(left) && compares_by_identity(right) {
        return Ok(!left.is(right));
    }
    is_true(&left.rich_compare(right, CompareOp::Ne)?)
}

#[inline]
fn compares_by_identity(object: &Object<'_>) -> bool {
    // SAFETY: Both types are alive.
    let slots = unsafe {
        (*object.get_type_ptr()).tp_richcompare.zip(ffi::PyBaseObject_Type.tp_richcompare)
    };
    slots.is_some_and(|(own, of_object)| fn_addr_eq(own, of_object))
}

/// `left + right`
#[inline(always)]
pub fn add<'py>(left: &Object<'py>, right: &Object<'py>) -> Reply<'py> {
    if let Ok(float) = left.cast_exact::<PyFloat>() {
        if let Ok(other) = right.cast_exact::<PyFloat>() {
            // SAFETY: It gives a new reference, or null.
            return unsafe {
                owned(left.py(), ffi::PyFloat_FromDouble(float.value() + other.value()))
            };
        }
        // Adding zero would change only `-0.0`, and the identity of a NaN, which a tuple heeds.
        if float.value() > 0.0 && small_integer(right) == Some(0) {
            return Ok(left.clone());
        }
    }
    if small_integer(right) == Some(0) && left.is_exact_instance_of::<PyInt>() {
        return Ok(left.clone());
    }
    // SAFETY: Both are alive.
    unsafe { owned(left.py(), ffi::PyNumber_Add(left.as_ptr(), right.as_ptr())) }
}

/// What `left += right` assigns.
#[inline]
pub fn add_in_place<'py>(left: &Object<'py>, right: &Object<'py>) -> Reply<'py> {
    // SAFETY: Both are alive.
    unsafe { owned(left.py(), ffi::PyNumber_InPlaceAdd(left.as_ptr(), right.as_ptr())) }
}

/// What `left -= right` assigns.
#[inline]
pub fn subtract_in_place<'py>(left: &Object<'py>, right: &Object<'py>) -> Reply<'py> {
    // SAFETY: Both are alive.
    unsafe { owned(left.py(), ffi::PyNumber_InPlaceSubtract(left.as_ptr(), right.as_ptr())) }
}

#[inline]
pub fn integer(py: Python<'_>, value: isize) -> Object<'_> {
    PyInt::new(py, value).into_any()
}

/// `next(iterator)`
#[inline]
pub fn next<'py>(iterator: &Object<'py>) -> Reply<'py> {
    let py = iterator.py();
    // SAFETY: The iterator is alive, and this is its own slot.
    let Some(advance) = (unsafe { (*iterator.get_type_ptr()).tp_iternext }) else {
        let message = format!("'{}' object is not an iterator", iterator.get_type().name()?);
        return Err(raise_new::<PyTypeError>(py, &message));
    };
    // SAFETY: It gives a new reference, or null. At its end it need not raise.
    unsafe { owned(py, advance(iterator.as_ptr())) }.or_else(|raised| {
        if PyErr::occurred(py) {
            return Err(raised);
        }
        Err(raise(&call(&PyStopIteration::type_object(py), [])?))
    })
}

/// What a generator did when it was resumed.
pub enum Resumed<'py> {
    Yielded(Object<'py>),
    Returned(Object<'py>),
}

/// `generator.send(value)` without a `StopIteration` at the end, if it is just a generator.
#[inline]
pub fn send<'py>(generator: &Object<'py>, value: &Object<'py>) -> Option<Outcome<Resumed<'py>>> {
    is_generator(generator).then(|| {
        let mut result = null_mut();
        // SAFETY: Both are alive, and the result is a new reference, or null if it raised.
        unsafe {
            let status = ffi::PyIter_Send(generator.as_ptr(), value.as_ptr(), &raw mut result);
            let result = owned(generator.py(), result)?;
            Ok(if status == ffi::PySendResult::PYGEN_NEXT {
                Resumed::Yielded(result)
            } else {
                Resumed::Returned(result)
            })
        }
    })
}

#[inline]
pub fn is_generator(object: &Object<'_>) -> bool {
    object.get_type_ptr() == &raw mut ffi::PyGen_Type
}

/// `tuple(items)`
#[inline]
pub fn tuple_of<'py>(items: &Object<'py>) -> Outcome<Bound<'py, PyTuple>> {
    // SAFETY: The object is alive. The function takes any iterable, and gives a tuple.
    unsafe { Ok(owned(items.py(), ffi::PySequence_Tuple(items.as_ptr()))?.cast_into_unchecked()) }
}

/// `len(items)`
#[inline]
pub fn len(items: &Object<'_>) -> Outcome<usize> {
    match items.cast_exact::<PyList>() {
        Ok(list) => Ok(list.len()),
        // SAFETY: The object is alive.
        Err(_) => checked(unsafe { ffi::PyObject_Size(items.as_ptr()) }),
    }
}

/// `items[index]`
#[inline]
pub fn item<'py>(items: &Object<'py>, index: usize) -> Reply<'py> {
    match items.cast_exact::<PyList>() {
        // SAFETY: The index was checked.
        Ok(list) if index < list.len() => Ok(unsafe { list.get_item_unchecked(index) }),
        _ => Ok(items.get_item(index)?),
    }
}

/// `for item in items: action(item)`
#[inline(always)]
pub fn for_each<'py>(
    items: &Object<'py>,
    mut action: impl FnMut(&Object<'py>) -> Outcome<()>,
) -> Outcome<()> {
    let is_sequence =
        items.is_exact_instance_of::<PyList>() || items.is_exact_instance_of::<PyTuple>();
    if !is_sequence {
        return for_each_of_any(items, &mut action);
    }
    // SAFETY: It is a list or a tuple, whose size is read anew since an action may change a list.
    unsafe {
        let mut index = 0;
        while index < ffi::PySequence_Fast_GET_SIZE(items.as_ptr()) {
            action(&Bound::from_borrowed_ptr(
                items.py(),
                ffi::PySequence_Fast_GET_ITEM(items.as_ptr(), index),
            ))?;
            index += 1;
        }
    }
    Ok(())
}

#[cold]
fn for_each_of_any<'py>(
    items: &Object<'py>,
    action: &mut dyn FnMut(&Object<'py>) -> Outcome<()>,
) -> Outcome<()> {
    items.try_iter()?.try_for_each(|item| action(&item?))
}

/// `items.append(item)`
#[inline(always)]
pub fn append<'py>(items: &Object<'py>, item: &Object<'py>) -> Outcome<()> {
    if !items.is_exact_instance_of::<PyList>() {
        return append_by_method(items, item);
    }
    let list = items.as_ptr().cast::<ffi::PyListObject>();
    // SAFETY: It is a list, which takes the reference if it has room.
    unsafe {
        let length = (*list).ob_base.ob_size;
        if length >= (*list).allocated {
            return checked(ffi::PyList_Append(items.as_ptr(), item.as_ptr())).map(drop);
        }
        (*list).ob_item.offset(length).write(item.clone().into_ptr());
        (*list).ob_base.ob_size = length + 1;
    }
    Ok(())
}

#[inline(never)]
fn append_by_method<'py>(items: &Object<'py>, item: &Object<'py>) -> Outcome<()> {
    APPEND.call([items, item]).map(drop)
}

/// `items.pop(index)`
#[inline]
pub fn pop<'py>(items: &Object<'py>, index: usize) -> Reply<'py> {
    match items.cast_exact::<PyList>() {
        Ok(list) => take_out(list, index),
        Err(_) => POP.call([items, &integer(items.py(), index as isize)]),
    }
}

/// `items.remove(item)`
#[inline]
pub fn remove<'py>(items: &Object<'py>, item: &Object<'py>) -> Outcome<()> {
    if let Ok(list) = items.cast_exact::<PyList>()
        && compares_by_identity(item)
    {
        for index in 0..list.len() {
            // SAFETY: No Python code runs in this loop, so the list keeps its length and its items.
            let other = unsafe {
                Borrowed::from_ptr(item.py(), ffi::PyList_GET_ITEM(list.as_ptr(), index as isize))
            };
            if other.is(item) {
                return take_out(list, index).map(drop);
            } else if !compares_by_identity(&other) {
                break;
            }
        }
    }
    REMOVE.call([items, item]).map(drop)
}

/// `list.pop(index)`, which keeps a short list's memory for the next item. If there is an item at the
/// index, this runs no Python code.
#[inline]
pub fn take_out<'py>(list: &Bound<'py, PyList>, index: usize) -> Reply<'py> {
    const SHORT: isize = 16;

    let (fields, length) = (list.as_ptr().cast::<ffi::PyListObject>(), list.len());
    // SAFETY: The index is checked. The list's reference moves to the result, and the later items
    // close the gap. A list may have any amount of room to spare.
    unsafe {
        if index >= length {
            return POP.call([list, &integer(list.py(), index as isize)]);
        }
        // Python gives memory back when half of it is unused.
        if (*fields).allocated > SHORT.max(2 * (length as isize - 1)) {
            let item = list.get_item_unchecked(index);
            list.del_slice(index, index + 1)?;
            return Ok(item);
        }
        let gap = (*fields).ob_item.add(index);
        let item = Bound::from_owned_ptr(list.py(), gap.read());
        if index + 1 < length {
            gap.copy_from(gap.add(1), length - index - 1);
        }
        (*fields).ob_base.ob_size -= 1;
        Ok(item)
    }
}
