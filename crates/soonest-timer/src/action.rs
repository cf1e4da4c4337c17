//! Actions, which are the user's code, and how their panics are kept from spreading.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::AlarmId;

/// What an alarm does when it fires.
pub(crate) trait Action: Send {
    /// Runs the action, and gives it back if it can run again.
    fn run(self: Box<Self>, id: AlarmId, missed: u64) -> Option<Box<dyn Action>>;
}

/// The action of an alarm that fires once.
pub(crate) struct Once<F>(pub(crate) F);

impl<F: FnOnce(AlarmId) + Send> Action for Once<F> {
    fn run(self: Box<Self>, id: AlarmId, _: u64) -> Option<Box<dyn Action>> {
        self.0(id);
        None
    }
}

/// The action of a periodic alarm.
pub(crate) struct Repeated<F>(pub(crate) F);

impl<F: FnMut(AlarmId, u64) + Send + 'static> Action for Repeated<F> {
    fn run(mut self: Box<Self>, id: AlarmId, missed: u64) -> Option<Box<dyn Action>> {
        self.0(id, missed);
        Some(self)
    }
}

/// Runs the user's code, and gives `None` if it panics. The panic hook has then reported that.
pub(crate) fn contain<R>(code: impl FnOnce() -> R) -> Option<R> {
    let panic = match catch_unwind(AssertUnwindSafe(code)) {
        Ok(result) => return Some(result),
        Err(panic) => panic,
    };
    // What a panic carries is the user's too, and may panic in turn as it is dropped.
    if let Err(again) = catch_unwind(AssertUnwindSafe(|| drop(panic))) {
        mem::forget(again);
    }
    None
}

/// Drops actions, each on its own, since a second panic in one drop would abort.
#[inline]
pub(crate) fn discard(actions: impl IntoIterator<Item = Box<dyn Action>>) {
    for action in actions {
        contain(|| drop(action));
    }
}
