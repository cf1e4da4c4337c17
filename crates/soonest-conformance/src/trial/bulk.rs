//! The calls of a trial that take or give many events at once.

use soonest_core::{Priority, TryReserveError};

use super::{Trial, assert_same};
use crate::Record;

impl Trial<'_> {
    /// Takes at most `most` events from `drain`, which must drop the rest.
    pub fn drain_some(&mut self, most: usize) {
        let drained = self.operate(None, |queue| queue.drain(None, most)).unwrap_or_default();
        let expected: Vec<_> = self.expected().into_iter().take(most).collect();
        assert_same(&drained, &expected, "drain");
        self.model.clear();
        self.compare();
    }

    /// Takes at most `most` events from `drain_due`, which must leave the rest.
    pub fn drain_due(&mut self, now: u64, most: usize) {
        let now = self.canonical(self.limits.clamp(now));
        let drained = self.operate(None, |queue| queue.drain(Some(Ok(now)), most));
        let mut expected = Vec::new();
        while expected.len() < most
            && let Some(first) = self.first().filter(|first| first.key <= now)
        {
            self.model.pop_first();
            self.now = first.key;
            expected.push(first);
        }
        assert_same(&drained.unwrap_or_default(), &expected, "drain_due");
        self.compare();
    }

    /// Calls `append` with a queue of the nearest times and priorities that it can hold.
    pub fn append(&mut self, events: &[(u64, Priority)]) {
        let record = |(&(key, priority), id): (&(u64, Priority), u32)| Record {
            key: self.canonical(self.limits.clamp(key)),
            priority: priority.min(self.limits.max_priority),
            id,
        };
        let records: Vec<_> = events.iter().zip(self.adds()..).map(record).collect();
        self.operate(None, |queue| queue.append(&records));
        self.model.extend(&records);
        self.history.extend(records);
        self.compare();
    }

    /// Calls `try_reserve`, and gives its answer.
    pub fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        let answer = self.operate(None, |queue| queue.try_reserve(additional));
        self.compare();
        answer.expect("no panic was planted")
    }
}
