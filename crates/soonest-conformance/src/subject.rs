//! A kind of queue under test, and the recipe that makes one.

use std::any::type_name;
use std::fmt;

use soonest_agenda::{Agenda, Ticket};
use soonest_core::EventQueue;

use crate::erased::{Adaptor, ErasedQueue};
use crate::handles::HandleCalls;
use crate::payload::Payload;
use crate::{Record, TestTime, race};

/// How to make a queue, and what it can do beyond [`EventQueue`].
///
/// [`suite!`](crate::suite) writes one for each pair of payload and time. See
/// [`Trial`](crate::Trial) for an example.
pub struct Recipe<Q> {
    pub(crate) new: fn() -> Q,
    pub(crate) check_invariants: fn(&Q),
    pub(crate) cloning: Option<Cloning<Q>>,
    pub(crate) handle_calls: Option<HandleCalls<Q>>,
}

pub(crate) struct Cloning<Q> {
    pub(crate) clone: fn(&Q) -> Q,
    pub(crate) clone_from: fn(&mut Q, &Q),
}

impl<Q> Recipe<Q>
where
    Q: EventQueue<Payload: Payload, Time: TestTime> + 'static,
{
    /// The recipe for the empty queues that `new` makes, of payload `P` and time `K`.
    pub fn of<P, K>(new: fn() -> Q) -> Self
    where
        Q: EventQueue<Payload = P, Time = K>,
    {
        Self { new, check_invariants: |_| {}, cloning: None, handle_calls: None }
    }

    /// Has `check` look at the queue after each step. It should panic if something is amiss.
    #[must_use]
    pub fn with_invariants(self, check: fn(&Q)) -> Self {
        Self { check_invariants: check, ..self }
    }

    /// Lets steps clone the queue.
    #[must_use]
    pub fn with_clone(self) -> Self
    where
        Q: Clone,
    {
        Self { cloning: Some(Cloning { clone: Q::clone, clone_from: Q::clone_from }), ..self }
    }

    /// Erases the queue's types.
    pub fn subject(self) -> Subject {
        Subject {
            name: type_name::<Q>(),
            payload_size: size_of::<Q::Payload>(),
            counts_drops: std::mem::needs_drop::<Q::Payload>(),
            has_handles: self.handle_calls.is_some(),
            new_reference: race::reference::<Q>,
            new: Box::new(move || Box::new(Adaptor::new((self.new)(), self))),
        }
    }
}

impl<P: Payload, Q> Recipe<Agenda<P, Q>>
where
    Q: EventQueue<Payload = Ticket, Time: TestTime> + 'static,
{
    /// Lets steps cancel and reschedule the agenda's events, and checks its invariants.
    #[must_use]
    pub fn with_handles(self) -> Self {
        let handle_calls = Some(HandleCalls::of_agenda());
        Self { handle_calls, check_invariants: Agenda::check_invariants, ..self }
    }
}

// Deriving these would ask the same of `Q`.
impl<Q> Copy for Recipe<Q> {}

impl<Q> Clone for Recipe<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q> Copy for Cloning<Q> {}

impl<Q> Clone for Cloning<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q> fmt::Debug for Recipe<Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recipe").field(&type_name::<Q>()).finish()
    }
}

/// A kind of queue under test, with its types erased. A [`Recipe`] makes one.
pub struct Subject {
    name: &'static str,
    pub(crate) payload_size: usize,
    pub(crate) counts_drops: bool,
    pub(crate) has_handles: bool,
    pub(crate) new_reference: fn() -> race::Reference,
    pub(crate) new: Box<dyn Fn() -> Box<dyn ErasedQueue>>,
}

impl Subject {
    /// The record as the queue would show it: a payload of no size holds no id.
    pub(crate) fn as_seen(&self, record: Record) -> Record {
        if self.payload_size == 0 { Record { id: 0, ..record } } else { record }
    }
}

/// The queue's type.
impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
