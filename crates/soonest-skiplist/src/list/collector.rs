//! The garbage collector of the lock-free lists.
//!
//! crossbeam-epoch's default collector serves the whole program. On that one, our calls would run
//! whatever other crates have deferred, and a guard of theirs would keep our nodes from being freed.

use crossbeam_epoch::{Collector, Guard, LocalHandle};
#[cfg(loom)]
use loom::thread_local;

#[cfg(not(loom))]
static COLLECTOR: std::sync::LazyLock<Collector> = std::sync::LazyLock::new(Collector::new);
#[cfg(loom)]
loom::lazy_static! {
    static ref COLLECTOR: Collector = Collector::new();
}

thread_local! {
    static HANDLE: LocalHandle = COLLECTOR.register();
}

/// Makes the collector, if there is none yet. That may wait for another thread, which [`pin`] must
/// never do.
pub(super) fn prepare() {
    let _: &Collector = &COLLECTOR;
}

/// Keeps every node that can be reached from now on allocated, until the guard is dropped.
#[inline]
pub(super) fn pin() -> Guard {
    // A thread that is ending may have dropped its handle already.
    HANDLE.try_with(LocalHandle::pin).unwrap_or_else(|_| COLLECTOR.register().pin())
}
