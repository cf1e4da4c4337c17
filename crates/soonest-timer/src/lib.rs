//! Alarms on the real clock, for a threaded program that has no async runtime.
//!
//! ```
//! use std::sync::mpsc;
//! use std::time::Duration;
//! # use soonest_timer::TimerQueue;
//!
//! let timers = TimerQueue::new();
//! let (sender, receiver) = mpsc::channel();
//! let timeout = timers.add_after(Duration::from_secs(30), |_| println!("timed out"));
//! let reply = timers.add_after(Duration::from_millis(1), move |id| sender.send(id).unwrap());
//!
//! assert_eq!(receiver.recv(), Ok(reply));
//! assert!(timers.cancel(timeout));
//! ```
//!
//! # Promises
//!
//! - An action never starts early. Alarms fire in ascending order, and those of one time in the
//!   order of adding.
//! - One thread runs the actions, one at a time. No lock is held while one runs or is dropped, so
//!   it may call any method of its queue, through a [`TimerHandle`].
//! - When [`cancel`](TimerQueue::cancel) or [`clear`](TimerQueue::clear) returns, the action will
//!   not start, nor is it still running.
//! - A panic in an action costs only that alarm.
//! - A queue that has stopped says so, and takes no more alarms.
//! - With a [`ManualClock`], tests need not sleep.
//!
//! # Where it does not work
//!
//! The queue needs a thread and the system's clocks, so on `wasm32-unknown-unknown` making one
//! panics. A child of `fork` has no timer thread: it must neither use nor drop a queue that it
//! inherits, and should make its own.

mod action;
mod clock;
mod error;
mod handle;
mod id;
mod listing;
mod queue;
mod schedule;
mod shared;
mod ticks;
mod time;
mod when;

#[cfg(loom)]
use loom::{sync, thread, thread_local};
#[cfg(not(loom))]
use std::{sync, thread, thread_local};

pub use clock::{Clock, ManualClock, SystemClock, Watcher};
pub use error::Stopped;
pub use handle::TimerHandle;
pub use id::AlarmId;
pub use listing::PendingAlarm;
pub use queue::TimerQueue;
pub use shared::TryCancel;
pub use when::{Due, When};
