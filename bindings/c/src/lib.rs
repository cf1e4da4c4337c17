//! soonest's queue and agenda as a C library. `include/soonest.h` is made from this crate by
//! cbindgen, so the comments on the exported items are written for C programmers.
//!
//! A pointer to one value arrives as an `Option` of a reference, which has the same layout, and
//! whose `None` is the null pointer. Only arrays, strings and callbacks need `unsafe`.

#![expect(unsafe_code, reason = "exporting a symbol is unsafe")]
#![expect(clippy::missing_safety_doc, reason = "the header has one contract for all functions")]

mod agenda;
/// cbindgen:ignore
mod backing;
mod event;
mod handles;
mod operations;
mod options;
mod pointers;
/// cbindgen:ignore
mod prefetch;
mod queue;
mod status;
mod trace;

pub use agenda::*;
pub use event::{Event, Predicate, Release, SOONEST_LOWEST_PRIORITY, Time, TimeType};
pub use handles::Handle;
pub use options::Options;
pub use queue::*;
pub use status::{Status, soonest_last_error};
