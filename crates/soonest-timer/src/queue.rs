//! [`TimerQueue`], which owns the timer thread.
//!
//! Its methods call those of a [`TimerHandle`]. It does not `Deref` to one, because `timers.clone()` would
//! then compile and give a mere handle, and because the two differ in what adding returns.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use crate::shared::{Shared, inside_an_action};
use crate::thread::{Builder, JoinHandle};
use crate::time::Origin;
use crate::{
    AlarmId, Clock, Due, PendingAlarm, Stopped, SystemClock, TimerHandle, TryCancel, Watcher, When,
};

/// The hidden first lines of an example, which give it `timers` on a manual `clock`.
macro_rules! example_setup {
    () => {
        "# use std::time::Duration;
         # use soonest_timer::{Due, ManualClock, TimerQueue, TryCancel};
         # let clock = ManualClock::new();
         # let timers = TimerQueue::with_clock(clock.clone());"
    };
}

/// Alarms, and the one thread that runs their actions.
///
/// Each method takes a lock and amortized O(log n) time, unless it says otherwise.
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
    handle: TimerHandle,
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
        let thread = thread.expect("cannot start the timer thread");
        Self { handle: TimerHandle { shared }, thread: Some(thread) }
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
        self.handle.clone()
    }

    /// Sets an alarm for `interval` from now. One over 292 years away never fires.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| println!("timed out"));
    /// clock.advance(Duration::from_secs(30));
    /// assert!(!timers.is_pending(id));
    /// ```
    ///
    /// # Panics
    ///
    /// If a panic in its [`Clock`] has stopped the queue.
    #[track_caller]
    pub fn add_after(
        &self,
        interval: Duration,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        expect_running(self.handle.add_after(interval, action))
    }

    /// Sets an alarm for an instant. If that has passed, it is due at once.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let deadline = clock.now() + Duration::from_secs(30);
    /// let id = timers.add_at(deadline, |_| println!("timed out"));
    /// assert_eq!(timers.due(id), Some(Due::At(deadline)));
    /// ```
    ///
    /// # Panics
    ///
    /// If a panic in its [`Clock`] has stopped the queue.
    #[track_caller]
    pub fn add_at(
        &self,
        instant: Instant,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        expect_running(self.handle.add_at(instant, action))
    }

    /// Sets an alarm for a date. It follows the wall clock: it is never early if that is
    /// set back, and fires within a second if that is set forward past it.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let expiry = clock.date() + Duration::from_secs(86_400);
    /// timers.add_at_wall(expiry, |_| println!("the certificate has expired"));
    /// clock.set_date(expiry);
    /// assert!(timers.is_empty());
    /// ```
    ///
    /// # Panics
    ///
    /// If a panic in its [`Clock`] has stopped the queue.
    #[track_caller]
    pub fn add_at_wall(
        &self,
        date: SystemTime,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        expect_running(self.handle.add_at_wall(date, action))
    }

    /// Sets an alarm for an interval, an instant or a date.
    ///
    /// ```
    #[doc = example_setup!()]
    /// timers.add(Duration::from_secs(1), |_| println!("an interval"));
    /// timers.add(clock.date() + Duration::from_secs(2), |_| println!("a date"));
    /// assert_eq!(timers.len(), 2);
    /// ```
    ///
    /// # Panics
    ///
    /// If a panic in its [`Clock`] has stopped the queue.
    #[track_caller]
    pub fn add(
        &self,
        when: impl Into<When>,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        expect_running(self.handle.add(when, action))
    }

    /// Sets an alarm that fires every `period`, first one period from now. See
    /// [`add_every_from`](Self::add_every_from). It panics if the period is zero.
    ///
    /// ```
    #[doc = example_setup!()]
    /// timers.add_every(Duration::from_secs(5), |_, missed| println!("{missed} missed"));
    /// clock.advance(Duration::from_secs(7));
    /// assert_eq!(timers.to_string(), "1 alarm\n  #0 in 3s, then every 5s");
    /// ```
    ///
    /// # Panics
    ///
    /// If a panic in its [`Clock`] has stopped the queue.
    #[track_caller]
    pub fn add_every(
        &self,
        period: Duration,
        action: impl FnMut(AlarmId, u64) + Send + 'static,
    ) -> AlarmId {
        expect_running(self.handle.add_every(period, action))
    }

    /// Sets an alarm that fires at `first` and then every `period`, on the clock of
    /// `first`, until it is cancelled or its action panics. It panics if the period is
    /// zero.
    ///
    /// It does not drift: each tick is a whole number of periods after the first. If
    /// several have passed by the time that it fires, it fires once, and the action's
    /// second argument says how many it missed.
    ///
    /// If `first` is a date and the wall clock is set back, it goes on with the first
    /// tick after the new date, unless that is the very tick that fired last. It never
    /// fires before `first`.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let day = Duration::from_secs(86_400);
    /// let first = clock.date() + Duration::from_secs(60);
    /// let id = timers.add_every_from(first, day, |_, _| println!("rotating the logs"));
    /// clock.set_date(first);
    /// assert_eq!(timers.due(id), Some(Due::AtWall(first + day)));
    /// ```
    ///
    /// # Panics
    ///
    /// If a panic in its [`Clock`] has stopped the queue.
    #[track_caller]
    pub fn add_every_from(
        &self,
        first: impl Into<When>,
        period: Duration,
        action: impl FnMut(AlarmId, u64) + Send + 'static,
    ) -> AlarmId {
        expect_running(self.handle.add_every_from(first, period, action))
    }

    /// Gives an alarm a name to be listed by, and says whether it was pending.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| {});
    /// assert!(timers.set_name(id, "lease"));
    /// assert_eq!(timers.to_string(), "1 alarm\n  #0 \"lease\" in 30s");
    /// ```
    pub fn set_name(&self, id: AlarmId, name: impl Into<String>) -> bool {
        self.handle.set_name(id, name)
    }

    /// Changes an alarm's period, and says whether it was pending and periodic. Its next
    /// tick stays where it is, unless you [`reschedule`](Self::reschedule) it too.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_every(Duration::from_secs(5), |_, _| {});
    /// assert!(timers.set_period(id, Duration::from_secs(60)));
    /// assert_eq!(timers.to_string(), "1 alarm\n  #0 in 5s, then every 60s");
    /// ```
    ///
    /// # Panics
    ///
    /// If the period is zero.
    #[track_caller]
    pub fn set_period(&self, id: AlarmId, period: Duration) -> bool {
        self.handle.set_period(id, period)
    }

    /// Moves an alarm to an interval, an instant or a date, and says whether it was
    /// pending. It goes last among those of its new time. A periodic one counts its
    /// ticks from there.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| {});
    /// clock.advance(Duration::from_secs(20));
    /// assert!(timers.reschedule(id, Duration::from_secs(30)));
    /// clock.advance(Duration::from_secs(20));
    /// assert!(timers.is_pending(id));
    /// ```
    pub fn reschedule(&self, id: AlarmId, when: impl Into<When>) -> bool {
        self.handle.reschedule(id, when)
    }

    /// Cancels an alarm. True if this call kept its action from running, or from running
    /// again.
    ///
    /// When it returns, the action will not start. If it is running, this waits for it
    /// to end, unless called from inside an action of any timer queue. So a caller that
    /// holds a lock which the action takes must use [`try_cancel`](Self::try_cancel).
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| {});
    /// assert!(timers.cancel(id));
    /// assert!(!timers.cancel(id));
    /// ```
    #[inline]
    pub fn cancel(&self, id: AlarmId) -> bool {
        self.handle.cancel(id)
    }

    /// As [`cancel`](Self::cancel), but never waits for the action, and says what it met.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| {});
    /// assert_eq!(timers.try_cancel(id), TryCancel::Cancelled);
    /// assert_eq!(timers.try_cancel(id), TryCancel::NotPending);
    /// ```
    pub fn try_cancel(&self, id: AlarmId) -> TryCancel {
        self.handle.try_cancel(id)
    }

    /// Cancels every alarm, and gives their memory back. O(n), of which next to none is
    /// under the lock.
    ///
    /// If an action is running, this waits for it and discards what is added meanwhile,
    /// unless called from inside an action of any timer queue.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| {});
    /// timers.clear();
    /// assert!(!timers.is_pending(id));
    /// ```
    pub fn clear(&self) {
        self.handle.clear();
    }

    /// Whether an alarm is pending. A periodic one still is while its action runs;
    /// another is not.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| {});
    /// assert!(timers.is_pending(id));
    /// clock.advance(Duration::from_secs(30));
    /// assert!(!timers.is_pending(id));
    /// ```
    pub fn is_pending(&self, id: AlarmId) -> bool {
        self.handle.is_pending(id)
    }

    /// When an alarm fires next, or `None` if it is not pending.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let id = timers.add_after(Duration::from_secs(30), |_| {});
    /// assert_eq!(timers.due(id), Some(Due::At(clock.now() + Duration::from_secs(30))));
    /// ```
    #[doc(alias = "deadline")]
    pub fn due(&self, id: AlarmId) -> Option<Due> {
        self.handle.due(id)
    }

    /// The pending alarms, in the order in which they would fire. O(n log n).
    ///
    /// They go on firing meanwhile. An alarm that is pending throughout the call is
    /// listed once; one that comes or goes during it may be listed or not.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let later = timers.add_after(Duration::from_secs(30), |_| {});
    /// let sooner = timers.add_every(Duration::from_secs(5), |_, _| {});
    ///
    /// let alarms = timers.alarms();
    /// assert_eq!([alarms[0].id, alarms[1].id], [sooner, later]);
    /// assert_eq!(alarms[0].period, Some(Duration::from_secs(5)));
    /// ```
    pub fn alarms(&self) -> Vec<PendingAlarm> {
        self.handle.alarms()
    }

    /// The number of pending alarms.
    ///
    /// ```
    #[doc = example_setup!()]
    /// timers.add_after(Duration::from_secs(30), |_| {});
    /// assert_eq!(timers.len(), 1);
    /// ```
    #[doc(alias = "size")]
    pub fn len(&self) -> usize {
        self.handle.len()
    }

    /// Whether no alarm is pending.
    ///
    /// ```
    #[doc = example_setup!()]
    /// assert!(timers.is_empty());
    /// timers.add_after(Duration::from_secs(30), |_| {});
    /// assert!(!timers.is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.handle.is_empty()
    }

    /// Whether the queue has been dropped, or its [`Clock`] has panicked.
    /// Then its alarms have been discarded, and it takes no more.
    ///
    /// ```
    #[doc = example_setup!()]
    /// let handle = timers.handle();
    /// assert!(!handle.is_stopped());
    /// drop(timers);
    /// assert!(handle.is_stopped());
    /// ```
    pub fn is_stopped(&self) -> bool {
        self.handle.is_stopped()
    }
}

/// The count, then a line for each of the [`alarms`](Self::alarms). O(n log n).
impl fmt::Display for TimerQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.handle, f)
    }
}

impl fmt::Debug for TimerQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimerQueue")
            .field("len", &self.len())
            .field("stopped", &self.is_stopped())
            .finish_non_exhaustive()
    }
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
        self.handle.shared.stop();
        if let Some(thread) = self.thread.take().filter(|_| !inside_an_action()) {
            // The thread catches its own panics, so there is no error to pass on.
            _ = thread.join();
        }
    }
}
