//! Which Rust type stands behind a queue or an agenda.

use std::fmt;

use soonest::agenda::{Agenda, Ticket};
use soonest::{AnyQueue, Backend, EventQueue};

use crate::event::Payload;
use crate::operations::Typed;
use crate::options::Settings;
use crate::status::Result;
use crate::trace::Tracer;

/// With the default settings it is called directly, and with any others through a pointer. That
/// keeps the usual call short.
#[repr(u8)]
pub(crate) enum Backing<Usual, Other: ?Sized> {
    Usual(Typed<Usual>),
    Other(Box<Other>),
}

/// Calls a method on whichever type stands behind.
macro_rules! call {
    ($backing:expr, $method:ident($($argument:expr),*)) => {
        match $backing {
            $crate::backing::Backing::Usual(usual) => usual.$method($($argument),*),
            $crate::backing::Backing::Other(other) => other.$method($($argument),*),
        }
    };
}

pub(crate) use call;

impl<Usual, Other: ?Sized> fmt::Debug for Backing<Usual, Other> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backing").finish_non_exhaustive()
    }
}

/// A type that can stand behind.
pub(crate) trait KeyedQueue: EventQueue<Time = u64, Payload = Payload> {
    fn finish_trace(&mut self) -> Result {
        Ok(())
    }
}

impl KeyedQueue for soonest::Queue<Payload> {}
impl KeyedQueue for AnyQueue<Payload> {}
impl KeyedQueue for soonest::Agenda<Payload> {}

/// An agenda on any backend, which may be recording.
pub(crate) type AnyAgenda = Agenda<Payload, AnyQueue<Ticket>, Tracer>;

impl KeyedQueue for AnyAgenda {
    fn finish_trace(&mut self) -> Result {
        self.listener_mut().finish()
    }
}

impl Settings<'_> {
    pub(crate) fn are_usual(&self) -> bool {
        self.backend == Backend::default() && self.trace.is_none()
    }

    pub(crate) fn any_agenda(&self) -> Result<Typed<AnyAgenda>> {
        let agenda = Agenda::with_queue(AnyQueue::new(self.backend));
        Ok(Typed::new(agenda.with_listener(Tracer::new(self)?), self))
    }
}
