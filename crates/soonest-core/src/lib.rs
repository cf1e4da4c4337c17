//! The contract of [soonest](https://docs.rs/soonest)'s event queues.
//!
//! An [`EventQueue`] gives its [`Event`]s back by time, then by priority (lower first), then in the
//! order of adding. Anything that maps to a `u64` in order can be its [`Time`].
//!
//! Programs depend on `soonest`, which re-exports all of this. Depend on this crate to be generic
//! over queues, or to write one with the parts in [`backend`].

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod backend;
#[cfg(feature = "serde")]
pub mod checkpoint;
mod drain;
mod error;
mod event;
mod queue;
mod reserve;
mod time;

pub use drain::{Drain, DrainDue, IntoIter};
pub use error::{AddError, Refusal};
pub use event::{Event, Priority};
pub use queue::{EventQueue, PeekMut};
pub use reserve::TryReserveError;
pub use time::{Reversible, Time, TimeError};

/// For `impl_queue_traits!`, whose callers need not depend on serde.
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use serde as __serde;
