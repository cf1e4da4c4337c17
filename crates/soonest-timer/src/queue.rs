//! The owner of the timer thread.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::due::Origin;
use crate::shared::{Shared, inside_an_action};
use crate::thread::{Builder, JoinHandle};
use crate::{Clock, SystemClock, TimerHandle, Watcher};

/// Alarms, and the one thread that runs their actions. Its methods are those of [`TimerHandle`].
///
/// Dropping it discards its alarms and stops the thread. That waits for a running action, unless it
/// happens inside an action of any timer queue.
///
/// ```
/// use std::time::Duration;
/// # use soonest_timer::{ManualClock, TimerQueue};
///
/// let timers = TimerQueue::with_clock(ManualClock::new());
/// let lease = timers.add_after(Duration::from_secs(30), |_| println!("the lease ran out"));
/// timers.set_name(lease, "lease");
/// timers.add_every(Duration::from_secs(5), |_, _missed| println!("still here"));
///
/// assert_eq!(timers.to_string(), "2 alarms\n  #1 in 5s, then every 5s\n  #0 \"lease\" in 30s");
/// ```
pub struct TimerQueue {
    handle: TimerHandle,
    thread: Option<JoinHandle<()>>,
}

impl TimerQueue {
    /// An empty queue on the system's clocks.
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread.
    pub fn new() -> Self {
        Self::with_clock(SystemClock)
    }

    /// An empty queue on another clock, such as a [`ManualClock`](crate::ManualClock).
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread.
    pub fn with_clock(clock: impl Clock) -> Self {
        let shared = Arc::new(Shared::new(Origin::new(Box::new(clock))));
        shared.origin.clock.watch(Watcher(Arc::downgrade(&shared)));
        let handle = TimerHandle(Arc::clone(&shared));
        let thread = Builder::new().name("soonest-timer".into()).spawn(move || shared.serve());
        Self { handle, thread: Some(thread.expect("cannot start the timer thread")) }
    }

    /// A handle for an action or another thread to own.
    pub fn handle(&self) -> TimerHandle {
        self.handle.clone()
    }
}

impl Default for TimerQueue {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for TimerQueue {
    type Target = TimerHandle;

    fn deref(&self) -> &TimerHandle {
        &self.handle
    }
}

impl Drop for TimerQueue {
    fn drop(&mut self) {
        self.handle.0.stop();
        if let Some(thread) = self.thread.take().filter(|_| !inside_an_action()) {
            // Only a panic in the clock ends the thread with an error, and the hook has reported it.
            _ = thread.join();
        }
    }
}

/// As a [`TimerHandle`] prints.
impl fmt::Display for TimerQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.handle.fmt(f)
    }
}

impl fmt::Debug for TimerQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimerQueue").field("len", &self.len()).finish_non_exhaustive()
    }
}
