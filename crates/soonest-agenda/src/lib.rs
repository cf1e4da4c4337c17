//! Events that can be cancelled and rescheduled, over any of
//! [soonest](https://docs.rs/soonest)'s queues.
//!
//! Adding an event to an [`Agenda`] gives a [`Handle`], by which it can be looked at, moved or
//! cancelled. Programs use `soonest::Agenda`, which has its queue chosen.
//!
//! # Features
//!
//! - `std` (default): the operating system's randomness tells the handles of one process from
//!   those of another. Without it, only the randomization of addresses does.
//! - `serde`: agendas and handles are `Serialize` and `Deserialize`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "serde")]
mod checkpoint;
mod handle;
mod slots;
mod tickets;
mod traits;

use alloc::vec::Vec;

use soonest_core::backend::{Entry, is_due, with_len};
pub use soonest_core::{AddError, Event, EventQueue, Priority, Refusal, Time, TimeError};

pub use handle::Handle;
use slots::{Pending, Slots};
pub use tickets::Ticket;
use tickets::Tickets;

/// An event queue whose events can be cancelled and rescheduled.
///
/// The order is that of every [`EventQueue`]: time, then priority, then the order of adding. The
/// payloads stay in the agenda, and the queue `Q` orders [`Ticket`]s that stand for them. Memory
/// follows the peak number of pending events, however many are cancelled.
///
/// In the costs below, *add* and *remove* are those of `Q`.
///
/// ```
/// use soonest_agenda::{Agenda, Ticket};
/// use soonest_heap::HeapQueue;
///
/// let mut agenda = Agenda::<&str, HeapQueue<Ticket>>::new();
/// let timeout = agenda.add(30, "timeout");
/// let reply = agenda.add(40, "reply");
///
/// assert!(agenda.reschedule(reply, 20));
/// assert_eq!(agenda.remove_first().unwrap().payload, "reply");
/// assert_eq!(agenda.cancel(timeout), Some("timeout"));
/// assert_eq!(agenda.cancel(timeout), None);
/// ```
#[derive(Clone)]
pub struct Agenda<T, Q> {
    slots: Slots<T>,
    tickets: Tickets<Q>,
}

impl<T, Q: EventQueue<Payload = Ticket>> Agenda<T, Q> {
    /// An empty agenda. It allocates nothing, if a new queue does not.
    pub fn new() -> Self
    where
        Q: Default,
    {
        Self::with_queue(Q::default())
    }

    /// An empty agenda over the given queue, such as one chosen at run time.
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn with_queue(queue: Q) -> Self {
        assert!(queue.is_empty(), "an agenda needs an empty queue");
        Self { slots: Slots::new(), tickets: Tickets::new(queue) }
    }

    /// The queue underneath. It may still hold the tickets of cancelled events.
    pub fn queue(&self) -> &Q {
        self.tickets.queue()
    }

    /// The number of pending events. O(1).
    #[doc(alias = "size")]
    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether no event is pending. O(1).
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The latest time that the queue can hold.
    #[inline]
    pub fn max_time(&self) -> Q::Time {
        self.queue().max_time()
    }

    /// The last level of priority.
    #[inline]
    pub fn max_priority(&self) -> Priority {
        self.queue().max_priority()
    }

    /// Adds an event at the last level of priority, so after all others of its time. One add.
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time. [`try_add`](Self::try_add) returns an error instead.
    #[inline]
    #[track_caller]
    pub fn add(&mut self, time: Q::Time, payload: T) -> Handle {
        self.add_with_priority(time, self.max_priority(), payload)
    }

    /// Adds an event, after all others of its time and priority. One add.
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time or the priority. [`try_add`](Self::try_add) returns an
    /// error instead.
    #[inline]
    #[track_caller]
    pub fn add_with_priority(&mut self, time: Q::Time, priority: Priority, payload: T) -> Handle {
        match self.try_add(Event { time, priority, payload }) {
            Ok(handle) => handle,
            Err(error) => error.panic(),
        }
    }

    /// Adds an event, after all others of its time and priority. One add.
    ///
    /// # Errors
    ///
    /// If the queue cannot hold its time or priority. The agenda is unchanged, and the error gives
    /// the event back.
    ///
    /// # Panics
    ///
    /// If 2^32 - 1 events are pending.
    #[inline]
    pub fn try_add(&mut self, event: Event<T, Q::Time>) -> Result<Handle, AddError<T, Q::Time>> {
        let time = event.time;
        let entry = Entry::from_event(event)?;
        match self.tickets.issue(self.slots.next_vacant(), time, entry.priority) {
            Ok(()) => Ok(self.slots.insert(entry)),
            Err(reason) => Err(AddError { event: entry.into_event(), reason }),
        }
    }

    /// Cancels an event and gives back its payload, or `None` if it is not pending. Amortized O(1),
    /// and at most one remove, now or later.
    #[inline]
    pub fn cancel(&mut self, handle: Handle) -> Option<T> {
        self.remove(handle).map(|event| event.payload)
    }

    /// As [`cancel`](Self::cancel), but gives back the whole event.
    #[inline]
    pub fn remove(&mut self, handle: Handle) -> Option<Event<T, Q::Time>> {
        let slot = self.slots.find(handle)?;
        Some(self.remove_slot(slot))
    }

    #[inline]
    fn remove_slot(&mut self, slot: u32) -> Event<T, Q::Time> {
        let event = self.slots.remove(slot);
        self.tickets.void(slot, self.slots.len());
        event.entry.into_event()
    }

    /// Moves an event to `time`, and says whether it was pending. It keeps its handle and its
    /// priority, and goes last among its new ties, even if the time is the same. A cancel and an add.
    ///
    /// # Panics
    ///
    /// If the event is pending and the queue cannot hold the time.
    /// [`try_reschedule`](Self::try_reschedule) returns an error instead.
    #[inline]
    #[track_caller]
    pub fn reschedule(&mut self, handle: Handle, time: Q::Time) -> bool {
        match self.try_reschedule(handle, time, None) {
            Ok(pending) => pending,
            Err(error) => error.panic(),
        }
    }

    /// As [`reschedule`](Self::reschedule), and gives the event a new priority, if there is one.
    ///
    /// # Errors
    ///
    /// If the event is pending and the queue cannot hold the time or the priority. The event stays
    /// where it was.
    #[inline]
    pub fn try_reschedule(
        &mut self,
        handle: Handle,
        time: Q::Time,
        priority: Option<Priority>,
    ) -> Result<bool, AddError<(), Q::Time>> {
        let live = self.len();
        let Some(slot) = self.slots.find(handle) else { return Ok(false) };
        let entry = &mut self.slots[slot].entry;
        let event = Event::with_priority(time, priority.unwrap_or(entry.priority), ());
        let Entry { key, priority, .. } = Entry::from_event(event)?;
        let replaced = self.tickets.replace(slot, time, priority, live);
        replaced.map_err(|reason| AddError { event, reason })?;
        (entry.key, entry.priority) = (key, priority);
        Ok(true)
    }

    /// Whether the handle's event is pending. O(1).
    #[inline]
    pub fn contains(&self, handle: Handle) -> bool {
        self.slots.find(handle).is_some()
    }

    /// The handle's event, if it is pending. O(1).
    #[inline]
    pub fn get(&self, handle: Handle) -> Option<Event<&T, Q::Time>> {
        Some(self.slots[self.slots.find(handle)?].entry.as_event())
    }

    /// The handle's event, if it is pending, with a payload that can be changed. O(1).
    #[inline]
    pub fn get_mut(&mut self, handle: Handle) -> Option<Event<&mut T, Q::Time>> {
        let slot = self.slots.find(handle)?;
        let Entry { key, priority, ref mut payload } = self.slots[slot].entry;
        Some(Entry { key, priority, payload }.into_event())
    }

    /// The first event, left in the agenda. O(1).
    #[inline]
    pub fn peek(&self) -> Option<Event<&T, Q::Time>> {
        Some(self.slots[self.tickets.first()?].entry.as_event())
    }

    /// The time of the first event. O(1).
    #[inline]
    pub fn first_time(&self) -> Option<Q::Time> {
        self.queue().first_time()
    }

    /// The handle of the first event. O(1).
    #[inline]
    pub fn first_handle(&self) -> Option<Handle> {
        Some(self.slots[self.tickets.first()?].handle)
    }

    /// Removes the first event. One remove.
    #[doc(alias = "pop")]
    #[inline]
    pub fn remove_first(&mut self) -> Option<Event<T, Q::Time>> {
        self.remove_first_entry().map(|(_, event)| event)
    }

    /// Removes the first event, and tells the handle that it had. One remove.
    #[inline]
    pub fn remove_first_entry(&mut self) -> Option<(Handle, Event<T, Q::Time>)> {
        let Pending { handle, entry } = self.slots.remove(self.tickets.remove_first()?);
        Some((handle, entry.into_event()))
    }

    /// Removes the first event, if `wanted` is true of it. At most one remove.
    #[inline]
    pub fn remove_first_if(
        &mut self,
        wanted: impl FnOnce(Event<&T, Q::Time>) -> bool,
    ) -> Option<Event<T, Q::Time>> {
        if wanted(self.peek()?) { self.remove_first() } else { None }
    }

    /// Removes the first event, if its time is `now` or earlier. At most one remove.
    #[inline]
    pub fn remove_due(&mut self, now: Q::Time) -> Option<Event<T, Q::Time>> {
        if is_due(self.first_time()?, now) { self.remove_first() } else { None }
    }

    /// Removes the events of which `wanted` is true, and returns them in order. If `wanted` panics,
    /// none is removed. O(n log n).
    #[doc(alias = "extract_if")]
    pub fn remove_where(
        &mut self,
        mut wanted: impl FnMut(Event<&T, Q::Time>) -> bool,
    ) -> Vec<Event<T, Q::Time>> {
        let slots = self.tickets.in_order().map(|ticket| ticket.payload);
        let slots: Vec<_> =
            slots.filter(|&slot| wanted(self.slots[slot].entry.as_event())).collect();
        // Last to first, so that the queue need not find a new first event after each.
        let mut events: Vec<_> = slots.iter().rev().map(|&slot| self.remove_slot(slot)).collect();
        events.reverse();
        events
    }

    /// Cancels the events for which `keep` is false. It sees each once, in any order. Linear in the
    /// peak number of events.
    pub fn retain(&mut self, mut keep: impl FnMut(Event<&T, Q::Time>) -> bool) {
        for slot in 0..self.slots.end() {
            if self.slots.get(slot).is_some_and(|event| !keep(event.entry.as_event())) {
                self.remove_slot(slot);
            }
        }
    }

    /// Cancels every event. The memory is kept for later ones. Linear in the peak number of events.
    pub fn clear(&mut self) {
        self.tickets.clear();
        self.slots.clear();
    }

    /// The events in any order. Linear in the peak number of events.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, Q::Time>> {
        self.entries().map(|(_, event)| event)
    }

    /// The events in the order in which they would be removed. O(n log n).
    pub fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, Q::Time>> {
        self.entries_in_order().map(|(_, event)| event)
    }

    /// As [`iter`](Self::iter), with each event's handle.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Handle, Event<&T, Q::Time>)> {
        self.slots.iter().map(Pending::as_pair)
    }

    /// As [`iter_in_order`](Self::iter_in_order), with each event's handle.
    pub fn entries_in_order(&self) -> impl ExactSizeIterator<Item = (Handle, Event<&T, Q::Time>)> {
        let tickets = with_len(self.len(), self.tickets.in_order());
        tickets.map(|ticket| self.slots[ticket.payload].as_pair())
    }

    /// Makes room for `additional` more events.
    pub fn reserve(&mut self, additional: usize) {
        self.slots.reserve(additional);
        self.tickets.reserve(additional);
    }

    /// Gives back the memory that the pending events do not need. O(n log n).
    ///
    /// Their handles stay good. If the agenda is down to under half of its peak, the events are
    /// moved together, and from then on those handles take O(log n) to find them.
    pub fn shrink_to_fit(&mut self) {
        if self.len() < self.slots.end().div_ceil(2) as usize {
            let tickets: Vec<_> = self.tickets.in_order().collect();
            let events = tickets.iter().map(|ticket| self.slots.remove(ticket.payload)).collect();
            self.slots = Slots::packed(events, self.slots.mint().clone());
            self.tickets.clear();
            for (slot, ticket) in (0..).zip(tickets) {
                let issued = self.tickets.issue(slot, ticket.time, ticket.priority);
                issued.expect("the queue has just held this event");
            }
        }
        self.slots.shrink_to_fit();
        self.tickets.shrink_to_fit();
    }

    /// The bytes that the agenda and its queue have allocated, not counting what payloads own.
    pub fn allocated_bytes(&self) -> usize {
        self.slots.allocated_bytes() + self.tickets.allocated_bytes()
    }

    /// Panics if the agenda's structure is broken. For tests and fuzzing.
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.slots.check_invariants();
        self.tickets.check_invariants(self.len());
        let mut slots = Vec::new();
        for ticket in self.tickets.in_order() {
            let entry = &self.slots[ticket.payload].entry;
            assert_eq!((ticket.time.to_key(), ticket.priority), (Ok(entry.key), entry.priority));
            slots.push(ticket.payload);
        }
        slots.sort_unstable();
        let taken = (0..self.slots.end()).filter(|&slot| self.slots.get(slot).is_some());
        assert!(taken.eq(slots), "each event has one live ticket");
    }
}
