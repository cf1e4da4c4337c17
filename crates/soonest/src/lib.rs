//! Event queues for simulators, schedulers and timer services.
//!
//! Events come out by time, then by priority (lower first), then in the order of adding. Four
//! backends give exactly that order, so changing the backend changes the speed and never the
//! result.
//!
//! ```
//! use soonest::Queue;
//!
//! let mut queue: Queue<&str> = Queue::new();
//! queue.add(20, "arrival");
//! queue.add_with_priority(20, 0, "completion");
//! assert_eq!(queue.remove_first().unwrap().payload, "completion");
//! ```
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | add and remove events | [`Queue`] | |
//! | be generic over queues | [`EventQueue`] | |
//! | choose the backend at run time | [`Backend`] and [`AnyQueue`] | `all-backends` |
//! | cancel and reschedule events | [`Agenda`] | |
//! | save a queue or a whole model to a file, and load it | `checkpoint` | `checkpoint-files` |
//! | do so in a serde format of your own choice | `Serialize` and `Deserialize` | `serde` |
//! | share a queue between threads | `SharedQueue` | `shared` |
//! | run a simulation | `sim` | `sim` |
//! | set alarms on the real clock | `timer` | `timer` |
//! | keep many timeouts in a tokio program | `delay_queue` | `tokio` |
//! | record a program's operations | `trace` | `trace` |
//!
//! With all features on, as on docs.rs, the module `manual` has a page on each of these.
//!
//! # Backends
//!
//! The features `radix`, `calendar`, `heap` and `skiplist` each export a queue by its own name, and
//! the first of them that is on is [`Queue`]. Radix is always built, and is `Queue` if none is on.
//! `all-backends` exports all four, and leaves `Queue` on radix.
//!
//! # Without `std`
//!
//! Turn off the default feature `std`, and the crate needs only `alloc`. Vector code is then chosen
//! at compile time, and `Instant` and `SystemTime` are not times.
//! `checkpoint-files`, `skiplist`, `shared`, `timer`, `tokio` and `trace` turn `std` on again.

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(feature = "checkpoint-files")]
extern crate std;

mod any;
mod backend;
#[cfg(feature = "serde")]
pub mod checkpoint;
mod iter;
// The examples of the manual need these features.
#[cfg(any(doc, doctest))]
#[cfg(all(feature = "checkpoint-files", feature = "heap", feature = "shared"))]
#[cfg(all(feature = "sim", feature = "timer", feature = "tokio", feature = "trace"))]
pub mod manual;
mod queue;
#[cfg(feature = "sim")]
pub mod sim;

#[doc(inline)]
pub use soonest_agenda as agenda;
pub use soonest_agenda::Handle;
#[cfg(feature = "calendar")]
pub use soonest_calendar::CalendarQueue;
pub use soonest_core::{
    AddError, Drain, DrainDue, Event, EventQueue, IntoIter, PeekMut, Priority, Refusal, Reversible,
    Time, TimeError, TryReserveError,
};
#[cfg(feature = "tokio")]
#[doc(inline)]
pub use soonest_delay_queue as delay_queue;
#[cfg(feature = "heap")]
pub use soonest_heap::HeapQueue;
pub use soonest_radix::RadixQueue;
#[cfg(feature = "shared")]
pub use soonest_skiplist::SharedQueue;
#[cfg(feature = "skiplist")]
pub use soonest_skiplist::SkiplistQueue;
#[cfg(feature = "timer")]
#[doc(inline)]
pub use soonest_timer as timer;
#[cfg(feature = "trace")]
#[doc(inline)]
pub use soonest_trace as trace;

pub use crate::any::AnyQueue;
pub use crate::backend::{Backend, ParseBackendError};
pub use crate::iter::Iter;
pub use crate::queue::{BACKEND, Queue};

/// An event queue whose events can be cancelled and rescheduled: an [`agenda::Agenda`] over
/// [`Queue`], where all of its methods are documented.
///
/// | To | Call |
/// |---|---|
/// | add an event, and get its [`Handle`] | [`add`](agenda::Agenda::add), [`add_with_priority`](agenda::Agenda::add_with_priority), [`try_add`](agenda::Agenda::try_add) |
/// | cancel or move it | [`cancel`](agenda::Agenda::cancel), [`reschedule`](agenda::Agenda::reschedule) |
/// | look it up | [`contains`](agenda::Agenda::contains), [`get`](agenda::Agenda::get), [`get_mut`](agenda::Agenda::get_mut) |
/// | take the first | [`remove_first`](agenda::Agenda::remove_first), [`remove_due`](agenda::Agenda::remove_due) |
/// | look ahead | [`peek`](agenda::Agenda::peek), [`first_time`](agenda::Agenda::first_time), [`iter_in_order`](agenda::Agenda::iter_in_order) |
/// | cancel many | [`retain`](agenda::Agenda::retain), [`remove_where`](agenda::Agenda::remove_where), [`clear`](agenda::Agenda::clear) |
///
/// ```
/// let mut agenda = soonest::Agenda::<&str>::new();
/// let timeout = agenda.add(30, "timeout");
/// let reply = agenda.add(40, "reply");
///
/// assert!(agenda.reschedule(reply, 20));
/// assert_eq!(agenda.remove_first().unwrap().payload, "reply");
/// assert_eq!(agenda.cancel(timeout), Some("timeout"));
/// ```
pub type Agenda<T, K = u64, L = ()> = agenda::Agenda<T, Queue<agenda::Ticket, K>, L>;
