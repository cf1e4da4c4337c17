//! The methods that an agenda has because std's collections have them. They need no handles.

use soonest_core::backend::Events;
use soonest_core::{Drain, DrainDue, Event, EventQueue, TryReserveError};

use crate::slots::Entries;
use crate::{Agenda, Listener, Ticket};

/// The events of an [`Agenda`], in any order.
pub type Iter<'a, T, K = u64> = Events<Entries<'a, T>, K>;

impl<T, Q: EventQueue<Payload = Ticket> + Default> Agenda<T, Q> {
    /// An empty agenda with room for `capacity` events. It panics as [`reserve`](Self::reserve) does.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let agenda = Agenda::<u64>::with_capacity(1000);
    /// assert!(agenda.allocated_bytes() >= 8000);
    /// ```
    #[track_caller]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut agenda = Self::new();
        agenda.reserve(capacity);
        agenda
    }
}

impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Agenda<T, Q, L> {
    /// The first event, with a payload that can be changed. O(1).
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let mut agenda = Agenda::from([(30, "timeout")]);
    /// *agenda.peek_mut().unwrap().payload = "retry";
    /// assert_eq!(agenda.remove_first().unwrap().payload, "retry");
    /// ```
    #[inline]
    pub fn peek_mut(&mut self) -> Option<Event<&mut T, Q::Time>> {
        Some(self.slots.event_mut(self.order.first()?))
    }

    /// The first few events in order: those that the queue knows at no cost, and at least one unless
    /// the agenda is empty. Use it to prefetch what their handlers will need.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let agenda = Agenda::from([(40, "reply"), (30, "timeout")]);
    /// assert_eq!(agenda.upcoming().next(), agenda.peek());
    /// ```
    #[inline]
    pub fn upcoming(&self) -> impl Iterator<Item = Event<&T, Q::Time>> {
        self.order.upcoming(&self.slots).map(|slot| self.slots.event(slot))
    }

    /// Removes all events, first to last. Those that the iterator is not asked for are cancelled
    /// when it is dropped.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let mut agenda = Agenda::from([(40, "reply"), (30, "timeout")]);
    /// assert!(agenda.drain().map(|event| event.time).eq([30, 40]));
    /// ```
    pub fn drain(&mut self) -> Drain<'_, Self> {
        EventQueue::drain(self)
    }

    /// Removes the events whose time is `now` or earlier, first to last. Those that the iterator is
    /// not asked for stay pending.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let mut agenda = Agenda::from([(40, "reply"), (30, "timeout")]);
    /// assert!(agenda.drain_due(35).map(|event| event.payload).eq(["timeout"]));
    /// ```
    #[inline]
    pub fn drain_due(&mut self, now: Q::Time) -> DrainDue<'_, Self> {
        EventQueue::drain_due(self, now)
    }

    /// Moves all of `other`'s events here. They go behind their ties, in their own order. They leave
    /// `other` as removed events do, so their old handles find nothing in either agenda.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let mut agenda = Agenda::from([(30, "timeout")]);
    /// agenda.append(&mut Agenda::from([(30, "reply")]));
    /// assert!(agenda.drain().map(|event| event.payload).eq(["timeout", "reply"]));
    /// ```
    #[track_caller]
    pub fn append(&mut self, other: &mut Self) {
        EventQueue::append(self, other);
    }

    /// How many events there are slots for. The queue underneath may still have to grow for them.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// assert!(Agenda::<u64>::with_capacity(1000).capacity() >= 1000);
    /// ```
    pub fn capacity(&self) -> usize {
        self.slots.capacity()
    }

    /// Allocates the room for `additional` more events.
    ///
    /// # Panics
    ///
    /// If there is no such room. [`try_reserve`](Self::try_reserve) returns an error instead.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<u64, soonest_heap::HeapQueue<_>>::new();
    /// agenda.reserve(1000);
    /// assert!(agenda.allocated_bytes() >= 8000);
    /// ```
    #[track_caller]
    pub fn reserve(&mut self, additional: usize) {
        EventQueue::reserve(self, additional);
    }

    /// As [`reserve`](Self::reserve).
    ///
    /// # Errors
    ///
    /// If the agenda cannot hold so many events, or the allocator refuses the memory.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<u64, soonest_heap::HeapQueue<_>>::new();
    /// assert!(agenda.try_reserve(1000).is_ok());
    /// assert!(agenda.try_reserve(usize::MAX).is_err());
    /// ```
    pub fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.slots.try_reserve(additional)?;
        self.order.try_reserve(additional)
    }
}

impl<'a, T, Q, L> IntoIterator for &'a Agenda<T, Q, L>
where
    Q: EventQueue<Payload = Ticket>,
    L: Listener<Q::Time>,
{
    type Item = Event<&'a T, Q::Time>;
    type IntoIter = Iter<'a, T, Q::Time>;

    fn into_iter(self) -> Self::IntoIter {
        Events::new(self.len(), self.slots.entries())
    }
}
