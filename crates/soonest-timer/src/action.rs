//! The user's code, and the containment of its panics.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::AlarmId;

pub(crate) trait Action: Send {
    /// Runs the action, and gives it back if it can run again.
    fn run(self: Box<Self>, id: AlarmId, missed: u64) -> Option<Box<dyn Action>>;
}

pub(crate) struct Once<F>(pub(crate) F);

impl<F: FnOnce(AlarmId) + Send> Action for Once<F> {
    fn run(self: Box<Self>, id: AlarmId, _: u64) -> Option<Box<dyn Action>> {
        self.0(id);
        None
    }
}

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
pub(crate) fn discard(actions: impl IntoIterator<Item = Box<dyn Action>>) {
    actions.into_iter().for_each(|action| _ = contain(|| drop(action)));
}
