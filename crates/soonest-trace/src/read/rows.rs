//! Splits text into rows of cells, and counts its lines.
//!
//! This drives `csv_core`, the parser inside `csv`, because `csv::Reader` has no bound on a row's
//! length or on a run of blank lines, and its line numbers lag after either a blank line or a CR.
//! The parser's own option for comments ends one only at an LF, and so would silently drop the rest
//! of a file with CR endings. A comment is read as a whole line instead.

use std::io::{BufRead, ErrorKind};

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::{Fault, Limits, Located};
use crate::Op;

/// What a comment starts with.
pub(super) const COMMENT: u8 = b'#';

/// How the rows below a header are written.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) separator: u8,
    /// Whether a line that starts with [`COMMENT`] is passed over.
    pub(super) has_comments: bool,
}

/// A row that has something in it.
pub(super) struct Row<'a> {
    /// Where it starts.
    pub(super) line: u64,
    text: &'a [u8],
    ends: &'a [usize],
}

impl<'a> Row<'a> {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The text of all the cells, as it stands.
    pub(super) fn whole(&self) -> &'a [u8] {
        &self.text[..self.ends.last().copied().unwrap_or(0)]
    }

    /// Whether a whole line has bytes that no text has. A NUL splits such a line into cells.
    pub(super) fn is_binary(&self) -> bool {
        // Tabs, form feeds and the escapes of terminal colours do occur in logs.
        self.len() > 1 || self.whole().iter().any(|byte| matches!(byte, 1..=6 | 14..=25))
    }

    /// A cell, without the spaces around it. Those past the end of the row are empty.
    pub(super) fn cell(&self, index: usize) -> &'a [u8] {
        let Some(&end) = self.ends.get(index) else { return b"" };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        match trim(&self.text[start..end]) {
            // The parser only knows a quote that no space precedes.
            [b'"', inside @ .., b'"'] => trim(inside),
            cell => cell,
        }
    }
}

fn trim(cell: &[u8]) -> &[u8] {
    if cell.is_ascii() {
        return cell.trim_ascii();
    }
    str::from_utf8(cell).map_or(cell.trim_ascii(), |cell| cell.trim().as_bytes())
}

/// The rows of a text. Each is a whole line in one cell until [`set_dialect`](Self::set_dialect).
pub(super) struct Rows<R> {
    source: R,
    line_parser: csv_core::Reader,
    /// It is `None` above the header.
    cell_parser: Option<csv_core::Reader>,
    has_comments: bool,
    limits: Limits,
    position: Position,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl<R: BufRead> Rows<R> {
    pub(super) fn new(source: R, limits: Limits) -> Self {
        Self {
            source,
            line_parser: ReaderBuilder::new().quoting(false).delimiter(0).build(),
            cell_parser: None,
            has_comments: false,
            limits: Limits { lines: limits.lines.min(Op::IDS.into()), ..limits },
            position: Position { line: 1, after_cr: false },
            text: vec![0; 64],
            ends: vec![0; 8],
        }
    }

    pub(super) fn set_dialect(&mut self, dialect: Dialect) {
        self.cell_parser = Some(ReaderBuilder::new().delimiter(dialect.separator).build());
        self.has_comments = dialect.has_comments;
    }

    pub(super) fn next(&mut self) -> Result<Option<Row<'_>>, Located> {
        while let Some(first) =
            self.skip_line_breaks().map_err(|fault| (self.position.line, fault))?
        {
            let line = self.position.line;
            let is_comment = self.has_comments && first == COMMENT;
            let cells = self.parse_row(is_comment).map_err(|fault| (line, fault))?;
            let row = self.row(line, cells);
            if !is_comment && (0..cells).any(|index| !row.cell(index).is_empty()) {
                return Ok(Some(self.row(line, cells)));
            }
        }
        Ok(None)
    }

    fn row(&self, line: u64, cells: usize) -> Row<'_> {
        Row { line, text: &self.text, ends: &self.ends[..cells] }
    }

    /// Moves to the start of a row, if there is another, and gives its first byte.
    fn skip_line_breaks(&mut self) -> Result<Option<u8>, Fault> {
        loop {
            let input = fill(&mut self.source)?;
            if input.is_empty() {
                return Ok(None);
            }
            let breaks = input.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            let first = input.get(breaks).copied();
            self.position.advance(&input[..breaks]);
            self.source.consume(breaks);
            if self.position.line - u64::from(first.is_none()) > self.limits.lines {
                self.position.line = self.limits.lines + 1;
                return Err(Fault::TooManyLines(self.limits.lines));
            }
            if first.is_some() {
                return Ok(first);
            }
        }
    }

    /// Fills `text` and `ends`, and returns the number of cells.
    fn parse_row(&mut self, is_comment: bool) -> Result<usize, Fault> {
        let cell_parser = self.cell_parser.as_mut().filter(|_| !is_comment);
        let parser = cell_parser.unwrap_or(&mut self.line_parser);
        let line = self.position.line;
        let (mut length, mut written, mut cells) = (0, 0, 0);
        loop {
            // At the end of the text, a line break ends the row unless a quote is open.
            let input = fill(&mut self.source)?;
            let at_end = input.is_empty();
            let (result, read, bytes, ends) = parser.read_record(
                if at_end { b"\n" } else { input },
                &mut self.text[written..],
                &mut self.ends[cells..],
            );
            if !at_end {
                self.position.advance(&input[..read]);
                self.source.consume(read);
            }
            (length, written, cells) = (length + read, written + bytes, cells + ends);
            if length.saturating_sub(1) > self.limits.line_bytes {
                let runs_on = self.position.line > line + 1;
                let limit = self.limits.line_bytes;
                return Err(if runs_on { Fault::OpenQuote } else { Fault::LineTooLong(limit) });
            }
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => return Ok(cells),
                ReadRecordResult::InputEmpty if at_end => return Err(Fault::OpenQuote),
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.text.resize(2 * self.text.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
            }
        }
    }
}

/// `fill_buf`, tried again if a signal interrupts it.
fn fill(source: &mut impl BufRead) -> Result<&[u8], Fault> {
    loop {
        match source.fill_buf() {
            Ok([]) => return Ok(&[]),
            Ok(_) => return Ok(source.fill_buf()?),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
}

/// Counts lines as editors do: LF, CRLF and CR each end one.
struct Position {
    line: u64,
    after_cr: bool,
}

impl Position {
    fn advance(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.line += u64::from((byte == b'\r') | (byte == b'\n') & !self.after_cr);
            self.after_cr = byte == b'\r';
        }
    }
}
