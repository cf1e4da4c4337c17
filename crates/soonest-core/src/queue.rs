//! The trait that every queue implements.

use crate::backend::is_due;
use crate::{AddError, Drain, DrainDue, Event, Priority, Time, TryReserveError};

/// A priority queue of events.
///
/// soonest's queues have all of these methods themselves, each with an example. Import the trait to
/// be generic over queues, or to write one.
///
/// # Order
///
/// Events come out by time, then by priority (lower first), then in the order of adding. That holds
/// after any number of adds, and across [`retain`](Self::retain),
/// [`shrink_to_fit`](Self::shrink_to_fit), a clone and a checkpoint. Any time may be added at any
/// moment, also one before the last that was removed.
///
/// # Payloads
///
/// A payload needs no trait, and is dropped exactly once. A panic in its `Drop` or `Clone`, or in
/// a closure passed to the queue, leaves a queue that still works.
///
/// # Example
///
/// ```
/// use soonest::EventQueue;
///
/// /// Repeats every event that is due, `period` later, whichever queue holds them.
/// fn tick<Q: EventQueue<Time = u64>>(queue: &mut Q, now: u64, period: u64) {
///     while let Some(event) = queue.remove_due(now) {
///         queue.add_with_priority(event.time + period, event.priority, event.payload);
///     }
/// }
/// ```
pub trait EventQueue {
    /// What says when an event is due.
    type Time: Time;
    /// What an event carries.
    type Payload;

    /// The number of events. O(1).
    #[doc(alias = "size")]
    fn len(&self) -> usize;

    /// Adds an event, after all others of its time and priority.
    ///
    /// # Errors
    ///
    /// If the queue cannot hold its time or priority. The queue is unchanged, and the error gives
    /// the event back.
    fn try_add(
        &mut self,
        event: Event<Self::Payload, Self::Time>,
    ) -> Result<(), AddError<Self::Payload, Self::Time>>;

    /// Removes the first event.
    #[doc(alias = "pop")]
    fn remove_first(&mut self) -> Option<Event<Self::Payload, Self::Time>>;

    /// The first event, left in the queue. An earlier one may still be added. O(1).
    fn peek(&self) -> Option<Event<&Self::Payload, Self::Time>>;

    /// The events in the order in which they would be removed. At most O(n log n) time and O(n)
    /// memory.
    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&Self::Payload, Self::Time>>;

    /// Drops the events for which `keep` is false. It sees each once, in any order. O(n).
    ///
    /// If `keep` panics, the events that it has not rejected stay, in order.
    fn retain(&mut self, keep: impl FnMut(Event<&Self::Payload, Self::Time>) -> bool);

    /// Gives back the memory that the present events do not need.
    fn shrink_to_fit(&mut self);

    /// The bytes that the queue has allocated, not counting what its payloads own.
    fn allocated_bytes(&self) -> usize;

    /// Whether there are no events. O(1).
    #[inline]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The latest time that the queue can hold: [`Time::latest`], for all of soonest's queues.
    #[inline]
    fn max_time(&self) -> Self::Time {
        Time::latest()
    }

    /// The lowest priority, which is the largest number: [`Priority::MAX`], for all of soonest's queues.
    #[inline]
    fn max_priority(&self) -> Priority {
        Priority::MAX
    }

    /// Adds an event at the lowest priority, so after all others of its time.
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time. [`try_add`](Self::try_add) returns an error instead.
    #[doc(alias = "push")]
    #[inline(always)]
    #[track_caller]
    fn add(&mut self, time: Self::Time, payload: Self::Payload) {
        self.add_with_priority(time, self.max_priority(), payload);
    }

    /// Adds an event, after all others of its time and priority.
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time or the priority. [`try_add`](Self::try_add) returns an
    /// error instead.
    #[inline(always)]
    #[track_caller]
    fn add_with_priority(&mut self, time: Self::Time, priority: Priority, payload: Self::Payload) {
        if let Err(error) = self.try_add(Event { time, priority, payload }) {
            error.panic();
        }
    }

    /// The time of the first event. O(1).
    #[inline]
    fn first_time(&self) -> Option<Self::Time> {
        self.peek().map(|event| event.time)
    }

    /// Removes the first event, if `wanted` is true of it.
    #[inline]
    fn remove_first_if(
        &mut self,
        wanted: impl FnOnce(Event<&Self::Payload, Self::Time>) -> bool,
    ) -> Option<Event<Self::Payload, Self::Time>> {
        if wanted(self.peek()?) { self.remove_first() } else { None }
    }

    /// Removes the first event, if its time is `now` or earlier.
    ///
    /// At a `now` past [`max_time`](Self::max_time) everything is due, and at NaN nothing.
    #[inline]
    fn remove_due(&mut self, now: Self::Time) -> Option<Event<Self::Payload, Self::Time>> {
        self.remove_first_if(|event| is_due(event.time, now))
    }

    /// The events in any order. O(n), for all of soonest's queues.
    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&Self::Payload, Self::Time>> {
        self.iter_in_order()
    }

    /// Drops every event. The memory may be kept for later ones. O(n).
    fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// The first few events in order: those that cost nothing to know, and at least one unless the
    /// queue is empty. Use it to prefetch what their handlers will need.
    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = Event<&Self::Payload, Self::Time>> {
        self.peek().into_iter()
    }

    /// Removes all events, first to last. Those that the iterator is not asked for are dropped with
    /// it.
    fn drain(&mut self) -> Drain<'_, Self> {
        Drain(self)
    }

    /// Removes the events whose time is `now` or earlier, first to last. Those that the iterator is
    /// not asked for stay in the queue.
    #[inline]
    fn drain_due(&mut self, now: Self::Time) -> DrainDue<'_, Self> {
        DrainDue { queue: self, now }
    }

    /// Moves all of `other`'s events here. They go behind their ties, in their own order.
    ///
    /// # Panics
    ///
    /// If this queue cannot hold one of them, which takes two queues with different limits.
    #[track_caller]
    fn append(&mut self, other: &mut Self) {
        self.reserve(other.len());
        while let Some(Event { time, priority, payload }) = other.remove_first() {
            self.add_with_priority(time, priority, payload);
        }
    }

    /// Allocates the room for `additional` more events. soonest's queues all do; for another it may
    /// be only a hint.
    ///
    /// # Panics
    ///
    /// If there is no such room. [`try_reserve`](Self::try_reserve) returns an error instead.
    #[track_caller]
    fn reserve(&mut self, additional: usize) {
        if let Err(error) = self.try_reserve(additional) {
            panic!("cannot reserve room for {additional} more events: {error}");
        }
    }

    /// As [`reserve`](Self::reserve). A queue that implements this one gets both.
    ///
    /// # Errors
    ///
    /// If the queue cannot hold so many events, or the allocator refuses the memory.
    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        let _ = additional;
        Ok(())
    }
}

/// A queue that can lend its first payload for changing, as all of soonest's can.
pub trait PeekMut: EventQueue {
    /// The first event, with a payload that can be changed. O(1).
    fn peek_mut(&mut self) -> Option<Event<&mut Self::Payload, Self::Time>>;
}
