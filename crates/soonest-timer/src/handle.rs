//! [`TimerHandle`], through which actions and other threads use a queue that they do not own.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

#[cfg(doc)]
use crate::TimerQueue;
use crate::action::Action;
use crate::shared::Shared;
use crate::ticks::check_period;
use crate::{AlarmId, Due, PendingAlarm, Stopped, TryCancel, When, listing};

/// The methods of a [`TimerQueue`], in a form that actions and other threads can
/// own.
///
/// It does not keep the queue alive. Once that has stopped nothing is pending, and the methods that
/// add an alarm return [`Stopped`]. That is the only difference.
///
/// ```
/// use std::time::Duration;
/// # use soonest_timer::{ManualClock, Stopped, TimerQueue};
///
/// let timers = TimerQueue::with_clock(ManualClock::new());
/// let handle = timers.handle();
/// let id = handle.add_after(Duration::from_secs(5), |_| println!("second try"))?;
/// assert!(timers.is_pending(id));
///
/// drop(timers);
/// assert_eq!(handle.add_after(Duration::from_secs(5), |_| {}), Err(Stopped));
/// # Ok::<(), Stopped>(())
/// ```
#[derive(Clone)]
pub struct TimerHandle {
    pub(crate) shared: Arc<Shared>,
}

impl TimerHandle {
    /// As [`TimerQueue::add_after`].
    ///
    /// # Errors
    ///
    /// If the queue has stopped.
    pub fn add_after(
        &self,
        interval: Duration,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> Result<AlarmId, Stopped> {
        self.add(interval, action)
    }

    /// As [`TimerQueue::add_at`].
    ///
    /// # Errors
    ///
    /// If the queue has stopped.
    pub fn add_at(
        &self,
        instant: Instant,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> Result<AlarmId, Stopped> {
        self.add(instant, action)
    }

    /// As [`TimerQueue::add_at_wall`].
    ///
    /// # Errors
    ///
    /// If the queue has stopped.
    pub fn add_at_wall(
        &self,
        date: SystemTime,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> Result<AlarmId, Stopped> {
        self.add(date, action)
    }

    /// As [`TimerQueue::add`].
    ///
    /// # Errors
    ///
    /// If the queue has stopped.
    pub fn add(
        &self,
        when: impl Into<When>,
        action: impl FnOnce(AlarmId) + Send + 'static,
    ) -> Result<AlarmId, Stopped> {
        self.shared.add(when.into(), None, Action::once(action))
    }

    /// As [`TimerQueue::add_every`].
    ///
    /// # Errors
    ///
    /// If the queue has stopped.
    #[track_caller]
    pub fn add_every(
        &self,
        period: Duration,
        action: impl FnMut(AlarmId, u64) + Send + 'static,
    ) -> Result<AlarmId, Stopped> {
        self.add_every_from(period, period, action)
    }

    /// As [`TimerQueue::add_every_from`].
    ///
    /// # Errors
    ///
    /// If the queue has stopped.
    #[track_caller]
    pub fn add_every_from(
        &self,
        first: impl Into<When>,
        period: Duration,
        action: impl FnMut(AlarmId, u64) + Send + 'static,
    ) -> Result<AlarmId, Stopped> {
        check_period(period);
        self.shared.add(first.into(), Some(period), Action::repeated(action))
    }

    /// As [`TimerQueue::set_name`].
    pub fn set_name(&self, id: AlarmId, name: impl Into<String>) -> bool {
        let name = name.into().into();
        let mut state = self.shared.lock();
        state.schedule.get_mut(id).map(|alarm| alarm.set_name(name)).is_some()
    }

    /// As [`TimerQueue::set_period`].
    #[track_caller]
    pub fn set_period(&self, id: AlarmId, period: Duration) -> bool {
        check_period(period);
        let mut state = self.shared.lock();
        let ticks = state.schedule.get_mut(id).and_then(|alarm| alarm.ticks_mut());
        ticks.map(|ticks| ticks.period = period).is_some()
    }

    /// As [`TimerQueue::reschedule`].
    pub fn reschedule(&self, id: AlarmId, when: impl Into<When>) -> bool {
        self.shared.reschedule(id, when.into())
    }

    /// As [`TimerQueue::cancel`].
    #[inline]
    pub fn cancel(&self, id: AlarmId) -> bool {
        let met = self.shared.cancel(id, true);
        matches!(met, TryCancel::Cancelled | TryCancel::Running { cancelled: true })
    }

    /// As [`TimerQueue::try_cancel`].
    pub fn try_cancel(&self, id: AlarmId) -> TryCancel {
        self.shared.cancel(id, false)
    }

    /// As [`TimerQueue::clear`].
    pub fn clear(&self) {
        self.shared.clear();
    }

    /// As [`TimerQueue::is_pending`].
    pub fn is_pending(&self, id: AlarmId) -> bool {
        self.shared.lock().schedule.get_mut(id).is_some()
    }

    /// As [`TimerQueue::due`].
    pub fn due(&self, id: AlarmId) -> Option<Due> {
        let alarm = self.shared.lock().schedule.summary(id)?;
        Some(self.shared.origin.due(alarm.deadline))
    }

    /// As [`TimerQueue::alarms`].
    pub fn alarms(&self) -> Vec<PendingAlarm> {
        listing::alarms(&self.shared)
    }

    /// As [`TimerQueue::len`].
    pub fn len(&self) -> usize {
        self.shared.lock().schedule.len()
    }

    /// As [`TimerQueue::is_empty`].
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`TimerQueue::is_stopped`].
    pub fn is_stopped(&self) -> bool {
        self.shared.lock().stopped
    }
}

/// The count, then a line for each of the [`alarms`](Self::alarms). O(n log n).
impl fmt::Display for TimerHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        listing::print(&self.shared, f)
    }
}

impl fmt::Debug for TimerHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimerHandle")
            .field("len", &self.len())
            .field("stopped", &self.is_stopped())
            .finish_non_exhaustive()
    }
}
