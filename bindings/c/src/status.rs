//! How a call tells C that it failed.

use std::any::Any;
use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

/// What came of a call.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It did what was asked.
    Ok = 0,
    /// There is no event, or none that is due. This is not an error, and sets no message.
    NoEvent = 1,
    /// The handle's event has been removed or cancelled, or was never in this agenda.
    StaleHandle = 2,
    /// A pointer that is needed is null.
    NullPointer = 3,
    /// A time is NaN.
    NotANumber = 4,
    /// No backend has that name.
    UnknownBackend = 5,
    /// No type of time has that number.
    UnknownTimeType = 6,
    /// There is no room for so many events.
    NoRoom = 7,
    /// The trace could not be created or written.
    TraceFailed = 8,
    /// The library met one of its limits, or has a fault.
    Panic = 9,
    /// A time or a priority does not fit its type. Only the C++ header reports this.
    OutOfRange = 10,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Status>;

thread_local! {
    static MESSAGE: RefCell<Cow<'static, CStr>> = const { RefCell::new(Cow::Borrowed(c"")) };
}

impl Status {
    /// Keeps a fixed message for `soonest_last_error`.
    #[cold]
    pub(crate) fn because(self, message: &'static CStr) -> Self {
        self.with_message(Cow::Borrowed(message))
    }

    /// Keeps an error's message for `soonest_last_error`.
    #[cold]
    pub(crate) fn caused_by(self, error: impl Display) -> Self {
        let message = CString::new(error.to_string().replace('\0', "")).unwrap_or_default();
        self.with_message(Cow::Owned(message))
    }

    fn with_message(self, message: Cow<'static, CStr>) -> Self {
        // An exit handler may call us after its thread's variables are gone.
        let _ = MESSAGE.try_with(|last| last.replace(message));
        self
    }
}

/// The cause of this thread's last error, or an empty string. It is never null, and is valid until
/// the thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn soonest_last_error() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function. A panic ends here, since it must not unwind into C.
#[inline(always)]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> Status {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(status)) => status,
        Err(panic) => report(panic),
    }
}

#[cold]
#[inline(never)]
fn report(panic: Box<dyn Any + Send>) -> Status {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    Status::Panic.caused_by(formatted.or(panic.downcast_ref().copied()).unwrap_or("a panic"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        let message = || MESSAGE.with_borrow(|last| last.clone().into_owned());
        assert_eq!(guard(|| panic!("too many events")), Status::Panic);
        assert_eq!(message(), c"too many events");
        assert_eq!(guard(|| panic::panic_any(format!("{} events", 7))), Status::Panic);
        assert_eq!(message(), c"7 events");
    }
}
