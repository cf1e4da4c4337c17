//! An agenda and its recording in one value.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::ops::{Deref, DerefMut};
use std::path::Path;

use soonest_agenda::{Agenda, Ticket};
use soonest_core::{Event, EventQueue};

use super::Recording;
use super::log::Sink;

/// An [`Agenda`] that writes a trace of what it is asked.
///
/// It dereferences to an agenda whose listener is a [`Recording`], and so has all its methods.
///
/// ```
/// use soonest::Agenda;
/// use soonest::trace::AgendaRecorder;
///
/// let mut file = Vec::new();
/// let mut agenda = AgendaRecorder::new(Agenda::<&str>::new(), &mut file);
/// let timeout = agenda.add(30, "timeout");
/// agenda.reschedule(timeout, 45);
/// agenda.finish()?;
/// assert_eq!(file, b"op,time,priority,id\nadd,30,,0\ncancel,,,0\nadd,45,,0\n");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// It cannot be cloned, since the clone would go unrecorded:
///
/// ```compile_fail,E0599
/// # let agenda = soonest_agenda::Agenda::<u8, soonest_heap::HeapQueue<_>>::new();
/// let copy = soonest::trace::AgendaRecorder::new(agenda, Vec::new()).clone();
/// ```
pub struct AgendaRecorder<T, Q, W: Write = File>(Agenda<T, Q, Recording<W>>);

impl<T, Q: EventQueue<Payload = Ticket>> AgendaRecorder<T, Q> {
    /// Records to a new file at `path`, gzip'd if that ends in `.gz`.
    ///
    /// # Errors
    ///
    /// If the file cannot be created.
    pub fn create(agenda: Agenda<T, Q>, path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::start(agenda, Sink::create(path.as_ref())?))
    }
}

impl<T, Q: EventQueue<Payload = Ticket>, W: Write> AgendaRecorder<T, Q, W> {
    /// Records to `writer`, which need not be buffered. The trace starts with an add for each event
    /// that `agenda` already holds, and their handles stay good.
    pub fn new(agenda: Agenda<T, Q>, writer: W) -> Self {
        Self::start(agenda, Sink::Plain(writer))
    }

    fn start(agenda: Agenda<T, Q>, sink: Sink<W>) -> Self {
        let recording = Recording::start(sink, agenda.max_priority());
        Self(agenda.with_listener(recording))
    }

    /// Writes out the rows so far.
    ///
    /// # Errors
    ///
    /// If this write or any before it failed.
    pub fn flush(&mut self) -> io::Result<()> {
        self.listener_mut().flush()
    }

    /// Ends the trace.
    ///
    /// # Errors
    ///
    /// If any write failed.
    pub fn finish(self) -> io::Result<()> {
        self.into_inner().1
    }

    /// As [`finish`](Self::finish), and gives the agenda back either way.
    pub fn into_inner(self) -> (Agenda<T, Q>, io::Result<()>) {
        let (agenda, recording) = self.0.take_listener();
        (agenda, recording.finish())
    }
}

impl<T, Q, W: Write> Deref for AgendaRecorder<T, Q, W> {
    type Target = Agenda<T, Q, Recording<W>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, Q, W: Write> DerefMut for AgendaRecorder<T, Q, W> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Adds the events in turn, and panics as `add_with_priority` does.
impl<T, Q: EventQueue<Payload = Ticket>, W: Write> Extend<Event<T, Q::Time>>
    for AgendaRecorder<T, Q, W>
{
    #[track_caller]
    fn extend<I: IntoIterator<Item = Event<T, Q::Time>>>(&mut self, events: I) {
        self.0.extend(events);
    }
}

impl<T: fmt::Debug, Q: EventQueue<Payload = Ticket>, W: Write> fmt::Debug
    for AgendaRecorder<T, Q, W>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
