//! The agenda's methods. They keep the events in [`Slots`] and their [`Order`] in step.

use alloc::vec::Vec;
use core::fmt::Display;

use soonest_core::backend::{is_due, with_len};
use soonest_core::{AddError, Event, EventQueue, Priority, Refusal, Time};

use crate::generator::HandleGenerator;
use crate::order::{Order, in_order};
use crate::slots::Slots;
use crate::{Handle, Listener, Ticket};

/// An event queue whose events can be cancelled and rescheduled.
///
/// The order is that of every [`EventQueue`]: time, then priority, then the order of adding. The
/// payloads stay in the agenda, and the queue `Q` orders [`Ticket`]s that stand for them. Memory
/// follows the peak number of pending events, however many are cancelled.
///
/// The [`Listener`] `L` is told of each change. By default there is none.
///
/// # Costs
///
/// The backend is `Q`. A cancel or a move never searches it, and leaves it some work for later. That
/// work is spread out: an add, a removal, a cancel or a move makes at most about 260 removes and as
/// many adds on the backend, and one [`sweep`](EventQueue::sweep), which on some backends takes O(n)
/// steps. On average a call costs a small number of adds and removes.
///
/// # Example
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
pub struct Agenda<T, Q, L = ()> {
    pub(crate) slots: Slots<T>,
    pub(crate) order: Order<Q>,
    listener: L,
}

impl<T, Q: EventQueue<Payload = Ticket>> Agenda<T, Q> {
    /// An empty agenda. It allocates nothing, if a new queue does not.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let agenda = Agenda::<&str>::new();
    /// assert_eq!(agenda.allocated_bytes(), 0);
    /// ```
    pub fn new() -> Self
    where
        Q: Default,
    {
        Self::with_queue(Q::default())
    }

    /// An empty agenda over the given queue, such as one chosen at run time.
    ///
    /// ```
    /// # use soonest_agenda::Agenda;
    /// # use soonest_heap::HeapQueue;
    /// let mut agenda = Agenda::with_queue(HeapQueue::new());
    /// agenda.add(0.5, "arrival");
    /// assert_eq!(agenda.first_time(), Some(0.5));
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn with_queue(queue: Q) -> Self {
        assert!(queue.is_empty(), "an agenda needs an empty queue");
        let slots = Slots::new(HandleGenerator::random(0));
        Self { slots, order: Order::new(queue), listener: () }
    }

    /// Has `listener` told of each change from now on. It first hears of the pending events, in
    /// order, as if they were being added.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// agenda.add(30, "timeout");
    /// let mut agenda = agenda.with_listener(Adds(0));
    /// agenda.add(40, "reply");
    /// assert_eq!(agenda.listener().0, 2);
    /// ```
    pub fn with_listener<L: Listener<Q::Time>>(self, mut listener: L) -> Agenda<T, Q, L> {
        for (handle, event) in self.entries_in_order() {
            listener.added(handle, event.time, event.priority);
        }
        Agenda { slots: self.slots, order: self.order, listener }
    }
}

impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Agenda<T, Q, L> {
    /// Makes the handles follow from `identity` instead of from chance, so that equal runs make
    /// equal handles and save equal bytes. That lasts through clones and checkpoints.
    ///
    /// Agendas of one identity may take each other's handles for their own. So may two clones, or
    /// two loads, of such an agenda in the same state.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let run = || Agenda::new().with_identity(7).add(30, "timeout");
    /// assert_eq!(run(), run());
    /// ```
    ///
    /// # Panics
    ///
    /// If the agenda is not empty.
    #[must_use]
    #[track_caller]
    pub fn with_identity(mut self, identity: u64) -> Self {
        assert!(self.is_empty(), "only an empty agenda can be given an identity");
        self.slots.generator =
            HandleGenerator::with_identity(identity, self.slots.generator.serial);
        self
    }

    /// The listener.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// assert_eq!(agenda.with_listener(Adds(5)).listener().0, 5);
    /// ```
    pub fn listener(&self) -> &L {
        &self.listener
    }

    /// The listener, to change.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// let mut agenda = agenda.with_listener(Adds(5));
    /// agenda.listener_mut().0 = 0;
    /// assert_eq!(agenda.listener().0, 0);
    /// ```
    pub fn listener_mut(&mut self) -> &mut L {
        &mut self.listener
    }

    /// Parts the agenda from its listener. The events and their handles stay as they are.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// let mut agenda = agenda.with_listener(Adds(0));
    /// let timeout = agenda.add(30, "timeout");
    /// let (agenda, Adds(count)) = agenda.take_listener();
    /// assert_eq!((agenda.contains(timeout), count), (true, 1));
    /// ```
    pub fn take_listener(self) -> (Agenda<T, Q>, L) {
        (Agenda { slots: self.slots, order: self.order, listener: () }, self.listener)
    }

    /// The queue underneath. Its tickets are not one for each event, nor always at their times.
    ///
    /// ```
    /// # use soonest_agenda::EventQueue;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// agenda.reschedule(timeout, 20);
    /// assert_eq!((agenda.len(), agenda.queue().len()), (1, 2));
    /// ```
    pub fn queue(&self) -> &Q {
        self.order.queue()
    }

    /// The number of pending events. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.len(), 2);
    /// ```
    #[doc(alias = "size")]
    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether no event is pending. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// agenda.cancel(timeout);
    /// assert!(agenda.is_empty());
    /// ```
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The latest time that the queue can hold.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// assert_eq!(Agenda::<&str>::new().max_time(), u64::MAX);
    /// ```
    #[inline]
    pub fn max_time(&self) -> Q::Time {
        self.queue().max_time()
    }

    /// The number of the lowest priority, which [`add`](Self::add) uses.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// assert_eq!(Agenda::<&str>::new().max_priority(), u32::MAX);
    /// ```
    #[inline]
    pub fn max_priority(&self) -> Priority {
        self.queue().max_priority()
    }

    /// Adds an event at the lowest priority, so after all others of its time. Costs one add on the
    /// backend.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert!(agenda.contains(timeout));
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time. [`try_add`](Self::try_add) returns an error instead.
    #[inline(always)]
    #[track_caller]
    pub fn add(&mut self, time: Q::Time, payload: T) -> Handle {
        self.add_with_priority(time, self.max_priority(), payload)
    }

    /// Adds an event, after all others of its time and priority. Costs one add on the backend.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(30, "timeout");
    /// let reply = agenda.add_with_priority(30, 0, "reply");
    /// assert_eq!(agenda.first_handle(), Some(reply));
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time or the priority. [`try_add`](Self::try_add) returns an
    /// error instead.
    #[inline(always)]
    #[track_caller]
    pub fn add_with_priority(&mut self, time: Q::Time, priority: Priority, payload: T) -> Handle {
        match self.try_add(Event { time, priority, payload }) {
            Ok(handle) => handle,
            Err(error) => error.panic(),
        }
    }

    /// Adds an event, after all others of its time and priority. Costs one add on the backend.
    ///
    /// ```
    /// # use soonest_agenda::Event;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_, f64>>::new();
    /// let refused = agenda.try_add(Event::new(f64::NAN, "reply")).unwrap_err();
    /// assert_eq!(refused.event.payload, "reply");
    /// ```
    ///
    /// # Errors
    ///
    /// If the queue cannot hold its time or priority. The agenda is unchanged, and the error gives
    /// the event back.
    ///
    /// # Panics
    ///
    /// If 2^32 - 1 events are pending.
    #[inline(always)]
    pub fn try_add(&mut self, event: Event<T, Q::Time>) -> Result<Handle, AddError<T, Q::Time>> {
        let key = match self.order.admit(event.time, event.priority) {
            Ok(key) => key,
            Err(reason) => return Err(AddError { event, reason }),
        };
        Ok(self.insert(key, event.priority, |_| event.payload))
    }

    /// As [`add`](Self::add), for a payload that is made from its own handle. If `make` panics, the
    /// agenda is unchanged.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<_, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add_with(30, |handle| (handle, "timeout"));
    /// assert_eq!(agenda.cancel(timeout), Some((timeout, "timeout")));
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue cannot hold the time.
    #[inline(always)]
    #[track_caller]
    pub fn add_with(&mut self, time: Q::Time, make: impl FnOnce(Handle) -> T) -> Handle {
        let priority = self.max_priority();
        match self.order.admit(time, priority) {
            Ok(key) => self.insert(key, priority, make),
            Err(reason) => refused(time, priority)(reason).panic(),
        }
    }

    #[inline(always)]
    fn insert(&mut self, key: u64, priority: Priority, make: impl FnOnce(Handle) -> T) -> Handle {
        let (handle, position) = self.slots.insert(make);
        position.priority = priority;
        let unsettled = self.order.file(handle.slot(), position, key);
        self.settle_filed(unsettled);
        self.listener.added(handle, Time::from_key(key), priority);
        handle
    }

    /// Ends an add or a move.
    #[inline(always)]
    fn settle_filed(&mut self, unsettled: bool) {
        if self.order.is_review_due() {
            self.review();
        } else if unsettled {
            self.order.settle(&mut self.slots);
        }
    }

    #[cold]
    #[inline(never)]
    fn review(&mut self) {
        if self.order.is_out_of_seqs() {
            self.pack();
        }
        self.order.review(&mut self.slots);
    }

    /// Cancels an event and gives back its payload, or `None` if it is not pending. Costs at most
    /// one remove on the backend, [amortized](Self#costs).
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
        // The payload is taken last, or it would be copied to the stack to wait for this.
        self.order.settle(&mut self.slots);
        let event = self.slots.remove(slot).into_event();
        self.listener.cancelled(handle);
        Some(event)
    }

    /// Moves an event to `time`, and says whether it was pending. It keeps its handle and its
    /// priority, and goes last among its new ties, even if the time is the same. Costs at most a
    /// cancel and an add.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// assert!(agenda.reschedule(timeout, 45));
    /// assert_eq!(agenda.first_time(), Some(45));
    /// ```
    ///
    /// # Panics
    ///
    /// If the event is pending and the queue cannot hold the time.
    /// [`try_reschedule`](Self::try_reschedule) returns an error instead.
    #[inline(always)]
    #[track_caller]
    pub fn reschedule(&mut self, handle: Handle, time: Q::Time) -> bool {
        match self.try_reschedule(handle, time, None) {
            Ok(pending) => pending,
            Err(error) => cannot_reschedule(&error),
        }
    }

    /// As [`reschedule`](Self::reschedule), and gives the event a new priority, if there is one.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_, f64>>::new();
    /// let timeout = agenda.add(3.0, "timeout");
    /// assert_eq!(agenda.try_reschedule(timeout, 4.5, Some(0)), Ok(true));
    /// assert!(agenda.try_reschedule(timeout, f64::NAN, None).is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// If the event is pending and the queue cannot hold the time or the priority. The event stays
    /// where it was.
    #[inline(always)]
    pub fn try_reschedule(
        &mut self,
        handle: Handle,
        time: Q::Time,
        priority: Option<Priority>,
    ) -> Result<bool, AddError<(), Q::Time>> {
        let Some((slot, position)) = self.slots.find_mut(handle) else { return Ok(false) };
        let (new_priority, priority) = (priority, priority.unwrap_or(position.priority));
        let key = self.order.admit(time, priority).map_err(refused(time, priority))?;
        self.order.cancel(slot, position);
        if let Some(priority) = new_priority {
            position.priority = priority;
        }
        self.order.file(slot, position, key);
        self.settle_filed(true);
        self.listener.rescheduled(handle, time, priority);
        Ok(true)
    }

    /// Removes the first event and adds it again at `time`, under the same handle, as an event that
    /// repeats needs. Says whether there was one. Costs a remove and an add.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let tick = agenda.add(10, "tick");
    /// assert_eq!(agenda.try_repeat_first(20), Ok(true));
    /// assert_eq!(agenda.get(tick).unwrap().time, 20);
    /// ```
    ///
    /// # Errors
    ///
    /// If the queue cannot hold the time. The event stays first.
    pub fn try_repeat_first(&mut self, time: Q::Time) -> Result<bool, AddError<(), Q::Time>> {
        let Some(slot) = self.order.first() else { return Ok(false) };
        let (handle, Event { time: was_due, priority, .. }) = self.slots.pair(slot);
        let key = self.order.admit(time, priority).map_err(refused(time, priority))?;
        self.order.remove_first(&mut self.slots);
        self.order.file(slot, self.slots.position_mut(slot), key);
        self.settle_filed(true);
        self.listener.removed(handle, was_due);
        self.listener.added(handle, time, priority);
        Ok(true)
    }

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

    /// Gives back the memory that the pending events do not need. O(n log n).
    ///
    /// Their handles stay good. If the agenda is down to under half of its peak, the events are
    /// moved together, and from then on those handles take O(log n) to find them.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.reserve(1000);
    /// let before = agenda.allocated_bytes();
    /// agenda.shrink_to_fit();
    /// assert!(agenda.allocated_bytes() < before);
    /// ```
    pub fn shrink_to_fit(&mut self) {
        if self.len() < self.slots.end().div_ceil(2) as usize {
            self.pack();
        }
        self.order.shrink_to_fit(&mut self.slots);
        self.slots.shrink_to_fit();
    }

    /// Moves the events to the first slots, and starts their order afresh.
    #[cold]
    #[inline(never)]
    fn pack(&mut self) {
        let places = in_order(&self.slots);
        let handles = places.iter().filter_map(|place| self.slots.handle(place.slot)).collect();
        let ranks: Vec<_> = places.iter().map(|place| (place.key, place.priority)).collect();
        let generator = self.slots.generator.successor();
        let payloads = places.iter().map(|place| self.slots.remove(place.slot).payload);
        self.slots = Slots::packed(handles, payloads, generator);
        self.order.refill(&mut self.slots, &ranks);
    }

    /// The bytes that the agenda and its queue have allocated, not counting what payloads own.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(30, "timeout");
    /// assert!(agenda.allocated_bytes() > 0);
    /// ```
    pub fn allocated_bytes(&self) -> usize {
        self.slots.allocated_bytes() + self.order.allocated_bytes()
    }

    /// Panics if the agenda's structure is broken. For tests and fuzzing.
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.slots.check_invariants();
        self.order.check_invariants(&self.slots);
    }
}

/// Makes the error of a move.
#[inline]
fn refused<K>(time: K, priority: Priority) -> impl FnOnce(Refusal<K>) -> AddError<(), K> {
    move |reason| AddError { event: Event::with_priority(time, priority, ()), reason }
}

#[cold]
#[inline(never)]
#[track_caller]
fn cannot_reschedule(cause: &dyn Display) -> ! {
    panic!("cannot reschedule the event: {cause}")
}
