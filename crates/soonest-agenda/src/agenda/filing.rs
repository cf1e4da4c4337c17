//! Adding events and moving them.

use core::fmt::Display;

use soonest_core::{AddError, Event, EventQueue, Priority, Refusal, Time};

use crate::{Agenda, Handle, Listener, Ticket};

impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Agenda<T, Q, L> {
    /// Adds an event at the lowest priority, so after all others of its time. Costs one add on the
    /// backend, [amortized](Self#costs).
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

    /// Adds an event, after all others of its time and priority. Costs one add on the backend,
    /// [amortized](Self#costs).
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

    /// Adds an event, after all others of its time and priority. Costs one add on the backend,
    /// [amortized](Self#costs).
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

    /// As [`add`](Self::add), for a payload that is made from its own handle. If `make` panics,
    /// nothing is added.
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

    /// Moves an event to `time`, and says whether it was pending. It keeps its handle and its
    /// priority, and goes last among its new ties, even if the time is the same. Costs a cancel
    /// and an add.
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

    /// Ends an add or a move, which may have left the order `unsettled`.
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
