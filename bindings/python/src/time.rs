//! Python's numbers as times, and the ways to give them keys of 64 bits.

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};
use pyo3::{IntoPyObjectExt, intern};
use serde::{Deserialize, Serialize};
use soonest::Time as _;

/// An `int` that fits an `i64` or a `u64`, or a `float` other than NaN.
#[derive(Clone, Copy)]
pub enum Time {
    Integer(i128),
    Float(f64),
}

impl Time {
    /// Takes any time, or says why it is none.
    #[inline(always)]
    pub fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        match Self::from_plain(object) {
            Some(time) => Ok(time),
            None => Self::from_other(object),
        }
    }

    /// Takes an object whose type is exactly `float` or `int`, if that needs no second thought.
    #[inline(always)]
    pub fn from_plain(object: &Bound<'_, PyAny>) -> Option<Self> {
        if let Ok(float) = object.cast_exact::<PyFloat>() {
            Some(float.value()).filter(|float| !float.is_nan()).map(Self::Float)
        } else {
            let integer: i64 = object.cast_exact::<PyInt>().ok()?.extract().ok()?;
            Some(Self::Integer(integer.into()))
        }
    }

    /// Takes a subclass of `float`, or any integer. It never calls `__float__`, which rounds.
    #[cold]
    fn from_other(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(float) = object.cast::<PyFloat>() {
            if float.value().is_nan() {
                return Err(PyValueError::new_err("the time is NaN, which has no order"));
            }
            return Ok(Self::Float(float.value()));
        }
        if !object.hasattr(intern!(object.py(), "__index__"))? {
            let kind = object.get_type().name()?;
            return Err(PyTypeError::new_err(format!("a time is an int or a float, not {kind}")));
        }
        let integer = object.call_method0(intern!(object.py(), "__index__"))?;
        let signed = integer.extract::<i64>().map(i128::from);
        signed.or_else(|_| integer.extract::<u64>().map(i128::from)).map(Self::Integer).map_err(
            |_| PyOverflowError::new_err(format!("the time {integer} does not fit in 64 bits")),
        )
    }

    /// The same number as an integer, if there is one.
    #[inline]
    fn to_integer(self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Float(float) => (float.fract() == 0.0).then_some(float as i128),
        }
    }

    /// The same number as a float, if there is one.
    #[inline]
    fn to_float(self) -> Option<f64> {
        match self {
            Self::Float(float) => Some(float),
            Self::Integer(integer) => {
                let size = integer.unsigned_abs() as u64;
                let zeros = size.leading_zeros() + size.trailing_zeros();
                let float = if integer < 0 { -(size as f64) } else { size as f64 };
                (zeros + f64::MANTISSA_DIGITS >= u64::BITS).then_some(float)
            }
        }
    }

    /// Whether this time is `now` or earlier. The comparison is exact, as Python's is.
    #[inline]
    pub fn is_due(self, now: Self) -> bool {
        match (self, now) {
            (Self::Integer(time), Self::Integer(now)) => time <= now,
            (Self::Float(time), Self::Float(now)) => time <= now,
            (Self::Integer(time), Self::Float(now)) => time <= now.floor() as i128,
            (Self::Float(time), Self::Integer(now)) => time.ceil() as i128 <= now,
        }
    }

    /// What a key does not say about this time.
    #[inline]
    pub fn form(self) -> Form {
        match self {
            Self::Integer(_) => Form::Integer,
            Self::Float(float) if float.to_bits() == (-0.0_f64).to_bits() => Form::NegativeZero,
            Self::Float(_) => Form::Float,
        }
    }

    /// The same number in the form that it had when it was added.
    #[inline]
    pub fn in_form(self, form: Form) -> Self {
        match (self, form) {
            (Self::Float(float), Form::Integer) => Self::Integer(float as i128),
            (Self::Integer(integer), Form::Float) => Self::Float(integer as f64),
            (_, Form::NegativeZero) => Self::Float(-0.0),
            _ => self,
        }
    }
}

impl<'py> IntoPyObject<'py> for Time {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    #[inline(always)]
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Float(float) => float.into_bound_py_any(py),
            Self::Integer(integer) if integer < 0 => (integer as i64).into_bound_py_any(py),
            Self::Integer(integer) => (integer as u64).into_bound_py_any(py),
        }
    }
}

/// Tells apart the times that are equal and so share a key, such as `0`, `0.0` and `-0.0`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Form {
    Integer,
    Float,
    NegativeZero,
}

/// The numbers that a queue's keys stand for. No one scale holds every time. Pickles store a scale
/// by its place in this list.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Scale {
    #[default]
    Signed,
    Unsigned,
    Float,
    /// The first and the last key stand for the infinities, which costs two integers their places.
    SignedOrInfinite,
    UnsignedOrInfinite,
}

impl Scale {
    pub const ALL: [Self; 5] = [
        Self::Signed,
        Self::Unsigned,
        Self::Float,
        Self::SignedOrInfinite,
        Self::UnsignedOrInfinite,
    ];

    /// The key of a time, if this scale holds it exactly.
    #[inline]
    pub fn key(self, time: Time) -> Option<u64> {
        match self {
            Self::Signed => i64::try_from(time.to_integer()?).ok()?.to_key().ok(),
            Self::Unsigned => u64::try_from(time.to_integer()?).ok(),
            Self::Float => time.to_float()?.to_key().ok(),
            Self::SignedOrInfinite | Self::UnsignedOrInfinite => self.key_among_infinities(time),
        }
    }

    #[inline(never)]
    fn key_among_infinities(self, time: Time) -> Option<u64> {
        match time {
            Time::Float(f64::NEG_INFINITY) => Some(0),
            Time::Float(f64::INFINITY) => Some(u64::MAX),
            _ => {
                let key = u64::try_from(time.to_integer()?.checked_sub(self.below_least())?).ok();
                key.filter(|&key| key != 0 && key != u64::MAX)
            }
        }
    }

    /// The integer whose key has gone to minus infinity.
    fn below_least(self) -> i128 {
        if let Self::SignedOrInfinite = self { i64::MIN.into() } else { -1 }
    }

    /// The number that a key stands for.
    #[inline]
    pub fn time(self, key: u64) -> Time {
        match self {
            Self::Signed => Time::Integer(i64::from_key(key).into()),
            Self::Unsigned => Time::Integer(key.into()),
            Self::Float => Time::Float(f64::from_key(key)),
            Self::SignedOrInfinite | Self::UnsignedOrInfinite => match key {
                0 => Time::Float(f64::NEG_INFINITY),
                u64::MAX => Time::Float(f64::INFINITY),
                _ => Time::Integer(self.below_least() + i128::from(key)),
            },
        }
    }
}
