//! [`TimerHandle`], through which actions and other threads use a queue that they do not own.

use std::sync::Arc;

use crate::Stopped;
use crate::methods::timer_methods;
use crate::shared::Shared;

/// The methods of a [`TimerQueue`](crate::TimerQueue), in a form that actions and other threads can
/// own.
///
/// It does not keep the queue alive. Once that has stopped nothing is pending, and the methods that
/// add an alarm return [`Stopped`]. That is the only difference, so the methods' examples use a
/// queue.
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

timer_methods! {
    for TimerHandle,
    /// # Errors
    ///
    /// If the queue [has stopped](Self::is_stopped).
    adding returns Result<AlarmId, Stopped>, by std::convert::identity
}
