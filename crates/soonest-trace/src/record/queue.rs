//! Recording a plain queue, whose events have no handles to know them by.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use soonest_core::{AddError, Event, EventQueue, PeekMut, Priority, TryReserveError};

use super::log::{Log, Sink, key};

/// A queue that writes a trace of what the queue inside it is asked.
///
/// What [`retain`](EventQueue::retain) and [`clear`](EventQueue::clear) drop is written as
/// cancelled. Each operation costs O(log n) more, and those two O(n log n).
///
/// To record an agenda or a simulator, give it a [`Recording`](crate::Recording). As its backend, a
/// recorder would see only the agenda's own use of the queue, in which a cancel is a later removal.
///
/// If a write fails the queue works on, the trace stops there, and [`finish`](Self::finish) returns
/// the error. Dropping the recorder finishes the trace too, and prints any error to standard error.
///
/// ```
/// use soonest::trace::Recorder;
/// use soonest::{EventQueue, Queue};
///
/// let mut file = Vec::new();
/// let mut queue = Recorder::new(Queue::new(), &mut file);
/// queue.add(20, "arrival");
/// queue.add_with_priority(20, 0, "completion");
/// queue.remove_first();
/// queue.finish()?;
/// assert_eq!(file, b"op,time,priority,id\nadd,20,,0\nadd,20,0,1\nremove,20,,1\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Recorder<Q, W: Write = File> {
    queue: Q,
    log: Log<W>,
    /// The key, priority and id of each event. Payloads are not marked with their ids, so of
    /// several tied events the oldest is taken to be the one removed, and the youngest cancelled.
    pending: BTreeSet<(u64, Priority, u64)>,
}

impl<Q: EventQueue> Recorder<Q> {
    /// Records to a new file at `path`, gzip'd if that ends in `.gz`.
    ///
    /// # Errors
    ///
    /// If the file cannot be created.
    pub fn create(queue: Q, path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::start(queue, Sink::create(path.as_ref())?))
    }
}

impl<Q: EventQueue, W: Write> Recorder<Q, W> {
    /// Records to `writer`, which need not be buffered. The trace starts with an add for each event
    /// that `queue` already holds.
    pub fn new(queue: Q, writer: W) -> Self {
        Self::start(queue, Sink::Plain(writer))
    }

    fn start(queue: Q, sink: Sink<W>) -> Self {
        let mut log = Log::new(sink, queue.max_priority());
        let pending =
            queue.iter_in_order().map(|event| (key(event.time), event.priority, log.add(&event)));
        Self { pending: pending.collect(), queue, log }
    }

    /// The queue inside.
    pub fn get_ref(&self) -> &Q {
        &self.queue
    }

    /// Writes out the rows so far.
    ///
    /// # Errors
    ///
    /// If this write or any before it failed.
    pub fn flush(&mut self) -> io::Result<()> {
        self.log.flush()
    }

    /// Ends the trace.
    ///
    /// # Errors
    ///
    /// If any write failed.
    pub fn finish(self) -> io::Result<()> {
        self.into_inner().1
    }

    /// As [`finish`](Self::finish), and gives the queue back either way.
    pub fn into_inner(mut self) -> (Q, io::Result<()>) {
        (self.queue, self.log.finish())
    }

    /// The id of an event that the queue has given back, which is the oldest of its ties.
    fn take_oldest(&mut self, event: &Event<Q::Payload, Q::Time>) -> u64 {
        let tie = |id| (key(event.time), event.priority, id);
        // If a faulty queue made the event up, the reader will say that it was not pending.
        let oldest = self.pending.range(tie(0)..tie(u64::MAX)).next().map_or(u64::MAX, |tie| tie.2);
        self.pending.remove(&tie(oldest));
        oldest
    }

    /// Lets `change` drop events, then cancels those that are gone, even if it panicked halfway.
    fn thin(&mut self, change: impl FnOnce(&mut Q)) {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| change(&mut self.queue)));
        let left = self.queue.iter_in_order().map(|event| (key(event.time), event.priority));
        let mut left = left.peekable();
        self.pending.retain(|&(key, priority, id)| {
            let stays = left.next_if_eq(&(key, priority)).is_some();
            if !stays {
                self.log.cancel(id);
            }
            stays
        });
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic));
    }
}

impl<Q: EventQueue, W: Write> EventQueue for Recorder<Q, W> {
    type Time = Q::Time;
    type Payload = Q::Payload;

    fn try_add(
        &mut self,
        event: Event<Q::Payload, Q::Time>,
    ) -> Result<(), AddError<Q::Payload, Q::Time>> {
        let added = event.as_ref().map(drop);
        self.queue.try_add(event)?;
        self.pending.insert((key(added.time), added.priority, self.log.add(&added)));
        Ok(())
    }

    fn remove_first(&mut self) -> Option<Event<Q::Payload, Q::Time>> {
        let event = self.queue.remove_first()?;
        let id = self.take_oldest(&event);
        self.log.remove(event.time, id);
        Some(event)
    }

    fn retain(&mut self, keep: impl FnMut(Event<&Q::Payload, Q::Time>) -> bool) {
        self.thin(|queue| queue.retain(keep));
    }

    fn clear(&mut self) {
        self.thin(Q::clear);
    }

    fn len(&self) -> usize {
        self.queue.len()
    }

    fn max_time(&self) -> Q::Time {
        self.queue.max_time()
    }

    fn max_priority(&self) -> Priority {
        self.queue.max_priority()
    }

    fn peek(&self) -> Option<Event<&Q::Payload, Q::Time>> {
        self.queue.peek()
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&Q::Payload, Q::Time>> {
        self.queue.iter()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&Q::Payload, Q::Time>> {
        self.queue.iter_in_order()
    }

    fn upcoming(&self) -> impl Iterator<Item = Event<&Q::Payload, Q::Time>> {
        self.queue.upcoming()
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.queue.try_reserve(additional)
    }

    fn reserve(&mut self, additional: usize) {
        self.queue.reserve(additional);
    }

    fn shrink_to_fit(&mut self) {
        self.queue.shrink_to_fit();
    }

    /// Those of the queue inside.
    fn allocated_bytes(&self) -> usize {
        self.queue.allocated_bytes()
    }
}

impl<Q: PeekMut, W: Write> PeekMut for Recorder<Q, W> {
    fn peek_mut(&mut self) -> Option<Event<&mut Q::Payload, Q::Time>> {
        self.queue.peek_mut()
    }
}

/// Adds the events in turn, and panics as `add_with_priority` does.
impl<Q: EventQueue, W: Write> Extend<Event<Q::Payload, Q::Time>> for Recorder<Q, W> {
    #[track_caller]
    fn extend<I: IntoIterator<Item = Event<Q::Payload, Q::Time>>>(&mut self, events: I) {
        for Event { time, priority, payload } in events {
            self.add_with_priority(time, priority, payload);
        }
    }
}

impl<Q: fmt::Debug, W: Write> fmt::Debug for Recorder<Q, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.queue.fmt(f)
    }
}
