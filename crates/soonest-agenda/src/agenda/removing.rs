//! Removing events and cancelling them.

use alloc::vec::Vec;

use soonest_core::backend::is_due;
use soonest_core::{Event, EventQueue};

use crate::{Agenda, Handle, Listener, Ticket};

impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Agenda<T, Q, L> {
    /// Cancels an event and gives back its payload, or `None` if it is not pending. Costs one
    /// remove on the backend, [amortized](Self#costs).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert_eq!(agenda.cancel(timeout), Some("timeout"));
    /// assert_eq!(agenda.cancel(timeout), None);
    /// ```
    #[inline(always)]
    pub fn cancel(&mut self, handle: Handle) -> Option<T> {
        self.remove(handle).map(|event| event.payload)
    }

    /// As [`cancel`](Self::cancel), but gives back the whole event.
    ///
    /// ```
    /// # use soonest_agenda::Event;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert_eq!(agenda.remove(timeout), Some(Event::new(30, "timeout")));
    /// ```
    #[inline(always)]
    pub fn remove(&mut self, handle: Handle) -> Option<Event<T, Q::Time>> {
        let (slot, position) = self.slots.find_mut(handle)?;
        self.order.cancel(slot, position);
        self.order.settle(&mut self.slots);
        // The payload is taken last, or it would be copied to the stack to wait there.
        let event = self.slots.remove(slot).into_event();
        self.listener.cancelled(handle);
        Some(event)
    }

    /// Removes the first event. Costs one remove on the backend, [amortized](Self#costs).
    ///
    /// ```
    /// # use soonest_agenda::Event;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.remove_first(), Some(Event::new(30, "timeout")));
    /// ```
    #[doc(alias = "pop")]
    #[inline]
    pub fn remove_first(&mut self) -> Option<Event<T, Q::Time>> {
        self.remove_first_entry().map(|(_, event)| event)
    }

    /// As [`remove_first`](Self::remove_first), and tells the handle that the event had.
    ///
    /// ```
    /// # use soonest_agenda::Event;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert_eq!(agenda.remove_first_entry(), Some((timeout, Event::new(30, "timeout"))));
    /// ```
    #[inline(always)]
    pub fn remove_first_entry(&mut self) -> Option<(Handle, Event<T, Q::Time>)> {
        let slot = self.order.remove_first(&mut self.slots)?;
        self.order.settle(&mut self.slots);
        let handle = self.slots.handle(slot)?;
        let event = self.slots.remove(slot).into_event();
        self.listener.removed(handle, event.time);
        Some((handle, event))
    }

    /// As [`remove_first`](Self::remove_first), but only if `wanted` is true of the event.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.remove_first_if(|event| *event.payload == "reply"), None);
    /// ```
    #[inline]
    pub fn remove_first_if(
        &mut self,
        wanted: impl FnOnce(Event<&T, Q::Time>) -> bool,
    ) -> Option<Event<T, Q::Time>> {
        if wanted(self.peek()?) { self.remove_first() } else { None }
    }

    /// As [`remove_first`](Self::remove_first), but only if the event's time is `now` or earlier.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.remove_due(35).unwrap().payload, "timeout");
    /// assert_eq!(agenda.remove_due(35), None);
    /// ```
    #[inline]
    pub fn remove_due(&mut self, now: Q::Time) -> Option<Event<T, Q::Time>> {
        if is_due(self.first_time()?, now) { self.remove_first() } else { None }
    }

    /// Cancels the events of which `wanted` is true, and returns them in order. If `wanted` panics,
    /// none is cancelled. O(n log n).
    ///
    /// ```
    /// # use soonest_agenda::Event;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.remove_where(|event| event.time > 35), [Event::new(40, "reply")]);
    /// ```
    #[doc(alias = "extract_if")]
    pub fn remove_where(
        &mut self,
        mut wanted: impl FnMut(Event<&T, Q::Time>) -> bool,
    ) -> Vec<Event<T, Q::Time>> {
        let entries = self.entries_in_order().filter(|&(_, event)| wanted(event));
        let handles: Vec<_> = entries.map(|(handle, _)| handle).collect();
        handles.into_iter().filter_map(|handle| self.remove(handle)).collect()
    }

    /// Cancels the events for which `keep` is false. It sees each once, in any order. Linear in the
    /// peak number of events, plus a cancel for each that goes.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// agenda.retain(|event| *event.payload != "timeout");
    /// assert_eq!(agenda.first_time(), Some(40));
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(Event<&T, Q::Time>) -> bool) {
        for slot in 0..self.slots.end() {
            if let Some(handle) = self.slots.handle(slot)
                && !keep(self.slots.event(slot))
            {
                self.remove(handle);
            }
        }
    }

    /// Cancels every event. The memory is kept for later ones. Linear in the peak number of events.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// agenda.clear();
    /// assert!(!agenda.contains(timeout));
    /// ```
    pub fn clear(&mut self) {
        let handles = (0..self.slots.end()).filter_map(|slot| self.slots.handle(slot));
        handles.for_each(|handle| self.listener.cancelled(handle));
        self.order.clear();
        self.slots.clear();
    }
}
