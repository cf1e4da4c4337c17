//! The queue whose answers all others must give.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use soonest::Priority;

use super::{BenchQueue, BulkQueue, Id};

/// Time, priority, the order of adding, and the payload.
type Event = (u64, Priority, u64, Id);

/// Shares no code with any contender, and is quick enough to check tens of millions of operations.
///
/// ```text
/// sorted and late  ≤  sorted[0]  <  far
/// ```
#[derive(Clone, Default)]
pub(crate) struct Oracle {
    /// Latest first.
    sorted: Vec<Event>,
    /// Added since `sorted` was, and before its latest.
    late: BinaryHeap<Reverse<Event>>,
    far: Vec<Event>,
    adds: u64,
}

impl Oracle {
    pub(crate) fn len(&self) -> usize {
        self.sorted.len() + self.late.len() + self.far.len()
    }

    fn all(&self) -> impl Iterator<Item = Event> {
        let late = self.late.iter().map(|Reverse(event)| event);
        self.sorted.iter().chain(late).chain(&self.far).copied()
    }
}

impl BenchQueue for Oracle {
    type Payload = Id;

    fn push(&mut self, key: u64, priority: Priority, id: Id) {
        let event = (key, priority, self.adds, id);
        self.adds += 1;
        match self.sorted.first() {
            Some(&latest) if event < latest => self.late.push(Reverse(event)),
            _ => self.far.push(event),
        }
    }

    fn pop(&mut self) -> Option<(u64, Id)> {
        if self.sorted.is_empty() && !self.far.is_empty() {
            let staying = self.far.len() * 3 / 4;
            self.far.select_nth_unstable_by_key(staying, |&event| Reverse(event));
            self.sorted.extend(self.far.drain(staying..));
            self.sorted.sort_unstable_by_key(|&event| Reverse(event));
        }
        let (key, _, _, id) = match self.late.peek() {
            Some(Reverse(late)) if late < self.sorted.last()? => self.late.pop()?.0,
            _ => self.sorted.pop()?,
        };
        Some((key, id))
    }

    fn first_key(&self) -> Option<u64> {
        self.all().map(|(key, ..)| key).min()
    }
}

impl BulkQueue for Oracle {
    fn events(&self) -> impl Iterator<Item = (u64, Id)> {
        self.all().map(|(key, _, _, id)| (key, id))
    }

    fn first_events(&self, count: usize) -> impl Iterator<Item = (u64, Id)> {
        let mut copy = self.clone();
        std::iter::from_fn(move || copy.pop()).take(count)
    }

    fn keep(&mut self, mut is_wanted: impl FnMut(Id) -> bool) {
        let far = self.all().filter(|&(.., id)| is_wanted(id)).collect();
        *self = Self { far, adds: self.adds, ..Self::default() };
    }

    fn add_all(&mut self, events: &[(u64, Id)]) {
        events.iter().for_each(|&(key, id)| self.push(key, Priority::MAX, id));
    }

    fn add_queue(&mut self, other: &mut Self) {
        while let Some((key, id)) = other.pop() {
            self.push(key, Priority::MAX, id);
        }
    }
}
