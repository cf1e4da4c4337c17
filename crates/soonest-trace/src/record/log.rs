//! Writes the rows, and keeps the first error until someone hears of it.

use std::fs::File;
use std::io::{self, Write};
use std::mem;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use soonest_core::{Event, Priority, Time};

use crate::TimeKind;

/// Rows are written in batches of this many bytes.
const BATCH: usize = 64 << 10;

pub(super) struct Log<W: Write> {
    /// `None` once the trace is finished.
    sink: Option<Sink<W>>,
    rows: Vec<u8>,
    /// After an error nothing more is written, since a trace with a gap would be wrong.
    error: Option<io::Error>,
    next_id: u64,
    /// The queue's lowest priority, which is written as no priority.
    lowest_priority: Priority,
    /// The process that began the trace. A fork of it shares the file, and must leave that alone.
    owner: u32,
}

pub(super) enum Sink<W: Write> {
    Plain(W),
    Gzip(GzEncoder<W>),
}

impl Sink<File> {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let file = File::create(path).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot create {}: {error}", path.display()))
        })?;
        Ok(if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            Self::Gzip(GzEncoder::new(file, Compression::fast()))
        } else {
            Self::Plain(file)
        })
    }
}

impl<W: Write> Sink<W> {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(writer) => writer,
            Self::Gzip(gzip) => gzip,
        }
    }
}

impl<W: Write> Log<W> {
    pub(super) fn new(sink: Sink<W>, lowest_priority: Priority) -> Self {
        let rows = b"op,time,priority,id\n".to_vec();
        Self {
            sink: Some(sink),
            rows,
            error: None,
            next_id: 0,
            lowest_priority,
            owner: process_id(),
        }
    }

    /// Writes an add under a new id, and returns that.
    pub(super) fn add<T, K: Time>(&mut self, event: &Event<T, K>) -> u64 {
        self.add_as(event, self.next_id);
        self.next_id += 1;
        self.next_id - 1
    }

    pub(super) fn add_as<T, K: Time>(&mut self, event: &Event<T, K>, id: u64) {
        let (time, priority) = (show(event.time), event.priority);
        if priority == self.lowest_priority {
            self.row(format_args!("add,{time},,{id}\n"));
        } else {
            self.row(format_args!("add,{time},{priority},{id}\n"));
        }
    }

    pub(super) fn remove<K: Time>(&mut self, time: K, id: u64) {
        self.row(format_args!("remove,{},,{id}\n", show(time)));
    }

    pub(super) fn cancel(&mut self, id: u64) {
        self.row(format_args!("cancel,,,{id}\n"));
    }

    fn row(&mut self, row: std::fmt::Arguments<'_>) {
        let start = self.rows.len();
        self.rows.write_fmt(row).expect("a Vec takes any number of bytes");
        if self.rows.len() >= BATCH {
            // A batch ends one letter into a row. So if the program ends without finishing the
            // trace, what it leaves is refused as cut short, and does not pass for the whole.
            self.write_rows(start + 1, |_| Ok(()));
        }
    }

    fn write_rows(&mut self, bytes: usize, then: impl FnOnce(&mut Sink<W>) -> io::Result<()>) {
        if self.sink.is_some() && self.owner != process_id() {
            // Even dropping a sink could write to it.
            mem::forget(self.sink.take());
            self.error = Some(io::Error::other("a forked process cannot add to its parent's"));
        }
        if let (Some(sink), None) = (&mut self.sink, &self.error) {
            self.error =
                sink.writer().write_all(&self.rows[..bytes]).and_then(|()| then(sink)).err();
        }
        self.rows.drain(..bytes);
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.write_rows(self.rows.len(), |sink| sink.writer().flush());
        self.error
            .as_ref()
            .map_or(Ok(()), |kept| Err(io::Error::new(kept.kind(), kept.to_string())))
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.write_rows(self.rows.len(), |sink| match sink {
            Sink::Plain(writer) => writer.flush(),
            Sink::Gzip(gzip) => gzip.try_finish(),
        });
        self.sink = None;
        self.error.take().map_or(Ok(()), Err)
    }
}

/// There is no caller to tell, and a panic would cost the program its own results.
impl<W: Write> Drop for Log<W> {
    fn drop(&mut self) {
        if let Err(error) = self.finish() {
            let _ = writeln!(io::stderr(), "soonest-trace: the trace is incomplete: {error}");
        }
    }
}

/// Only Unix forks, and not every other system has an id to give.
fn process_id() -> u32 {
    if cfg!(unix) { std::process::id() } else { 0 }
}

pub(super) fn key(time: impl Time) -> u64 {
    time.to_key().expect("a time that a queue has held has a key")
}

/// Numbers are written as themselves, and other times as their keys.
fn show<K: Time>(time: K) -> impl std::fmt::Display {
    match K::kind() {
        "i8" | "i16" | "i32" | "i64" | "isize" => TimeKind::I64.show(key(time)),
        "f32" => TimeKind::F64.show(key(f64::from(f32::from_key(key(time))))),
        "f64" => TimeKind::F64.show(key(time)),
        _ => TimeKind::U64.show(key(time)),
    }
}
