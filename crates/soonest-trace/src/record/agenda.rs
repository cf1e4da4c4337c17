use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Deref;
use std::path::Path;

use soonest_agenda::{Agenda, Handle, Ticket};
use soonest_core::backend::is_due;
use soonest_core::{AddError, Event, EventQueue, Priority};

use super::log::{Log, Sink};

/// An [`Agenda`] that writes a trace of what it is asked.
///
/// It has the agenda's methods: its own for those that change it, and the rest by `Deref`. A
/// reschedule is written as a cancel and an add of the same id. Write errors are kept as a
/// [`Recorder`](crate::Recorder) keeps them.
///
/// ```
/// use soonest_agenda::{Agenda, Ticket};
/// use soonest_heap::HeapQueue;
/// use soonest_trace::AgendaRecorder;
///
/// let mut file = Vec::new();
/// let mut agenda = AgendaRecorder::new(Agenda::<_, HeapQueue<Ticket>>::new(), &mut file);
/// let timeout = agenda.add(30, "timeout");
/// agenda.reschedule(timeout, 45);
/// agenda.finish()?;
/// assert_eq!(file, b"op,time,priority,id\nadd,30,,0\ncancel,,,0\nadd,45,,0\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct AgendaRecorder<T, Q, W: Write = File> {
    agenda: Agenda<T, Q>,
    log: Log<W>,
    /// The id of each pending event.
    ids: HashMap<Handle, u64>,
}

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
        let mut log = Log::new(sink, agenda.max_priority());
        let ids = agenda.entries_in_order().map(|(handle, event)| (handle, log.add(&event)));
        Self { ids: ids.collect(), agenda, log }
    }

    /// Writes out the rows so far.
    ///
    /// # Errors
    ///
    /// If this write or any before it failed.
    pub fn flush(&mut self) -> io::Result<()> {
        self.log.flush()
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
    pub fn into_inner(mut self) -> (Agenda<T, Q>, io::Result<()>) {
        (self.agenda, self.log.finish())
    }

    /// See [`Agenda::add`].
    #[track_caller]
    pub fn add(&mut self, time: Q::Time, payload: T) -> Handle {
        self.add_with_priority(time, self.max_priority(), payload)
    }

    /// See [`Agenda::add_with_priority`].
    #[track_caller]
    pub fn add_with_priority(&mut self, time: Q::Time, priority: Priority, payload: T) -> Handle {
        match self.try_add(Event { time, priority, payload }) {
            Ok(handle) => handle,
            Err(error) => error.panic(),
        }
    }

    /// See [`Agenda::try_add`].
    pub fn try_add(&mut self, event: Event<T, Q::Time>) -> Result<Handle, AddError<T, Q::Time>> {
        let added = event.as_ref().map(drop);
        let handle = self.agenda.try_add(event)?;
        self.ids.insert(handle, self.log.add(&added));
        Ok(handle)
    }

    /// See [`Agenda::cancel`].
    pub fn cancel(&mut self, handle: Handle) -> Option<T> {
        self.remove(handle).map(|event| event.payload)
    }

    /// See [`Agenda::remove`]. It is written as a cancel.
    pub fn remove(&mut self, handle: Handle) -> Option<Event<T, Q::Time>> {
        self.log.cancel(self.ids.remove(&handle)?);
        self.agenda.remove(handle)
    }

    /// See [`Agenda::reschedule`].
    #[track_caller]
    pub fn reschedule(&mut self, handle: Handle, time: Q::Time) -> bool {
        match self.try_reschedule(handle, time, None) {
            Ok(pending) => pending,
            Err(error) => error.panic(),
        }
    }

    /// See [`Agenda::try_reschedule`].
    pub fn try_reschedule(
        &mut self,
        handle: Handle,
        time: Q::Time,
        priority: Option<Priority>,
    ) -> Result<bool, AddError<(), Q::Time>> {
        self.agenda.try_reschedule(handle, time, priority)?;
        let Some(event) = self.agenda.get(handle) else { return Ok(false) };
        let id = self.ids[&handle];
        self.log.cancel(id);
        self.log.add_as(&event, id);
        Ok(true)
    }

    /// See [`Agenda::get_mut`].
    pub fn get_mut(&mut self, handle: Handle) -> Option<Event<&mut T, Q::Time>> {
        self.agenda.get_mut(handle)
    }

    /// See [`Agenda::remove_first`].
    pub fn remove_first(&mut self) -> Option<Event<T, Q::Time>> {
        self.remove_first_entry().map(|(_, event)| event)
    }

    /// See [`Agenda::remove_first_entry`].
    pub fn remove_first_entry(&mut self) -> Option<(Handle, Event<T, Q::Time>)> {
        let (handle, event) = self.agenda.remove_first_entry()?;
        self.log.remove(event.time, self.ids.remove(&handle).expect("each event has an id"));
        Some((handle, event))
    }

    /// See [`Agenda::remove_first_if`].
    pub fn remove_first_if(
        &mut self,
        wanted: impl FnOnce(Event<&T, Q::Time>) -> bool,
    ) -> Option<Event<T, Q::Time>> {
        if wanted(self.peek()?) { self.remove_first() } else { None }
    }

    /// See [`Agenda::remove_due`].
    pub fn remove_due(&mut self, now: Q::Time) -> Option<Event<T, Q::Time>> {
        self.remove_first_if(|event| is_due(event.time, now))
    }

    /// See [`Agenda::remove_where`]. The events are written as cancelled.
    pub fn remove_where(
        &mut self,
        mut wanted: impl FnMut(Event<&T, Q::Time>) -> bool,
    ) -> Vec<Event<T, Q::Time>> {
        let entries = self.entries_in_order().filter(|&(_, event)| wanted(event));
        let handles: Vec<_> = entries.map(|(handle, _)| handle).collect();
        handles.into_iter().filter_map(|handle| self.remove(handle)).collect()
    }

    /// See [`Agenda::retain`].
    pub fn retain(&mut self, mut keep: impl FnMut(Event<&T, Q::Time>) -> bool) {
        self.remove_where(|event| !keep(event));
    }

    /// See [`Agenda::clear`].
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// See [`Agenda::reserve`].
    pub fn reserve(&mut self, additional: usize) {
        self.agenda.reserve(additional);
    }

    /// See [`Agenda::shrink_to_fit`].
    pub fn shrink_to_fit(&mut self) {
        self.agenda.shrink_to_fit();
        self.ids.shrink_to_fit();
    }
}

impl<T, Q, W: Write> Deref for AgendaRecorder<T, Q, W> {
    type Target = Agenda<T, Q>;

    fn deref(&self) -> &Agenda<T, Q> {
        &self.agenda
    }
}

/// Adds the events in turn, and panics as `add_with_priority` does.
impl<T, Q: EventQueue<Payload = Ticket>, W: Write> Extend<Event<T, Q::Time>>
    for AgendaRecorder<T, Q, W>
{
    #[track_caller]
    fn extend<I: IntoIterator<Item = Event<T, Q::Time>>>(&mut self, events: I) {
        for Event { time, priority, payload } in events {
            self.add_with_priority(time, priority, payload);
        }
    }
}

impl<T: fmt::Debug, Q: EventQueue<Payload = Ticket>, W: Write> fmt::Debug
    for AgendaRecorder<T, Q, W>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.agenda.fmt(f)
    }
}
