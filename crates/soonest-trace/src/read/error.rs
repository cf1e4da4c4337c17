//! What can be wrong with a file.

use std::{fmt, io};

use crate::Action;

/// A trace could not be read. It prints as `file:line: cause`.
#[derive(Debug)]
pub struct ReadError {
    file: String,
    line: Option<u64>,
    fault: Fault,
}

impl ReadError {
    pub(super) fn new(file: &str, line: Option<u64>, fault: Fault) -> Self {
        Self { file: file.to_owned(), line, fault }
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1, unless the file could not be opened.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The cause.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.fault),
            None => write!(f, "{}: {}", self.file, self.fault),
        }
    }
}

impl std::error::Error for ReadError {}

/// The cause of a [`ReadError`]. Cells are quoted, escaped and cut short, ready to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it and its fields mean")]
pub enum Fault {
    #[error(transparent)]
    Io(io::Error),
    #[error("the gzip data ends too soon: the file is truncated")]
    TruncatedGzip,
    #[error("the gzip data is damaged: {0}")]
    DamagedGzip(io::Error),

    #[error("the line is over the limit of {0} bytes")]
    LineTooLong(usize),
    #[error("the file is over the limit of {0} lines")]
    TooManyLines(u64),
    #[error("the file is over the limit of {0} bytes of text")]
    TooMuchText(u64),
    #[error("the gzip is over the limit of {0} bytes for one that grows more than 100-fold")]
    GrowsTooMuch(u64),

    #[error("the file is empty")]
    Empty,
    #[error(
        "the file is not CSV or gzip'd CSV: unpack a zip, xz or bz2 file first, \
         and save anything else as CSV in UTF-8"
    )]
    NotText,
    #[error("no header: expected the columns op, time, priority and id, but found {0}")]
    NoHeader(String),
    #[error("the header has no {0} column")]
    MissingColumn(&'static str),
    #[error("the header has two {0} columns")]
    RepeatedColumn(&'static str),
    #[error("the file has a header but no rows")]
    NoRows,
    #[error("a quote is opened in this row and not closed")]
    OpenQuote,
    #[error("the row has more cells than the header's {0}; is there a separator inside a value?")]
    TooManyCells(usize),
    #[error("{0} (# starts a comment only at the start of a line, and if op is the first column)")]
    NotAComment(Box<Fault>),

    #[error("unknown operation {0}: expected add, remove or cancel")]
    UnknownOp(String),
    #[error("the trace is cut short: its program ended before it had finished the recording")]
    CutShort,
    #[error("the row has no {0}")]
    EmptyCell(&'static str),
    #[error("time {0} is not a number")]
    NotANumber(String),
    #[error("time {0} is not a plain number: save the times without thousands separators")]
    GroupedTime(String),
    #[error("time {0} does not fit in 64 bits")]
    TimeOutOfRange(String),
    #[error(
        "time {0} is ambiguous: its mark may be a decimal one or group thousands; \
         save the times with a decimal point and no grouping, between commas"
    )]
    AmbiguousTime(String),
    #[error(
        "time {integer} on line {line} is an integer that cannot be held exactly \
         beside the {beside} time on line {beside_line}"
    )]
    InexactInteger { integer: i128, line: u64, beside: &'static str, beside_line: u64 },
    #[error(
        "time {time} is not the earlier time {earlier}, but a 64-bit float cannot hold them apart: \
         write the times as integers of a smaller unit"
    )]
    TooPrecise { time: String, earlier: String },
    #[error("priority {0} is out of range or not a plain whole number: expected 0 to 4294967295")]
    BadPriority(String),

    #[error("id {id} is already pending: it was added on line {added}")]
    AlreadyPending { id: String, added: u64 },
    #[error("cannot {} id {id}: it is not pending", action.name())]
    NotPending { action: Action, id: String },
    #[error("id {id} was added with another {column}, on line {added}")]
    Changed { id: String, column: &'static str, added: u64 },
    #[error(
        "removal out of order: this event is at {removed}, \
         but the one added on line {added} is pending at {first}"
    )]
    OutOfOrder { removed: String, first: String, added: u64 },
}

/// A fault that had to pass through `Read` comes out as it went in.
impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// A line, and what is wrong there.
pub(super) type Located = (u64, Fault);

/// A cell as a message shows it.
pub(super) fn quote(cell: &[u8]) -> String {
    const SHOWN: usize = 60;
    let more = if cell.len() > SHOWN { "..." } else { "" };
    format!("{:?}{more}", String::from_utf8_lossy(&cell[..cell.len().min(SHOWN)]))
}
