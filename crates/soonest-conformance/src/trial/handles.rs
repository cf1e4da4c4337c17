//! What a trial does to an agenda and not to a plain queue: cancelling and rescheduling.

use soonest_core::Priority;

use super::Trial;
use crate::Record;

impl Trial<'_> {
    /// The event with this id if it is pending, or else the one that now stands in its place.
    pub(crate) fn pending_near(&self, id: u32) -> Option<Record> {
        let record = self.history.get(id as usize)?;
        self.model.range(record..).next().or(self.model.last()).copied()
    }

    /// Cancels a pending event by its handle. Does nothing to an event that has no handle.
    pub fn cancel(&mut self, record: Record) {
        if self.queue.has_handle(record.id) {
            let cancelled = self.operate(None, |queue| queue.cancel(record.id)).flatten();
            assert_eq!(cancelled, Some(self.as_seen(record)), "the wrong event was cancelled");
            self.model.remove(&record);
            self.compare();
        }
    }

    /// Moves a pending event to the nearest time and priority that the queue can hold. It gets a
    /// new id, since it now counts as the latest add. Does nothing to an event that has no handle.
    pub fn reschedule(&mut self, record: Record, key: u64, priority: Priority) {
        if self.queue.has_handle(record.id) {
            let (key, priority) = (self.limits.clamp(key), priority.min(self.limits.max_priority));
            let moved = Record { key, priority, id: self.adds() };
            self.operate(None, |queue| queue.reschedule(record.id, moved));
            self.model.remove(&record);
            self.added(key, priority);
        }
    }
}
