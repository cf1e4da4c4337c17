//! Where a queue gets the time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant, SystemTime};

use crate::shared::Shared;

/// The two clocks that a [`TimerQueue`](crate::TimerQueue) follows.
///
/// The queue may hold its lock while it calls these methods, so they must not call the queue.
pub trait Clock: Send + Sync + 'static {
    /// The monotonic clock, which intervals and instants follow.
    fn now(&self) -> Instant;

    /// The wall clock, which dates follow. It may be set forward or back at any moment.
    fn date(&self) -> SystemTime;

    /// How long the thread must really sleep for `span` to pass on this clock. `None` has it sleep
    /// until a [`Watcher`] is told.
    fn real_time(&self, span: Duration) -> Option<Duration> {
        Some(span)
    }

    /// Called once by each queue that follows this clock. A clock that jumps keeps the watcher.
    fn watch(&self, watcher: Watcher) {
        let _ = watcher;
    }
}

/// How a [`Clock`] tells a queue that it has jumped. It does not keep the queue alive.
#[derive(Clone, Debug)]
pub struct Watcher(pub(crate) Weak<Shared>);

impl Watcher {
    /// Has the queue read the clock again, and waits until it has run all that is now due. Inside
    /// an action of any timer queue, it does not wait.
    pub fn catch_up(&self) {
        if let Some(shared) = self.0.upgrade() {
            shared.catch_up();
        }
    }
}

/// The operating system's clocks: those of `Instant` and `SystemTime`.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn date(&self) -> SystemTime {
        SystemTime::now()
    }
}

/// A clock that moves only when told, for tests that need not sleep. Its clones are the same clock.
///
/// ```
/// use std::sync::mpsc;
/// use std::time::Duration;
/// # use soonest_timer::{ManualClock, TimerQueue};
///
/// let clock = ManualClock::new();
/// let timers = TimerQueue::with_clock(clock.clone());
/// let (sender, fired) = mpsc::channel();
/// timers.add_after(Duration::from_secs(3600), move |_| sender.send(()).unwrap());
///
/// clock.advance(Duration::from_secs(3599));
/// assert!(fired.try_recv().is_err());
/// clock.advance(Duration::from_secs(1));
/// assert!(fired.try_recv().is_ok());
/// ```
#[derive(Clone, Debug)]
pub struct ManualClock(Arc<Mutex<Hands>>);

#[derive(Debug)]
struct Hands {
    now: Instant,
    date: SystemTime,
    watchers: Vec<Watcher>,
}

impl ManualClock {
    /// A clock that stands at the present.
    pub fn new() -> Self {
        let hands = Hands { now: Instant::now(), date: SystemTime::now(), watchers: Vec::new() };
        Self(Arc::new(Mutex::new(hands)))
    }

    /// The instant that it shows.
    pub fn now(&self) -> Instant {
        self.hands().now
    }

    /// The date that it shows.
    pub fn date(&self) -> SystemTime {
        self.hands().date
    }

    /// Moves both clocks on in one jump, and returns once the actions that are then due have run.
    /// Inside an action it returns at once, as if that action had taken so long.
    ///
    /// # Panics
    ///
    /// If the instant or the date overflows.
    pub fn advance(&self, span: Duration) {
        self.set(|hands| (hands.now, hands.date) = (hands.now + span, hands.date + span));
    }

    /// Sets the wall clock alone, forward or back, and returns as [`advance`](Self::advance) does.
    pub fn set_date(&self, date: SystemTime) {
        self.set(|hands| hands.date = date);
    }

    fn set(&self, change: impl FnOnce(&mut Hands)) {
        let mut hands = self.hands();
        change(&mut hands);
        hands.watchers.retain(|watcher| watcher.0.strong_count() > 0);
        let watchers = hands.watchers.clone();
        drop(hands);
        watchers.iter().for_each(Watcher::catch_up);
    }

    fn hands(&self) -> MutexGuard<'_, Hands> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for ManualClock {
    fn default() -> Self {
        Self::new()
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Instant {
        self.now()
    }

    fn date(&self) -> SystemTime {
        self.date()
    }

    fn real_time(&self, _: Duration) -> Option<Duration> {
        None
    }

    fn watch(&self, watcher: Watcher) {
        self.hands().watchers.push(watcher);
    }
}
