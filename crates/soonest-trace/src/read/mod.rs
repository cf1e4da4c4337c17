//! Reads a file into a [`Trace`], and checks it on the way.
//!
//! ```text
//! bytes --text--> UTF-8 --rows--> cells --header, numbers, here--> operations --order--> Trace
//! ```

mod decimal;
mod error;
mod header;
mod limits;
mod numbers;
mod order;
mod rows;
mod spellings;
mod text;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use soonest_core::Priority;

pub use self::error::{Fault, ReadError};
use self::error::{Located, quote};
use self::header::Columns;
pub use self::limits::Limits;
use self::numbers::{Times, is_blank, parse_priority};
use self::rows::{COMMENT, Rows};
use crate::trace::Lines;
use crate::{Action, Op, Trace};

impl Trace {
    /// Reads and checks the file at `path`, gzip'd or not, within the default [`Limits`].
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is wrong. The error has its name, the line and the cause.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let name = path.as_ref().display().to_string();
        match File::open(path) {
            Ok(file) => Self::read(&name, file),
            Err(error) => Err(ReadError::new(&name, None, Fault::Io(error))),
        }
    }

    /// As [`open`](Self::open), from any source, which need not be buffered. Errors call it `name`.
    pub fn read(name: &str, source: impl Read) -> Result<Self, ReadError> {
        Self::read_within(name, source, Limits::default())
    }

    /// As [`read`](Self::read), within other limits.
    pub fn read_within(
        name: &str,
        mut source: impl Read,
        limits: Limits,
    ) -> Result<Self, ReadError> {
        read(name, &mut source, limits)
            .map_err(|(line, fault)| ReadError::new(name, Some(line), fault))
    }
}

fn read(name: &str, source: &mut dyn Read, limits: Limits) -> Result<Trace, Located> {
    let text = text::decode(source, limits).map_err(|error| (1, error.into()))?;
    let mut rows = Rows::new(text, limits);
    let mut columns = Columns::find(&mut rows)?;
    rows.set_dialect(columns.dialect());
    let mut builder = Builder { times: Times::new(columns.separator), ..Builder::default() };
    while let Some(row) = rows.next()? {
        // What was found may be a comment that lists the columns, above the header itself.
        if builder.ops.is_empty()
            && let Ok(header) = Columns::named_by(&row, columns.separator)
        {
            columns = header;
            rows.set_dialect(columns.dialect());
            continue;
        }
        let Err(fault) = columns.pick(&row).and_then(|cells| builder.push(row.line, cells)) else {
            continue;
        };
        if !row.cell(0).starts_with(&[COMMENT]) {
            return Err((row.line, fault));
        }
        // Above the first operation, such a line without an operation is still part of the title.
        if !(builder.ops.is_empty() && matches!(fault, Fault::UnknownOp(_))) {
            return Err((row.line, Fault::NotAComment(Box::new(fault))));
        }
    }
    let Builder { mut ops, lines, times, .. } = builder;
    if ops.is_empty() {
        return Err((columns.line, Fault::NoRows));
    }
    let time_kind = times.finish()?;
    let other_ties = order::check(&ops, &lines, time_kind)?;
    if other_ties > 0 {
        order::settle_ties(&mut ops);
    }
    ops.shrink_to_fit();
    Ok(Trace { name: name.to_owned(), ops, lines, time_kind, other_ties })
}

/// The operations so far, each of which concerns an event that was pending, or adds a new one.
#[derive(Default)]
struct Builder {
    ops: Vec<Op>,
    lines: Lines,
    times: Times,
    adds: u32,
    /// For the file's id of each pending event, the index of its add.
    pending: HashMap<Box<[u8]>, usize>,
}

impl Builder {
    fn push(&mut self, line: u64, [op, time, priority, id]: [&[u8]; 4]) -> Result<(), Fault> {
        let action = [Action::Add, Action::Remove, Action::Cancel]
            .into_iter()
            .find(|action| op.eq_ignore_ascii_case(action.name().as_bytes()))
            .ok_or_else(|| match (op, time, id) {
                (b"a" | b"r" | b"c", b"", b"") => Fault::CutShort,
                _ => Fault::UnknownOp(quote(op)),
            })?;
        if id.is_empty() {
            return Err(Fault::EmptyCell("id"));
        }
        let has_time = if action == Action::Add { !time.is_empty() } else { !is_blank(time) };
        let key = has_time.then(|| self.times.key(time, line, &mut self.ops)).transpose()?;
        let priority = (!is_blank(priority)).then(|| parse_priority(priority)).transpose()?;
        let op = match action {
            Action::Add => self.add(key, priority, id)?,
            Action::Remove | Action::Cancel => self.take(action, key, priority, id)?,
        };
        if action == Action::Remove {
            self.times.spellings.forget_before(op.key());
        }
        self.lines.push(self.ops.len(), line);
        self.ops.push(op);
        Ok(())
    }

    fn add(
        &mut self,
        key: Option<u64>,
        priority: Option<Priority>,
        id: &[u8],
    ) -> Result<Op, Fault> {
        let key = key.ok_or(Fault::EmptyCell("time"))?;
        if let Some(index) = self.pending.insert(id.into(), self.ops.len()) {
            return Err(Fault::AlreadyPending { id: quote(id), added: self.lines.get(index) });
        }
        self.adds += 1;
        Ok(Op::new(Action::Add, key, priority.unwrap_or(Priority::MAX), self.adds - 1))
    }

    /// A removal or a cancel need not repeat its event's time and priority, but must not change them.
    fn take(
        &mut self,
        action: Action,
        key: Option<u64>,
        priority: Option<Priority>,
        id: &[u8],
    ) -> Result<Op, Fault> {
        let index =
            self.pending.remove(id).ok_or_else(|| Fault::NotPending { action, id: quote(id) })?;
        let add = self.ops[index];
        let changed =
            |column| Fault::Changed { id: quote(id), column, added: self.lines.get(index) };
        if key.is_some_and(|key| key != add.key()) {
            return Err(changed("time"));
        }
        if priority.is_some_and(|priority| priority != add.priority()) {
            return Err(changed("priority"));
        }
        Ok(Op::new(action, add.key(), add.priority(), add.id()))
    }
}
