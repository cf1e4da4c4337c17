//! Events that can be cancelled and rescheduled, over any of
//! [soonest](https://docs.rs/soonest)'s queues.
//!
//! Adding an event to an [`Agenda`] gives a [`Handle`], by which it can be looked at, moved or
//! cancelled. Programs use `soonest::Agenda`, which has its queue chosen.
//!
//! # Features
//!
//! - `std` (default): the operating system's randomness tells the handles of one process from
//!   those of another. Without it, only the randomization of addresses does.
//! - `serde`: agendas and handles are `Serialize` and `Deserialize`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod agenda;
#[cfg(feature = "serde")]
mod checkpoint;
mod chunks;
mod generator;
mod handle;
mod listener;
mod order;
mod position;
mod slots;
mod ticket;

pub use soonest_core::{
    AddError, Drain, DrainDue, Event, EventQueue, PeekMut, Priority, Refusal, Time, TimeError,
    TryReserveError,
};

pub use agenda::{Agenda, Iter};
pub use handle::Handle;
pub use listener::Listener;
pub use ticket::Ticket;
