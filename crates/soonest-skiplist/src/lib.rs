//! [soonest](https://docs.rs/soonest)'s event queues on a skiplist.
//!
//! | Type | For | Lends payloads |
//! |---|---|---|
//! | [`SkiplistQueue`] | one owner; it is an [`EventQueue`] | yes |
//! | [`SharedQueue`] | many threads at once, without a lock | no |
//!
//! They are two types because a borrowed payload must never meet a removal by another thread.

#[allow(unsafe_code)]
mod list;
mod queue;
mod shared;

pub use queue::{Iter, SkiplistQueue};
pub use shared::SharedQueue;
pub use soonest_core::{
    AddError, Drain, DrainDue, Event, EventQueue, IntoIter, PeekMut, Priority, Refusal, Time,
    TimeError, TryReserveError,
};
