//! A queue of values that come out as their deadlines pass, for tokio.
//!
//! [`DelayQueue`] has the methods and the `Stream` of `tokio_util::time::DelayQueue`, so switching
//! is a change of one import.
//!
//! ```
//! use std::future::poll_fn;
//! use std::time::Duration;
//! # use soonest_delay_queue::DelayQueue;
//!
//! # #[tokio::main(flavor = "current_thread", start_paused = true)]
//! # async fn main() {
//! let mut idle = DelayQueue::new();
//! let alice = idle.insert("alice", Duration::from_secs(30));
//! idle.insert("bob", Duration::from_secs(40));
//! idle.reset(&alice, Duration::from_secs(50));
//!
//! let expired = poll_fn(|cx| idle.poll_expired(cx)).await.unwrap();
//! assert_eq!(expired.into_inner(), "bob");
//! # }
//! ```
//!
//! # Promises
//!
//! - An entry never comes out early. Entries come out by deadline, to the nanosecond, and those of
//!   one deadline in the order in which they were inserted or last reset.
//! - The task that last found nothing to take is woken when there is something, and when the queue
//!   becomes empty.
//! - A key whose entry has gone never touches another.
//! - The queue follows tokio's clock, also when that is paused.

#![forbid(unsafe_code)]

mod deadline;
mod entry;
mod queue;
mod waiter;

pub use entry::{Expired, Key};
pub use queue::DelayQueue;

/// The hidden start of an example, which gives it an empty `queue`.
macro_rules! example_setup {
    () => {
        "# use tokio::time::{Duration, Instant};
         # let mut queue = soonest_delay_queue::DelayQueue::<&str>::new();"
    };
}
use example_setup;
