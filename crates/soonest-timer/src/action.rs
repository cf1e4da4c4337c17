//! Actions, which are the user's code, and how their panics are kept from spreading.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use smallbox::space::S4;
use smallbox::{SmallBox, smallbox};

use crate::AlarmId;

/// What an alarm does when it fires.
///
/// A closure of up to four words lies in the alarm itself. An allocator puts off the tidying of small
/// boxes that are freed, and after a million it stops the timer thread for tens of milliseconds.
pub(crate) struct Action(SmallBox<dyn Run, S4>);

impl Action {
    #[inline]
    pub(crate) fn once(action: impl FnOnce(AlarmId) + Send + 'static) -> Self {
        Self(smallbox!(Once(Some(action))))
    }

    pub(crate) fn repeated(action: impl FnMut(AlarmId, u64) + Send + 'static) -> Self {
        Self(smallbox!(Repeated(action)))
    }

    /// Runs the action, and gives it back if it can run again.
    pub(crate) fn run(mut self, id: AlarmId, missed: u64) -> Option<Self> {
        self.0.run(id, missed).then_some(self)
    }
}

trait Run: Send {
    /// Says whether it can run again.
    fn run(&mut self, id: AlarmId, missed: u64) -> bool;
}

struct Once<F>(Option<F>);

impl<F: FnOnce(AlarmId) + Send> Run for Once<F> {
    fn run(&mut self, id: AlarmId, _: u64) -> bool {
        if let Some(action) = self.0.take() {
            action(id);
        }
        false
    }
}

struct Repeated<F>(F);

impl<F: FnMut(AlarmId, u64) + Send> Run for Repeated<F> {
    fn run(&mut self, id: AlarmId, missed: u64) -> bool {
        self.0(id, missed);
        true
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
pub(crate) fn discard(actions: impl IntoIterator<Item = Action>) {
    for action in actions {
        contain(|| drop(action));
    }
}
