//! Counts this thread's payloads, and plants panics in the user code that a queue calls.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

thread_local! {
    /// For each serial number, whether that payload is alive.
    static ALIVE: RefCell<Vec<bool>> = const { RefCell::new(Vec::new()) };
    /// Payloads made, less payloads dropped.
    static BALANCE: Cell<isize> = const { Cell::new(0) };
    /// A `Drop` must not panic during another panic, so a second drop is reported later.
    static DROPPED_TWICE: Cell<bool> = const { Cell::new(false) };
    static PLANTED: Cell<Option<PlantedPanic>> = const { Cell::new(None) };
}

/// User code that a queue calls, and that may panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum UserCode {
    /// The closure passed to `retain` or `remove_first_if`.
    Closure,
    /// A payload's `Drop`.
    Drop,
    /// A payload's `Clone`.
    Clone,
}

/// One planted panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct PlantedPanic {
    /// Which code panics.
    pub code: UserCode,
    /// How many calls of it return first.
    #[cfg_attr(feature = "arbitrary", arbitrary(with = crate::step::burst))]
    pub after: u16,
}

/// What a planted panic carries, to tell it from the queue's own.
struct PlantedPayload;

/// Runs `operation` with a panic planted, and gives `None` if that went off.
pub(crate) fn with_planted_panic<R>(
    planted: Option<PlantedPanic>,
    operation: impl FnOnce() -> R,
) -> Option<R> {
    PLANTED.set(planted);
    let outcome = catch_unwind(AssertUnwindSafe(operation));
    PLANTED.set(None);
    match outcome {
        Ok(result) => Some(result),
        Err(panic) if panic.is::<PlantedPayload>() => None,
        Err(panic) => resume_unwind(panic),
    }
}

/// Counts one call of the user's `code`, and panics if it is the call that was chosen.
pub(crate) fn pass(code: UserCode) {
    if let Some(planted) = PLANTED.get().filter(|planted| planted.code == code) {
        PLANTED.set(planted.after.checked_sub(1).map(|after| PlantedPanic { code, after }));
        if planted.after == 0 && !std::thread::panicking() {
            // Unlike `panic!`, this skips the hook, which prints and, under a fuzzer, aborts.
            resume_unwind(Box::new(PlantedPayload));
        }
    }
}

/// Notes a new payload.
pub(crate) fn made() {
    BALANCE.set(BALANCE.get() + 1);
}

/// Notes the drop of a payload.
pub(crate) fn dropped() {
    BALANCE.set(BALANCE.get() - 1);
    pass(UserCode::Drop);
}

/// Payloads made, less payloads dropped.
pub(crate) fn balance() -> isize {
    assert!(!DROPPED_TWICE.take(), "a payload was dropped twice");
    BALANCE.get()
}

/// Tells one payload from every other that is alive, its clones included.
#[derive(Debug)]
pub(crate) struct Serial(u32);

impl Serial {
    pub(crate) fn new() -> Self {
        ALIVE.with_borrow_mut(|alive| {
            if BALANCE.get() == 0 {
                alive.clear();
            }
            made();
            alive.push(true);
            Self(alive.len() as u32 - 1)
        })
    }

    pub(crate) fn is_alive(&self) -> bool {
        ALIVE.with_borrow(|alive| alive.get(self.0 as usize) == Some(&true))
    }
}

impl Clone for Serial {
    fn clone(&self) -> Self {
        assert!(self.is_alive(), "a payload was cloned after its drop");
        pass(UserCode::Clone);
        Self::new()
    }
}

impl Drop for Serial {
    fn drop(&mut self) {
        if self.is_alive() {
            ALIVE.with_borrow_mut(|alive| alive[self.0 as usize] = false);
            dropped();
        } else {
            DROPPED_TWICE.set(true);
        }
    }
}
