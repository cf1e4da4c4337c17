//! Finds the header, and with it the separator and the order of the columns.

use std::io::BufRead;

use super::rows::{COMMENT, Dialect, Row, Rows};
use super::{Fault, Limits, Located, quote};

const NAMES: [&str; 4] = ["op", "time", "priority", "id"];
const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is among this many lines with text on them. Those above it are a title.
const LINES_SEARCHED: usize = 100;

/// What a file's header says.
pub(super) struct Columns {
    /// The header's line.
    pub(super) line: u64,
    pub(super) separator: u8,
    width: usize,
    /// Where each of [`NAMES`] is.
    places: [Option<usize>; 4],
}

/// Why a row is not the header.
pub(super) struct Mismatch {
    /// How many of [`NAMES`] it has.
    known: usize,
    fault: Fault,
}

impl Columns {
    /// Reads whole lines from `rows`, up to the header. That may start with `#`, as NumPy's does.
    pub(super) fn find(rows: &mut Rows<impl BufRead>) -> Result<Self, Located> {
        // What to say if no line will do: the fault of the first that came closest.
        let mut closest = (0, (1, Fault::Empty));
        let mut binary_line = None;
        for _ in 0..LINES_SEARCHED {
            let Some(row) = rows.next()? else { break };
            if row.is_binary() {
                binary_line.get_or_insert(row.line);
                continue;
            }
            if closest.0 == 0 {
                closest = (1, (row.line, Fault::NoHeader(quote(row.whole()))));
            }
            let text = row.whole().strip_prefix(&[COMMENT]).unwrap_or(row.whole());
            for separator in SEPARATORS {
                let mut line =
                    Rows::new(text, Limits { line_bytes: usize::MAX, ..Limits::default() });
                line.set_dialect(Dialect { separator, has_comments: false });
                let Ok(Some(header)) = line.next() else { continue };
                match Self::named_by(&header, separator) {
                    Ok(columns) => return Ok(Self { line: row.line, ..columns }),
                    Err(Mismatch { known, fault }) if known > closest.0 => {
                        closest = (known, (row.line, fault));
                    }
                    Err(_) => {}
                }
            }
        }
        Err(binary_line.map_or(closest.1, |line| (line, Fault::NotText)))
    }

    /// Takes `row` as a header. Each name must be in one place, but `priority` may be in none.
    pub(super) fn named_by(row: &Row<'_>, separator: u8) -> Result<Self, Mismatch> {
        let found = NAMES.map(|name| {
            let is_named = |&index: &usize| row.cell(index).eq_ignore_ascii_case(name.as_bytes());
            (0..row.len()).filter(is_named).collect::<Vec<_>>()
        });
        let known = found.iter().filter(|places| !places.is_empty()).count();
        for (name, places) in NAMES.into_iter().zip(&found) {
            let fault = match places.len() {
                0 if name != "priority" => Fault::MissingColumn(name),
                0 | 1 => continue,
                _ => Fault::RepeatedColumn(name),
            };
            return Err(Mismatch { known, fault });
        }
        let places = found.map(|places| places.first().copied());
        Ok(Self { line: row.line, separator, width: row.len(), places })
    }

    /// How the rows below are written. Only if `op` comes first can `#` not start a value, as it
    /// does in the id `#7` and in a spreadsheet's `#N/A`.
    pub(super) fn dialect(&self) -> Dialect {
        let [op, ..] = self.places;
        Dialect { separator: self.separator, has_comments: op == Some(0) }
    }

    /// The row's op, time, priority and id.
    pub(super) fn pick<'a>(&self, row: &Row<'a>) -> Result<[&'a [u8]; 4], Fault> {
        if (self.width..row.len()).any(|index| !row.cell(index).is_empty()) {
            return Err(Fault::TooManyCells(self.width));
        }
        Ok(self.places.map(|place| place.map_or(&[][..], |index| row.cell(index))))
    }
}
