//! [`TimerQueue`], which owns the timer thread.

use std::sync::Arc;

use crate::methods::timer_methods;
use crate::shared::{Shared, inside_an_action};
use crate::thread::{Builder, JoinHandle};
use crate::time::Origin;
use crate::{AlarmId, Clock, Stopped, SystemClock, TimerHandle, Watcher};

/// Alarms, and the one thread that runs their actions.
///
/// Each method takes a lock and amortized O(1) time, unless it says otherwise.
///
/// Dropping the queue discards its alarms and stops the thread. That waits for a running action,
/// unless it happens inside an action of any timer queue.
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
///
/// It has one owner. Share it by a [`handle`](Self::handle), or by an `Arc` to keep it alive.
///
/// ```compile_fail,E0599
/// let timers = soonest::timer::TimerQueue::new();
/// let kept = timers.clone();
/// ```
pub struct TimerQueue {
    pub(crate) shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl TimerQueue {
    /// An empty queue on the system's clocks.
    ///
    /// ```
    /// let timers = soonest::timer::TimerQueue::new();
    /// assert!(timers.is_empty());
    /// ```
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread.
    pub fn new() -> Self {
        Self::with_clock(SystemClock)
    }

    /// An empty queue on another clock, such as a [`ManualClock`](crate::ManualClock).
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use soonest_timer::{ManualClock, TimerQueue};
    /// let clock = ManualClock::new();
    /// let timers = TimerQueue::with_clock(clock.clone());
    /// timers.add_after(Duration::from_secs(3600), |_| println!("an hour has passed"));
    /// clock.advance(Duration::from_secs(3600));
    /// assert!(timers.is_empty());
    /// ```
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread.
    pub fn with_clock(clock: impl Clock) -> Self {
        let shared = Arc::new(Shared::new(Origin::new(Box::new(clock))));
        shared.origin.clock.watch(Watcher(Arc::downgrade(&shared)));
        let served = Arc::clone(&shared);
        let thread = Builder::new().name("soonest-timer".into()).spawn(move || served.serve());
        Self { shared, thread: Some(thread.expect("cannot start the timer thread")) }
    }

    /// A handle for an action or another thread to own.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use soonest_timer::{ManualClock, TimerQueue};
    /// # let clock = ManualClock::new();
    /// # let timers = TimerQueue::with_clock(clock.clone());
    /// let handle = timers.handle();
    /// timers.add_after(Duration::from_secs(1), move |_| {
    ///     if let Err(stopped) = handle.add_after(Duration::from_secs(5), |_| println!("again")) {
    ///         println!("no second try: {stopped}");
    ///     }
    /// });
    ///
    /// clock.advance(Duration::from_secs(1));
    /// assert_eq!(timers.to_string(), "1 alarm\n  #1 in 5s");
    /// ```
    pub fn handle(&self) -> TimerHandle {
        TimerHandle { shared: Arc::clone(&self.shared) }
    }
}

timer_methods! {
    for TimerQueue,
    /// # Panics
    ///
    /// If a panic in its [`Clock`] has stopped the queue. A [`TimerHandle`] returns an error instead.
    adding returns AlarmId, by expect_running
}

/// While it has its owner, only its clock can have stopped a queue.
#[inline]
#[track_caller]
fn expect_running(added: Result<AlarmId, Stopped>) -> AlarmId {
    match added {
        Ok(id) => id,
        Err(stopped) => panic!("{stopped}, because its clock panicked"),
    }
}

impl Default for TimerQueue {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for TimerQueue {
    fn drop(&mut self) {
        self.shared.stop();
        if let Some(thread) = self.thread.take().filter(|_| !inside_an_action()) {
            // The thread catches its own panics, so there is no error to pass on.
            _ = thread.join();
        }
    }
}
