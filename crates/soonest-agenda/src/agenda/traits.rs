//! The traits that an agenda shares with every queue.

use core::fmt::{self, Debug};

use soonest_core::{AddError, Event, EventQueue, IntoIter, PeekMut, Priority, TryReserveError};

use crate::{Agenda, Listener, Ticket};

/// An agenda serves wherever a queue does. Events added this way have handles too, which
/// [`entries`](Agenda::entries) tells.
impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> EventQueue for Agenda<T, Q, L> {
    type Time = Q::Time;
    type Payload = T;

    #[inline]
    fn len(&self) -> usize {
        self.len()
    }

    #[inline]
    fn max_time(&self) -> Q::Time {
        self.max_time()
    }

    #[inline]
    fn max_priority(&self) -> Priority {
        self.max_priority()
    }

    #[inline(always)]
    fn try_add(&mut self, event: Event<T, Q::Time>) -> Result<(), AddError<T, Q::Time>> {
        self.try_add(event).map(drop)
    }

    #[inline(always)]
    fn remove_first(&mut self) -> Option<Event<T, Q::Time>> {
        self.remove_first()
    }

    #[inline]
    fn peek(&self) -> Option<Event<&T, Q::Time>> {
        self.peek()
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, Q::Time>> {
        self.iter()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, Q::Time>> {
        self.iter_in_order()
    }

    fn retain(&mut self, keep: impl FnMut(Event<&T, Q::Time>) -> bool) {
        self.retain(keep);
    }

    fn clear(&mut self) {
        self.clear();
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = Event<&T, Q::Time>> {
        self.upcoming()
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.try_reserve(additional)
    }

    fn shrink_to_fit(&mut self) {
        self.shrink_to_fit();
    }

    fn allocated_bytes(&self) -> usize {
        self.allocated_bytes()
    }
}

impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> PeekMut for Agenda<T, Q, L> {
    #[inline]
    fn peek_mut(&mut self) -> Option<Event<&mut T, Q::Time>> {
        self.peek_mut()
    }
}

soonest_core::__impl_conversions!(
    [T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>] Agenda<T, Q, L>, T, Q::Time
);

impl<T, Q: EventQueue<Payload = Ticket> + Default> Default for Agenda<T, Q> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Debug, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Debug for Agenda<T, Q, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter_in_order()).finish()
    }
}

/// Adds the events in turn, and panics as `add_with_priority` does.
impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Extend<Event<T, Q::Time>>
    for Agenda<T, Q, L>
{
    #[track_caller]
    fn extend<I: IntoIterator<Item = Event<T, Q::Time>>>(&mut self, events: I) {
        let events = events.into_iter();
        self.reserve(events.size_hint().0);
        for Event { time, priority, payload } in events {
            self.add_with_priority(time, priority, payload);
        }
    }
}

/// Adds the events in turn, and panics as `add_with_priority` does.
impl<T, Q: EventQueue<Payload = Ticket> + Default> FromIterator<Event<T, Q::Time>>
    for Agenda<T, Q>
{
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = Event<T, Q::Time>>>(events: I) -> Self {
        let mut agenda = Self::new();
        agenda.extend(events);
        agenda
    }
}

/// Removes the events, first to last.
impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> IntoIterator for Agenda<T, Q, L> {
    type Item = Event<T, Q::Time>;
    type IntoIter = IntoIter<Self>;

    fn into_iter(self) -> IntoIter<Self> {
        IntoIter::new(self)
    }
}
