//! The methods that [`TimerQueue`](crate::TimerQueue) and [`TimerHandle`](crate::TimerHandle) both
//! have, written once.
//!
//! They are not shared by `Deref`, because then `timers.clone()` would compile and give a mere
//! handle, and because the two types differ in what adding returns.

/// The hidden first lines of an example, which give it `timers` on a manual `clock`.
macro_rules! example_setup {
    () => {
        "# use std::time::Duration;
         # use soonest_timer::{Due, ManualClock, TimerQueue, TryCancel};
         # let clock = ManualClock::new();
         # let timers = TimerQueue::with_clock(clock.clone());"
    };
}

/// Gives the methods to a type that has a field `shared`.
///
/// The methods that add an alarm pass a `Result<AlarmId, Stopped>` through `$finish` and return
/// that. `$when_stopped` is the part of their documentation that says so.
macro_rules! timer_methods {
    (for $timer:ident, $(#[$when_stopped:meta])* adding returns $added:ty, by $finish:path) => {
        // The block keeps these imports out of the module that calls the macro.
        const _: () = {
            use std::fmt;
            use std::time::{Duration, Instant, SystemTime};

            use $crate::action::Action;
            use $crate::methods::example_setup;
            use $crate::ticks::check_period;
            use $crate::{AlarmId, Due, PendingAlarm, TryCancel, When, listing};

            impl $timer {
                /// Sets an alarm for `interval` from now. One over 292 years away never fires.
                ///
                /// ```
                #[doc = example_setup!()]
                /// let id = timers.add_after(Duration::from_secs(30), |_| println!("timed out"));
                /// clock.advance(Duration::from_secs(30));
                /// assert!(!timers.is_pending(id));
                /// ```
                ///
                $(#[$when_stopped])*
                #[track_caller]
                pub fn add_after(
                    &self,
                    interval: Duration,
                    action: impl FnOnce(AlarmId) + Send + 'static,
                ) -> $added {
                    self.add(interval, action)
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
                $(#[$when_stopped])*
                #[track_caller]
                pub fn add_at(
                    &self,
                    instant: Instant,
                    action: impl FnOnce(AlarmId) + Send + 'static,
                ) -> $added {
                    self.add(instant, action)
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
                $(#[$when_stopped])*
                #[track_caller]
                pub fn add_at_wall(
                    &self,
                    date: SystemTime,
                    action: impl FnOnce(AlarmId) + Send + 'static,
                ) -> $added {
                    self.add(date, action)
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
                $(#[$when_stopped])*
                #[track_caller]
                pub fn add(
                    &self,
                    when: impl Into<When>,
                    action: impl FnOnce(AlarmId) + Send + 'static,
                ) -> $added {
                    $finish(self.shared.add(when.into(), None, Action::once(action)))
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
                $(#[$when_stopped])*
                #[track_caller]
                pub fn add_every(
                    &self,
                    period: Duration,
                    action: impl FnMut(AlarmId, u64) + Send + 'static,
                ) -> $added {
                    self.add_every_from(period, period, action)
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
                $(#[$when_stopped])*
                #[track_caller]
                pub fn add_every_from(
                    &self,
                    first: impl Into<When>,
                    period: Duration,
                    action: impl FnMut(AlarmId, u64) + Send + 'static,
                ) -> $added {
                    check_period(period);
                    $finish(self.shared.add(first.into(), Some(period), Action::repeated(action)))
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
                    let name = name.into().into();
                    let mut state = self.shared.lock();
                    state.schedule.get_mut(id).map(|alarm| alarm.set_name(name)).is_some()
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
                    check_period(period);
                    let mut state = self.shared.lock();
                    let ticks = state.schedule.get_mut(id).and_then(|alarm| alarm.ticks_mut());
                    ticks.map(|ticks| ticks.period = period).is_some()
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
                    self.shared.reschedule(id, when.into())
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
                    let met = self.shared.cancel(id, true);
                    matches!(met, TryCancel::Cancelled | TryCancel::Running { cancelled: true })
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
                    self.shared.cancel(id, false)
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
                    self.shared.clear();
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
                    self.shared.lock().schedule.get_mut(id).is_some()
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
                    let alarm = self.shared.lock().schedule.summary(id)?;
                    Some(self.shared.origin.due(alarm.deadline))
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
                    listing::alarms(&self.shared)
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
                    self.shared.lock().schedule.len()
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
                    self.len() == 0
                }

                /// Whether the queue has been dropped, or its [`Clock`](crate::Clock) has panicked.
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
                    self.shared.lock().stopped
                }
            }

            /// The count, then a line for each of the [`alarms`](Self::alarms). O(n log n).
            impl fmt::Display for $timer {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    listing::print(&self.shared, f)
                }
            }

            impl fmt::Debug for $timer {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.debug_struct(stringify!($timer))
                        .field("len", &self.len())
                        .field("stopped", &self.is_stopped())
                        .finish_non_exhaustive()
                }
            }
        };
    };
}

pub(crate) use {example_setup, timer_methods};
