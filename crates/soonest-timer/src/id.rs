//! [`AlarmId`], which says where an alarm is kept.

use std::fmt;

use soonest_agenda::Handle;

/// Names one alarm of one queue, through every tick and every move.
///
/// Once the alarm has fired or was cancelled, its id finds nothing. Nor does it in another queue.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AlarmId {
    /// The index of the alarm's page.
    pub(crate) page: u32,
    /// Finds the alarm in that page's agenda, and nothing in any other agenda.
    pub(crate) handle: Handle,
    /// What the id prints as.
    pub(crate) number: u32,
}

/// `#` and the number of alarms that were added before this one, modulo 2^32.
impl fmt::Display for AlarmId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.number)
    }
}

impl fmt::Debug for AlarmId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AlarmId({self})")
    }
}
