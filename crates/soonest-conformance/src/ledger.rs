//! Keeps account of this thread's payloads, and plants panics in the user code that a queue calls.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

thread_local! {
    /// For each serial number, whether that payload is alive.
    static ALIVE: RefCell<Vec<bool>> = const { RefCell::new(Vec::new()) };
    /// Payloads made, less payloads dropped.
    static BALANCE: Cell<isize> = const { Cell::new(0) };
    /// A `Drop` must not panic during another panic, so a second drop is reported later.
    static DROPPED_TWICE: Cell<bool> = const { Cell::new(false) };
    static FUSE: Cell<Option<Fuse>> = const { Cell::new(None) };
}

/// User code that a queue calls, and that may panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Hazard {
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
pub struct Fuse {
    /// Which code panics.
    pub hazard: Hazard,
    /// How many calls of it return first.
    #[cfg_attr(feature = "arbitrary", arbitrary(with = crate::step::burst))]
    pub after: u16,
}

/// What a planted panic carries, to tell it from the queue's own.
struct Planted;

/// Runs `operation` with the fuse lit, and gives `None` if the planted panic went off.
pub(crate) fn with_fuse<R>(fuse: Option<Fuse>, operation: impl FnOnce() -> R) -> Option<R> {
    FUSE.set(fuse);
    let outcome = catch_unwind(AssertUnwindSafe(operation));
    FUSE.set(None);
    match outcome {
        Ok(result) => Some(result),
        Err(panic) if panic.is::<Planted>() => None,
        Err(panic) => resume_unwind(panic),
    }
}

/// Burns the fuse by one call of `hazard`.
pub(crate) fn pass(hazard: Hazard) {
    if let Some(fuse) = FUSE.get().filter(|fuse| fuse.hazard == hazard) {
        FUSE.set(fuse.after.checked_sub(1).map(|after| Fuse { hazard, after }));
        if fuse.after == 0 && !std::thread::panicking() {
            // Unlike `panic!`, this skips the hook, which prints and, under a fuzzer, aborts.
            resume_unwind(Box::new(Planted));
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
    pass(Hazard::Drop);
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
        pass(Hazard::Clone);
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
