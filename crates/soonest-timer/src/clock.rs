//! Where a queue gets the time: the [`Clock`] trait, the system's clock, and one for tests.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant, SystemTime};

use crate::shared::Shared;

/// The two clocks that a [`TimerQueue`](crate::TimerQueue) follows.
///
/// The queue may hold its lock while it calls these methods, so they must not call the queue. If one
/// panics, on any thread, the queue [stops](crate::TimerQueue::is_stopped).
///
/// ```
/// use std::time::{Duration, Instant, SystemTime};
/// # use soonest_timer::{Clock, TimerQueue};
///
/// /// Runs a thousand times as fast as the system's clocks.
/// struct Fast(Instant, SystemTime);
///
/// impl Clock for Fast {
///     fn now(&self) -> Instant {
///         self.0 + self.0.elapsed() * 1000
///     }
///
///     fn date(&self) -> SystemTime {
///         self.1 + self.0.elapsed() * 1000
///     }
///
///     fn real_time(&self, span: Duration) -> Option<Duration> {
///         Some(span / 1000)
///     }
/// }
///
/// let timers = TimerQueue::with_clock(Fast(Instant::now(), SystemTime::now()));
/// let (sender, fired) = std::sync::mpsc::channel();
/// let id = timers.add_after(Duration::from_secs(5), move |id| sender.send(id).unwrap());
/// assert_eq!(fired.recv(), Ok(id));
/// ```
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
    ///
    /// ```
    /// # use std::sync::Mutex;
    /// # use std::time::SystemTime;
    /// # use soonest_timer::Watcher;
    /// /// Part of a clock whose date comes from a time server, and whose `watch` keeps the watchers.
    /// fn correct(date: &Mutex<SystemTime>, watchers: &[Watcher], right: SystemTime) {
    ///     *date.lock().unwrap() = right;
    ///     watchers.iter().for_each(Watcher::catch_up);
    /// }
    /// ```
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
pub struct ManualClock(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    now: Instant,
    /// The date as it was last set. Windows rounds each sum to 100 ns, so it is added to only once.
    date_set: SystemTime,
    since_date_set: Duration,
    watchers: Vec<Watcher>,
}

impl ManualClock {
    /// A clock that stands at the present.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use soonest_timer::ManualClock;
    /// let clock = ManualClock::new();
    /// assert_eq!(clock.now(), clock.now());
    /// ```
    pub fn new() -> Self {
        let state = State {
            now: Instant::now(),
            date_set: SystemTime::now(),
            since_date_set: Duration::ZERO,
            watchers: Vec::new(),
        };
        Self(Arc::new(Mutex::new(state)))
    }

    /// The instant that it shows.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use soonest_timer::ManualClock;
    /// let clock = ManualClock::new();
    /// let start = clock.now();
    /// clock.advance(Duration::from_secs(5));
    /// assert_eq!(clock.now() - start, Duration::from_secs(5));
    /// ```
    pub fn now(&self) -> Instant {
        self.state().now
    }

    /// The date that it shows.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use soonest_timer::ManualClock;
    /// let clock = ManualClock::new();
    /// clock.set_date(std::time::UNIX_EPOCH);
    /// assert_eq!(clock.date(), std::time::UNIX_EPOCH);
    /// ```
    pub fn date(&self) -> SystemTime {
        let state = self.state();
        state.date_set + state.since_date_set
    }

    /// Moves both clocks on in one jump, and returns once the actions that are then due have run.
    /// Inside an action it returns at once, as if that action had taken so long.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use soonest_timer::ManualClock;
    /// let clock = ManualClock::new();
    /// let (now, date, hour) = (clock.now(), clock.date(), Duration::from_secs(3600));
    /// clock.advance(hour);
    /// assert_eq!((clock.now(), clock.date()), (now + hour, date + hour));
    /// ```
    ///
    /// # Panics
    ///
    /// If the instant or the date overflows.
    pub fn advance(&self, span: Duration) {
        self.set(|state| {
            let since = state.since_date_set + span;
            assert!(state.date_set.checked_add(since).is_some(), "the date overflows");
            (state.now, state.since_date_set) = (state.now + span, since);
        });
    }

    /// Sets the wall clock alone, forward or back, and returns as [`advance`](Self::advance) does.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use soonest_timer::ManualClock;
    /// let clock = ManualClock::new();
    /// let (now, yesterday) = (clock.now(), clock.date() - Duration::from_secs(86_400));
    /// clock.set_date(yesterday);
    /// assert_eq!((clock.now(), clock.date()), (now, yesterday));
    /// ```
    pub fn set_date(&self, date: SystemTime) {
        self.set(|state| (state.date_set, state.since_date_set) = (date, Duration::ZERO));
    }

    fn set(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        state.watchers.retain(|watcher| watcher.0.strong_count() > 0);
        let watchers = state.watchers.clone();
        drop(state);
        watchers.iter().for_each(Watcher::catch_up);
    }

    fn state(&self) -> MutexGuard<'_, State> {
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
        self.state().watchers.push(watcher);
    }
}
