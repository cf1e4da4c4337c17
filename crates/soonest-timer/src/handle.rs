//! The methods of a timer queue.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use crate::action::{Once, Repeated};
use crate::due::nanos;
use crate::shared::{Shared, inside_an_action};
use crate::{AlarmId, When, listing};

/// The methods of a [`TimerQueue`](crate::TimerQueue), in a form that actions and other threads can
/// own.
///
/// It does not keep the queue alive. Once that is dropped nothing is pending, and an alarm that is
/// added is discarded as the others were.
///
/// Each method takes a lock and amortized O(1) time, unless it says otherwise.
///
/// ```
/// use std::time::Duration;
/// # use soonest_timer::{ManualClock, TimerQueue};
///
/// let clock = ManualClock::new();
/// let timers = TimerQueue::with_clock(clock.clone());
/// let handle = timers.handle();
/// timers.add_after(Duration::from_secs(1), move |_| {
///     handle.add_after(Duration::from_secs(5), |_| println!("second try"));
/// });
///
/// clock.advance(Duration::from_secs(1));
/// assert_eq!(timers.to_string(), "1 alarm\n  #1 in 5s");
/// ```
#[derive(Clone)]
pub struct TimerHandle(pub(crate) Arc<Shared>);

/// What [`try_cancel`](TimerHandle::try_cancel) met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TryCancel {
    /// The alarm was pending, and its action will not start.
    Cancelled,
    /// Its action is running, and will not start again.
    Running {
        /// Whether this call cancelled the later ticks of a periodic alarm.
        cancelled: bool,
    },
    /// It has fired or was cancelled.
    NotPending,
}

impl TimerHandle {
    /// Sets an alarm for `interval` from now. One over 292 years away stays pending for ever.
    pub fn add_after(
        &self,
        interval: Duration,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        self.add(interval, action)
    }

    /// Sets an alarm for an instant. If that has passed, it is due at once.
    pub fn add_at(
        &self,
        instant: Instant,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        self.add(instant, action)
    }

    /// Sets an alarm for a date. It follows the wall clock: it is never early if that is set back,
    /// and fires within a second if that is set forward past it.
    pub fn add_at_wall(
        &self,
        date: SystemTime,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        self.add(date, action)
    }

    /// Sets an alarm for an interval, an instant or a date.
    pub fn add(
        &self,
        when: impl Into<When>,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> AlarmId {
        self.0.add(self.0.origin.due(when.into()), None, Box::new(Once(action)))
    }

    /// Sets an alarm that fires every `period`, first one period from now. See
    /// [`add_every_from`](Self::add_every_from).
    #[track_caller]
    pub fn add_every(
        &self,
        period: Duration,
        action: impl FnMut(AlarmId, u64) + Send + 'static,
    ) -> AlarmId {
        self.add_every_from(period, period, action)
    }

    /// Sets an alarm that fires at `first` and then every `period`, on the clock of `first`, until
    /// it is cancelled or its action panics.
    ///
    /// It does not drift: each tick is a whole number of periods after the first. If several have
    /// passed by the time that it fires, it fires once, and the action's second argument says how
    /// many it missed.
    ///
    /// # Panics
    ///
    /// If the period is zero.
    #[track_caller]
    pub fn add_every_from(
        &self,
        first: impl Into<When>,
        period: Duration,
        action: impl FnMut(AlarmId, u64) + Send + 'static,
    ) -> AlarmId {
        assert!(!period.is_zero(), "the period of an alarm must be more than zero");
        let due = self.0.origin.due(first.into());
        self.0.add(due, Some(nanos(period)), Box::new(Repeated(action)))
    }

    /// Gives an alarm a name to be printed by, and says whether it was pending.
    pub fn set_name(&self, id: AlarmId, name: impl Into<String>) -> bool {
        let name = Some(name.into());
        self.0.lock().schedule.details_mut(id).map(|details| details.name = name).is_some()
    }

    /// Moves an alarm to an interval, an instant or a date, and says whether it was pending. It goes
    /// last among those of its new time. A periodic one counts its ticks from there.
    pub fn reschedule(&self, id: AlarmId, when: impl Into<When>) -> bool {
        self.0.reschedule(id, self.0.origin.due(when.into()))
    }

    /// Cancels an alarm. True if this call kept its action from running, or from running again.
    ///
    /// When it returns, the action will not start. If it is running, this waits for it to end,
    /// unless called from inside an action of any timer queue. So a caller that holds a lock which
    /// the action takes must use [`try_cancel`](Self::try_cancel).
    pub fn cancel(&self, id: AlarmId) -> bool {
        let met = self.0.cancel(id, !inside_an_action());
        matches!(met, TryCancel::Cancelled | TryCancel::Running { cancelled: true })
    }

    /// As [`cancel`](Self::cancel), but never waits for the action, and says what it met.
    pub fn try_cancel(&self, id: AlarmId) -> TryCancel {
        self.0.cancel(id, false)
    }

    /// Cancels every alarm. O(n).
    ///
    /// If an action is running, this waits for it and discards what is added meanwhile, unless
    /// called from inside an action of any timer queue.
    pub fn clear(&self) {
        self.0.clear(!inside_an_action());
    }

    /// Whether an alarm is pending. A periodic one still is while its action runs; another is not.
    pub fn is_pending(&self, id: AlarmId) -> bool {
        self.0.lock().schedule.contains(id)
    }

    /// The number of pending alarms.
    #[doc(alias = "size")]
    pub fn len(&self) -> usize {
        self.0.lock().schedule.len()
    }

    /// Whether no alarm is pending.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the queue has been dropped.
    pub fn is_stopped(&self) -> bool {
        self.0.lock().stopped
    }
}

/// The count, then a line for each alarm, in the order in which they would fire. O(n log n).
impl fmt::Display for TimerHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let alarms = self.0.lock().schedule.list().collect();
        listing::write(f, alarms, self.0.origin.read())
    }
}

impl fmt::Debug for TimerHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimerHandle").field("len", &self.len()).finish_non_exhaustive()
    }
}
