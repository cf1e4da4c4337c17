//! Finds the header, and with it the separator and the order of the columns.

use std::io::BufRead;

use super::rows::{Row, Rows};
use super::{Fault, Limits, Located, quote};

const NAMES: [&str; 4] = ["op", "time", "priority", "id"];
const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is among this many lines with text on them. Those above it are a title.
const LINES_SEARCHED: usize = 100;

pub(super) struct Columns {
    /// The header's line.
    pub(super) line: u64,
    pub(super) separator: u8,
    width: usize,
    /// Where each of [`NAMES`] is.
    places: [Option<usize>; 4],
}

impl Columns {
    /// Reads `rows` up to the header, and leaves them split at its separator.
    pub(super) fn find(rows: &mut Rows<impl BufRead>) -> Result<Self, Located> {
        // What to say if no line will do: the fault of the first that came closest.
        let mut closest = (0, (1, Fault::Empty));
        for _ in 0..LINES_SEARCHED {
            let Some(row) = rows.next()? else { break };
            if closest.0 == 0 {
                closest = (1, (row.line, Fault::NoHeader(quote(row.whole()))));
            }
            for separator in SEPARATORS {
                let limits = Limits { line_bytes: usize::MAX, ..Limits::default() };
                let mut line = Rows::new(row.whole(), limits);
                line.split_at(separator);
                let Ok(Some(header)) = line.next() else { continue };
                let found = NAMES.map(|name| {
                    let is_named =
                        |&i: &usize| header.cell(i).eq_ignore_ascii_case(name.as_bytes());
                    (0..header.len()).filter(is_named).collect::<Vec<_>>()
                });
                let known = found.iter().filter(|places| !places.is_empty()).count();
                match check(&found) {
                    Ok(places) => {
                        let (line, width) = (row.line, header.len());
                        rows.split_at(separator);
                        return Ok(Self { line, separator, width, places });
                    }
                    Err(fault) if known > closest.0 => closest = (known, (row.line, fault)),
                    Err(_) => {}
                }
            }
        }
        Err(closest.1)
    }

    /// The row's op, time, priority and id.
    pub(super) fn pick<'a>(&self, row: &Row<'a>) -> Result<[&'a [u8]; 4], Fault> {
        if (self.width..row.len()).any(|index| !row.cell(index).is_empty()) {
            return Err(Fault::TooManyCells(self.width));
        }
        Ok(self.places.map(|place| place.map_or(&[][..], |index| row.cell(index))))
    }
}

/// Each name must be in one place, but for `priority`, which may be in none.
fn check(found: &[Vec<usize>; 4]) -> Result<[Option<usize>; 4], Fault> {
    for (name, places) in NAMES.into_iter().zip(found) {
        match places.len() {
            0 if name != "priority" => return Err(Fault::MissingColumn(name)),
            0 | 1 => {}
            _ => return Err(Fault::RepeatedColumn(name)),
        }
    }
    Ok(found.each_ref().map(|places| places.first().copied()))
}
