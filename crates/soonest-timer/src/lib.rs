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
//! - When [`cancel`](TimerHandle::cancel) or [`clear`](TimerHandle::clear) returns, the action will
//!   not start, nor is it still running.
//! - A panic costs only the alarm whose action it was.
//! - With a [`ManualClock`], tests need not sleep.

#![forbid(unsafe_code)]

mod action;
mod clock;
mod due;
mod handle;
mod listing;
mod queue;
mod schedule;
mod shared;

#[cfg(loom)]
use loom::{sync, thread, thread_local};
#[cfg(not(loom))]
use std::{sync, thread, thread_local};

pub use clock::{Clock, ManualClock, SystemClock, Watcher};
pub use due::When;
pub use handle::{TimerHandle, TryCancel};
pub use queue::TimerQueue;
pub use schedule::AlarmId;
