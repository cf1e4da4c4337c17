use crate::backend::is_due;
use crate::{AddError, Event, Priority, Time};

/// A priority queue of events.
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
/// use soonest_core::EventQueue;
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

    /// The events in the order in which they would be removed. O(n log n) time and O(n) memory.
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

    /// The latest time that the queue can hold: [`Time::MAX`], for all of soonest's queues.
    #[inline]
    fn max_time(&self) -> Self::Time {
        Time::MAX
    }

    /// The last level of priority: [`Priority::MAX`], for all of soonest's queues.
    #[inline]
    fn max_priority(&self) -> Priority {
        Priority::MAX
    }

    /// Adds an event at the last level of priority, so after all others of its time.
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time. [`try_add`](Self::try_add) returns an error instead.
    #[doc(alias = "push")]
    #[inline]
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
    #[inline]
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

    /// Hints that `additional` more events are coming, so that the queue can allocate in one go.
    fn reserve(&mut self, additional: usize) {
        let _ = additional;
    }
}
