//! The calls of an agenda that take or give a handle, with the types of payload and time erased.

use soonest_agenda::{Agenda, Handle, Ticket};
use soonest_core::{EventQueue, Time};

use crate::erased::owned;
use crate::payload::Payload;
use crate::{Record, TestTime};

pub(crate) struct HandleCalls<A> {
    pub(crate) add: fn(&mut A, Record) -> Handle,
    pub(crate) cancel: fn(&mut A, Handle) -> Option<Record>,
    /// Gives the event the record's time, priority and id.
    pub(crate) reschedule: fn(&mut A, Handle, Record),
}

impl<P: Payload, Q: EventQueue<Payload = Ticket, Time: TestTime>> HandleCalls<Agenda<P, Q>> {
    pub(crate) fn of_agenda() -> Self {
        Self {
            add: |agenda, Record { key, priority, id }| {
                agenda.add_with_priority(Time::from_key(key), priority, P::new(id))
            },
            cancel: |agenda, handle| {
                let cancelled = agenda.remove(handle).map(owned);
                assert!(!agenda.contains(handle), "a cancelled event is still there");
                cancelled
            },
            reschedule: |agenda, handle, Record { key, priority, id }| {
                let moved = agenda.try_reschedule(handle, Time::from_key(key), Some(priority));
                assert!(moved.is_ok_and(|pending| pending), "a pending event was not moved");
                *agenda.get_mut(handle).expect("a moved event keeps its handle").payload =
                    P::new(id);
            },
        }
    }
}

// Deriving these would ask the same of `A`.
impl<A> Copy for HandleCalls<A> {}

impl<A> Clone for HandleCalls<A> {
    fn clone(&self) -> Self {
        *self
    }
}
