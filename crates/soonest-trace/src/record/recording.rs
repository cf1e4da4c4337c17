//! The listener that turns the changes to an agenda or a simulator into rows.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use soonest_agenda::{Handle, Listener};
use soonest_core::{Event, Priority, Time};

use super::log::{Log, Sink};

/// A trace that is being written: the [`Listener`] to give to an agenda or a simulator.
///
/// The trace starts with an add for each event that is already pending. A reschedule is written as a
/// cancel and an add of the same id. Write errors are kept as a [`Recorder`](crate::Recorder) keeps them.
///
/// ```
/// use soonest::Agenda;
/// use soonest::trace::Recording;
///
/// let mut file = Vec::new();
/// let mut agenda = Agenda::<&str>::new().with_listener(Recording::new(&mut file));
/// let timeout = agenda.add(30, "timeout");
/// agenda.cancel(timeout);
///
/// let (agenda, recording) = agenda.take_listener();
/// recording.finish()?;
/// assert_eq!(file, b"op,time,priority,id\nadd,30,,0\ncancel,,,0\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Recording<W: Write = File> {
    log: Log<W>,
    /// The id of each pending event. An event whose add was not heard of is left out of the trace.
    ids: HashMap<Handle, u64>,
}

impl Recording {
    /// Records to a new file at `path`, gzip'd if that ends in `.gz`.
    ///
    /// # Errors
    ///
    /// If the file cannot be created.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self::start(Sink::create(path.as_ref())?))
    }
}

impl<W: Write> Recording<W> {
    /// Records to `writer`, which need not be buffered.
    pub fn new(writer: W) -> Self {
        Self::start(Sink::Plain(writer))
    }

    fn start(sink: Sink<W>) -> Self {
        Self { log: Log::new(sink, Priority::MAX), ids: HashMap::new() }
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
    pub fn finish(mut self) -> io::Result<()> {
        self.log.finish()
    }
}

impl<K: Time, W: Write> Listener<K> for Recording<W> {
    fn added(&mut self, handle: Handle, time: K, priority: Priority) {
        self.ids.insert(handle, self.log.add(&Event::with_priority(time, priority, ())));
    }

    fn removed(&mut self, handle: Handle, time: K) {
        if let Some(id) = self.ids.remove(&handle) {
            self.log.remove(time, id);
        }
    }

    fn cancelled(&mut self, handle: Handle) {
        if let Some(id) = self.ids.remove(&handle) {
            self.log.cancel(id);
        }
    }

    fn rescheduled(&mut self, handle: Handle, time: K, priority: Priority) {
        if let Some(&id) = self.ids.get(&handle) {
            self.log.cancel(id);
            self.log.add_as(&Event::with_priority(time, priority, ()), id);
        }
    }
}

impl<W: Write> fmt::Debug for Recording<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("pending", &self.ids.len()).finish_non_exhaustive()
    }
}
