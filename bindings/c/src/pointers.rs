//! From C's pointers to Rust's references.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

use crate::status::{Result, Status};

/// The argument of this name, or an error that names it if it is null.
macro_rules! non_null {
    ($pointer:ident) => {
        $pointer.ok_or_else(|| $crate::pointers::null_pointer(stringify!($pointer)))
    };
}

pub(crate) use non_null;

#[cold]
#[inline(never)]
pub(crate) fn null_pointer(name: &str) -> Status {
    Status::NullPointer.caused_by(format_args!("`{name}` is a null pointer"))
}

/// An array to read, or `None` if it is null and not empty.
///
/// # Safety
///
/// Unless it is null, `start` points to `len` values that stay unchanged for `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, len: usize) -> Option<&'a [T]> {
    if len == 0 {
        return Some(&[]);
    }
    // SAFETY: the pointer is not null, so the caller vouches for it.
    (!start.is_null()).then(|| unsafe { slice::from_raw_parts(start, len) })
}

/// An array to fill, or `None` if it is null and not empty.
///
/// # Safety
///
/// Unless it is null, `start` points to room for `len` values that nothing else uses for `'a`.
pub(crate) unsafe fn room<'a, T>(start: *mut T, len: usize) -> Option<&'a mut [MaybeUninit<T>]> {
    if len == 0 {
        return Some(&mut []);
    }
    // SAFETY: the pointer is not null, so the caller vouches for it. `MaybeUninit<T>` has the layout
    // of `T`, and may hold any bytes.
    (!start.is_null()).then(|| unsafe { slice::from_raw_parts_mut(start.cast(), len) })
}

/// A string, or `None` if it is null or empty.
///
/// # Safety
///
/// Unless it is null, `start` points to a string that ends in a zero and stays unchanged for `'a`.
pub(crate) unsafe fn string<'a>(start: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the pointer is not null, so the caller vouches for it.
    let string = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) });
    string.filter(|string| !string.is_empty())
}

/// Hands a new value over to C, or a null pointer if it could not be made.
pub(crate) fn hand_over<T>(place: &mut MaybeUninit<Option<Box<T>>>, value: Result<T>) -> Result {
    let place = place.write(None);
    *place = Some(Box::new(value?));
    Ok(())
}
