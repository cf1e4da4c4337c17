//! Numbers that can be compared without asking them.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ffi::CStr;
use std::ptr::null_mut;

use pyo3::ffi::{self, PyObject, PyTypeObject};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use super::{Guarded, Object, layout};

/// No integer up to this size is rounded when it becomes a float.
const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

/// The value of an `int`, a `float` or one of NumPy's scalars, but of no other subclass.
#[derive(Clone, Copy)]
pub enum Number {
    Integer(i64),
    Float(f64),
    /// NumPy may round another number to this type before it compares the two.
    Float32(f32),
}

impl Number {
    #[inline(always)]
    pub fn of(object: &Object<'_>) -> Option<Self> {
        if let Ok(float) = object.cast_exact::<PyFloat>() {
            return Some(Self::Float(float.value()));
        }
        small_integer(object).map(Self::Integer).or_else(|| Self::of_other(object))
    }

    #[inline(never)]
    fn of_other(object: &Object<'_>) -> Option<Self> {
        if !object.is_exact_instance_of::<PyInt>() {
            return Self::of_numpy(object);
        }
        let mut overflow = 0;
        // SAFETY: It is an `int`, for which the function cannot raise.
        let value =
            unsafe { ffi::PyLong_AsLongLongAndOverflow(object.as_ptr(), &raw mut overflow) };
        (overflow == 0).then_some(Self::Integer(value))
    }

    fn of_numpy(object: &Object<'_>) -> Option<Self> {
        // The latest such class and its reader. These classes are static, so it is never freed.
        static LATEST: Guarded<Cell<(*mut PyTypeObject, Reader)>> =
            Guarded::new(Cell::new((null_mut(), |_| None)));

        let (class, latest) = (object.get_type_ptr(), LATEST.get(object.py()));
        // SAFETY: The class is alive, and the reader is the one for its name.
        unsafe {
            if class != latest.get().0 {
                if (*class).tp_flags & ffi::Py_TPFLAGS_HEAPTYPE != 0 {
                    return None;
                }
                latest.set((class, reader(CStr::from_ptr((*class).tp_name))?));
            }
            latest.get().1(object.as_ptr())
        }
    }

    /// How two objects compare, if both are numbers that need not be asked. A NaN has no order.
    #[inline(always)]
    pub fn compare(left: &Object<'_>, right: &Object<'_>) -> Option<Ordering> {
        Self::of(left)?.order(Self::of(right)?)
    }

    #[inline(always)]
    pub fn order(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Float(left), Self::Float(right)) => left.partial_cmp(&right),
            (Self::Integer(left), Self::Integer(right)) => Some(left.cmp(&right)),
            (Self::Float32(left), Self::Float32(right)) => left.partial_cmp(&right),
            _ => self.as_float()?.partial_cmp(&other.as_float()?),
        }
    }

    /// How the number compares with zero.
    #[inline(always)]
    pub fn sign(self) -> Option<Ordering> {
        match self {
            Self::Integer(integer) => Some(integer.cmp(&0)),
            Self::Float(float) => float.partial_cmp(&0.0),
            Self::Float32(float) => float.partial_cmp(&0.0),
        }
    }

    #[inline(always)]
    fn as_float(self) -> Option<f64> {
        match self {
            Self::Integer(integer) => (integer.unsigned_abs() <= EXACT).then_some(integer as f64),
            Self::Float(float) => Some(float),
            Self::Float32(_) => None,
        }
    }
}

/// The value of an `int` below 2^30, where that can be read at a glance.
#[inline(always)]
pub fn small_integer(object: &Object<'_>) -> Option<i64> {
    // SAFETY: It is an `int`.
    unsafe { layout::small_integer(object.cast_exact::<PyInt>().ok()?.as_ptr()) }
}

/// Takes the value of an instance of one class.
type Reader = unsafe fn(*mut PyObject) -> Option<Number>;

fn reader(class: &CStr) -> Option<Reader> {
    Some(match class.to_bytes().strip_prefix(b"numpy.")? {
        // SAFETY: The caller of a reader promises the class.
        b"float64" => |scalar| Some(Number::Float(unsafe { value(scalar) })),
        // SAFETY: The same.
        b"float32" => |scalar| Some(Number::Float32(unsafe { value(scalar) })),
        b"int64" => integer::<i64>,
        b"int32" => integer::<i32>,
        b"int16" => integer::<i16>,
        b"uint64" => integer::<u64>,
        b"uint32" => integer::<u32>,
        b"uint16" => integer::<u16>,
        _ => return None,
    })
}

/// # Safety
///
/// `scalar` must be NumPy's scalar of a `T`.
unsafe fn integer<T: TryInto<i64>>(scalar: *mut PyObject) -> Option<Number> {
    // SAFETY: The caller promises the type.
    let integer = unsafe { value::<T>(scalar) }.try_into().ok()?;
    // NumPy 1 compares a signed integer with an unsigned one by way of floats.
    (integer.unsigned_abs() <= EXACT).then_some(Number::Integer(integer))
}

/// # Safety
///
/// `scalar` must be NumPy's scalar of a `T`.
unsafe fn value<T>(scalar: *mut PyObject) -> T {
    // SAFETY: The value follows the header, as NumPy's public `arrayscalars.h` has it.
    unsafe { scalar.add(1).cast::<T>().read_unaligned() }
}
