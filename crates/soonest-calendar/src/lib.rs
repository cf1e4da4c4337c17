//! An event queue on a calendar that tunes itself: the `calendar` backend of
//! [soonest](https://docs.rs/soonest).

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod calendar;
mod pool;
mod sort_key;
mod today;
mod tuning;
mod year;

use core::marker::PhantomData;

use soonest_core::backend::{Entry, Events};
pub use soonest_core::{
    AddError, Drain, DrainDue, Event, EventQueue, IntoIter, PeekMut, Priority, Refusal, Time,
    TimeError, TryReserveError,
};

use crate::calendar::Calendar;

/// An event queue whose adds and removals take O(1) time on average.
///
/// It files events by day, and fits the days to their number and their rate. Where no width of day
/// suits, an operation takes amortized O(log n). A single call can take O(n log n), when it refiles
/// the events or sorts a crowded day.
/// Payloads stay where they were put, but for that. It holds up to 2^32 - 1 events.
///
/// ```
/// use soonest::CalendarQueue;
///
/// let mut queue: CalendarQueue<&str> = CalendarQueue::new();
/// queue.add(20, "arrival");
/// queue.add_with_priority(20, 0, "completion");
/// assert_eq!(queue.remove_first().unwrap().payload, "completion");
/// ```
pub struct CalendarQueue<T, K = u64> {
    calendar: Calendar<T>,
    time: PhantomData<fn() -> K>,
}

impl<T, K> CalendarQueue<T, K> {
    /// An empty queue, which has not allocated. O(1).
    pub const fn new() -> Self {
        Self { calendar: Calendar::new(), time: PhantomData }
    }

    /// Panics if the structure is broken. O(n).
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.calendar.check_invariants();
    }
}

impl<T, K> Default for CalendarQueue<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone, K> Clone for CalendarQueue<T, K> {
    fn clone(&self) -> Self {
        Self { calendar: self.calendar.clone(), time: PhantomData }
    }
}

impl<T, K: Time> EventQueue for CalendarQueue<T, K> {
    type Time = K;
    type Payload = T;

    #[inline]
    fn len(&self) -> usize {
        self.calendar.len()
    }

    /// Adds an event, after all others of its time and priority. O(1) on average.
    #[inline]
    fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> {
        self.calendar.push(Entry::from_event(event)?);
        Ok(())
    }

    /// Removes the first event. O(1) on average.
    #[inline]
    fn remove_first(&mut self) -> Option<Event<T, K>> {
        self.calendar.pop().map(Entry::into_event)
    }

    #[inline]
    fn peek(&self) -> Option<Event<&T, K>> {
        self.calendar.first().map(Entry::into_event)
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = Event<&T, K>> {
        self.calendar.upcoming().map(Entry::into_event)
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.into_iter()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.calendar.iter_in_order().map(Entry::into_event)
    }

    fn retain(&mut self, mut keep: impl FnMut(Event<&T, K>) -> bool) {
        self.calendar.retain(|entry| keep(entry.into_event()));
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.calendar.try_reserve(additional)
    }

    fn shrink_to_fit(&mut self) {
        self.calendar.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.calendar.allocated_bytes()
    }
}

impl<T, K: Time> PeekMut for CalendarQueue<T, K> {
    #[inline]
    fn peek_mut(&mut self) -> Option<Event<&mut T, K>> {
        self.calendar.first_mut().map(Entry::into_event)
    }
}

/// The events of a [`CalendarQueue`], in any order.
pub type Iter<'a, T, K = u64> = Events<pool::Entries<'a, T>, K>;

impl<'a, T, K: Time> IntoIterator for &'a CalendarQueue<T, K> {
    type Item = Event<&'a T, K>;
    type IntoIter = Iter<'a, T, K>;

    fn into_iter(self) -> Iter<'a, T, K> {
        Events::new(self.len(), self.calendar.iter())
    }
}

soonest_core::impl_queue_api!(<T, K> soonest::CalendarQueue);

#[cfg(test)]
soonest_conformance::shrunk_suite!(CalendarQueue);
