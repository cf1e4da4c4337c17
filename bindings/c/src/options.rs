//! What can be chosen for a new queue or agenda.

use std::ffi::{CStr, c_char};

use soonest::Backend;

use crate::TimeType;
use crate::pointers::string;
use crate::status::{Result, Status};

/// What can be chosen for a new queue or agenda. All zeros are the defaults.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// A `soonest_time_type`.
    pub time_type: u32,
    /// Says that payloads are addresses which the program reads when their events come out. A large
    /// queue then has the processor fetch them a few events ahead. A wrong address does no harm.
    pub prefetch: bool,
    /// "radix", "calendar", "heap" or "skiplist". Null or empty means radix.
    pub backend: *const c_char,
    /// A file to record a trace in, gzip'd if its name ends in ".gz". Null or empty means none.
    pub trace: *const c_char,
}

/// The options, checked.
pub(crate) struct Settings<'a> {
    pub(crate) time_type: TimeType,
    pub(crate) prefetch: bool,
    pub(crate) backend: Backend,
    pub(crate) trace: Option<&'a str>,
}

impl<'a> Settings<'a> {
    /// # Safety
    ///
    /// The strings of `options` are null, or end in a zero and stay unchanged for `'a`.
    pub(crate) unsafe fn read(options: Option<&'a Options>) -> Result<Self> {
        let options = options.copied().unwrap_or_default();
        // SAFETY: the caller vouches for both strings.
        let (backend, trace) = unsafe { (string(options.backend), string(options.trace)) };
        let backend = backend.map_or(Ok(Backend::default()), |name| name.to_string_lossy().parse());
        Ok(Self {
            time_type: TimeType::from_number(options.time_type)?,
            prefetch: options.prefetch,
            backend: backend.map_err(|error| Status::UnknownBackend.caused_by(error))?,
            trace: trace
                .map(CStr::to_str)
                .transpose()
                .map_err(|_| Status::TraceFailed.because(c"the name of the trace is not UTF-8"))?,
        })
    }
}
