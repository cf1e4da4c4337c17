//! Looking at events, which leaves their order as it is.

use soonest_core::backend::with_len;
use soonest_core::{Event, EventQueue};

use crate::order::in_order;
use crate::{Agenda, Handle, Listener, Ticket};

impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Agenda<T, Q, L> {
    /// Whether the handle's event is pending. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert!(agenda.contains(timeout));
    /// agenda.remove_first();
    /// assert!(!agenda.contains(timeout));
    /// ```
    #[inline]
    pub fn contains(&self, handle: Handle) -> bool {
        self.slots.find(handle).is_some()
    }

    /// The handle's event, if it is pending. O(1).
    ///
    /// ```
    /// # use soonest_agenda::Event;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert_eq!(agenda.get(timeout), Some(Event::new(30, &"timeout")));
    /// ```
    #[inline]
    pub fn get(&self, handle: Handle) -> Option<Event<&T, Q::Time>> {
        Some(self.slots.event(self.slots.find(handle)?))
    }

    /// The handle's event, if it is pending, with a payload that can be changed. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// *agenda.get_mut(timeout).unwrap().payload = "retry";
    /// assert_eq!(agenda.cancel(timeout), Some("retry"));
    /// ```
    #[inline]
    pub fn get_mut(&mut self, handle: Handle) -> Option<Event<&mut T, Q::Time>> {
        let slot = self.slots.find(handle)?;
        Some(self.slots.event_mut(slot))
    }

    /// The first event, left in the agenda. O(1).
    ///
    /// ```
    /// # use soonest_agenda::Event;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.peek(), Some(Event::new(30, &"timeout")));
    /// ```
    #[inline]
    pub fn peek(&self) -> Option<Event<&T, Q::Time>> {
        Some(self.slots.event(self.order.first()?))
    }

    /// The time of the first event. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.first_time(), Some(30));
    /// ```
    #[inline]
    pub fn first_time(&self) -> Option<Q::Time> {
        self.order.first_time()
    }

    /// The handle of the first event. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert_eq!(agenda.first_handle(), Some(timeout));
    /// ```
    #[inline]
    pub fn first_handle(&self) -> Option<Handle> {
        self.slots.handle(self.order.first()?)
    }

    /// The events in any order. Linear in the peak number of events.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.iter().map(|event| event.time).max(), Some(40));
    /// ```
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, Q::Time>> {
        self.into_iter()
    }

    /// The events in the order in which they would be removed. It sorts them all at once:
    /// O(n log n).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert!(agenda.iter_in_order().map(|event| event.time).eq([30, 40]));
    /// ```
    pub fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, Q::Time>> {
        self.entries_in_order().map(|(_, event)| event)
    }

    /// As [`iter`](Self::iter), with each event's handle.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert!(agenda.entries().all(|(handle, event)| agenda.get(handle) == Some(event)));
    /// ```
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Handle, Event<&T, Q::Time>)> {
        with_len(self.len(), self.slots.taken()).map(|slot| self.slots.pair(slot))
    }

    /// As [`iter_in_order`](Self::iter_in_order), with each event's handle.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let reply = agenda.add(40, "reply");
    /// let timeout = agenda.add(30, "timeout");
    /// assert!(agenda.entries_in_order().map(|(handle, _)| handle).eq([timeout, reply]));
    /// ```
    pub fn entries_in_order(&self) -> impl ExactSizeIterator<Item = (Handle, Event<&T, Q::Time>)> {
        in_order(&self.slots).into_iter().map(|place| self.slots.pair(place.slot))
    }
}
