//! The operations on a whole queue, which our backends and `BinaryHeap` have.

use soonest::{Event, EventQueue};

use super::{BenchQueue, Id, Job, Payload};
use crate::{Contender, Entrant};

/// A queue that can also be read and changed as a whole. Its events are keys and ids.
pub(crate) trait BulkQueue: BenchQueue + Clone + Default {
    /// Every event, in any order.
    fn events(&self) -> impl Iterator<Item = (u64, Id)>;

    /// The first `count` events in order, which stay in the queue.
    fn first_events(&self, count: usize) -> impl Iterator<Item = (u64, Id)>;

    fn keep(&mut self, is_wanted: impl FnMut(Id) -> bool);

    /// Adds the events in turn, at the lowest priority.
    fn add_all(&mut self, events: &[(u64, Id)]);

    /// Moves all of `other`'s events here, behind their ties.
    fn add_queue(&mut self, other: &mut Self);
}

impl<P: Payload, Q> BulkQueue for Q
where
    Q: EventQueue<Time = u64, Payload = P> + Extend<Event<P>> + Clone + Default + 'static,
{
    fn events(&self) -> impl Iterator<Item = (u64, Id)> {
        self.iter().map(|event| (event.time, event.payload.id()))
    }

    fn first_events(&self, count: usize) -> impl Iterator<Item = (u64, Id)> {
        self.iter_in_order().take(count).map(|event| (event.time, event.payload.id()))
    }

    fn keep(&mut self, mut is_wanted: impl FnMut(Id) -> bool) {
        self.retain(|event| is_wanted(event.payload.id()));
    }

    fn add_all(&mut self, events: &[(u64, Id)]) {
        self.extend(events.iter().map(|&(key, id)| Event::new(key, P::new(id))));
    }

    fn add_queue(&mut self, other: &mut Self) {
        self.append(other);
    }
}

/// Something that any [`BulkQueue`] can be set to do, as it can any [`Job`].
pub(crate) trait BulkJob {
    fn enter_bulk<Q: BulkQueue>(&self, contender: Contender) -> Entrant;
}

impl<J: Job> BulkJob for J {
    fn enter_bulk<Q: BulkQueue>(&self, contender: Contender) -> Entrant {
        self.enter::<Q>(contender)
    }
}
