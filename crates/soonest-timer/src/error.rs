//! [`Stopped`], the one error of a timer queue.

use std::error::Error;
use std::fmt;

/// An alarm was not added, because its queue has been dropped or the queue's [`Clock`](crate::Clock)
/// has panicked. The action has been dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the timer queue has stopped")
    }
}

impl Error for Stopped {}
