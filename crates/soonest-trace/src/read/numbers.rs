//! Parses the cells that hold times and priorities.

use std::num::IntErrorKind;

use soonest_core::{Priority, Time};

use super::decimal::Decimal;
use super::spellings::Spellings;
use super::{Fault, Located, quote};
use crate::{Action, Op, TimeKind};

/// Whether a cell is empty, or has what R, Python or a database writes for no value.
pub(super) fn is_blank(cell: &[u8]) -> bool {
    ["", "NA", "NaN", "None", "null"].iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Takes a whole number that is written as a float too: data frames save `3.0`, R saves `1e+05`,
/// and NumPy `3.000000e+00`.
pub(super) fn parse_priority(cell: &[u8]) -> Result<Priority, Fault> {
    let parse_float = |text: &str| {
        let float: f64 = text.replace(',', ".").parse().ok()?;
        let whole = float as Priority;
        let is_exact =
            f64::from(whole) == float && Decimal::of(text) == Decimal::of(&whole.to_string());
        // `1.000` may be a thousand.
        (is_exact && !is_grouped(text)).then_some(whole)
    };
    let parse = |text: &str| text.parse().ok().or_else(|| parse_float(text));
    str::from_utf8(cell).ok().and_then(parse).ok_or_else(|| Fault::BadPriority(quote(cell)))
}

/// Turns a file's times into keys of the narrowest [`TimeKind`] that holds all so far.
#[derive(Default)]
pub(super) struct Times {
    kind: TimeKind,
    /// The line of the time that called for `kind`.
    widened: u64,
    /// The first integer that is no `i64`, and its line.
    beyond_i64: Option<(i128, u64)>,
    /// The first integer that is no `f64`, and its line.
    beyond_f64: Option<(i128, u64)>,
    mark: DecimalMark,
    /// It is empty until `kind` is `F64`.
    pub(super) spellings: Spellings,
}

impl Times {
    pub(super) fn new(separator: u8) -> Self {
        let mark = DecimalMark { point_may_group: separator == b';', ..DecimalMark::default() };
        Self { mark, ..Self::default() }
    }

    /// The key of the time in `cell`. If that needs a wider kind, `earlier` get new keys too.
    pub(super) fn key(&mut self, cell: &[u8], line: u64, earlier: &mut [Op]) -> Result<u64, Fault> {
        let text = str::from_utf8(cell).map_err(|_| Fault::NotANumber(quote(cell)))?;
        if let Some(magnitude) = text.strip_prefix('\u{2212}') {
            // Some locales write a true minus sign.
            return self.key(format!("-{magnitude}").as_bytes(), line, earlier);
        }
        let key = match text.parse::<i128>() {
            Ok(integer) if (i64::MIN.into()..=u64::MAX.into()).contains(&integer) => {
                if integer.unsigned_abs() >> f64::MANTISSA_DIGITS != 0 {
                    self.note_large(integer, line);
                }
                if integer < 0 {
                    self.widen(TimeKind::I64, line, earlier)?;
                }
                integer_key(integer, self.kind)
            }
            Err(error) if *error.kind() == IntErrorKind::InvalidDigit => {
                let key = self.mark.parse(text, line)?.to_key();
                self.widen(TimeKind::F64, line, earlier)?;
                key.map_err(|_| Fault::NotANumber(quote(cell)))?
            }
            _ => return Err(Fault::TimeOutOfRange(quote(cell))),
        };
        self.check_integers()?;
        if self.kind == TimeKind::F64 {
            self.spellings.note(key, text)?;
        }
        Ok(key)
    }

    pub(super) fn finish(self) -> Result<TimeKind, Located> {
        match self.mark.doubt {
            Some(doubt) if !self.mark.proven => Err(doubt),
            _ => Ok(self.kind),
        }
    }

    fn note_large(&mut self, integer: i128, line: u64) {
        if integer > i64::MAX.into() {
            self.beyond_i64.get_or_insert((integer, line));
        }
        if integer as f64 as i128 != integer {
            self.beyond_f64.get_or_insert((integer, line));
        }
    }

    /// Fails if the kind of time cannot hold every integer so far.
    fn check_integers(&self) -> Result<(), Fault> {
        let (lost, beside) = match self.kind {
            TimeKind::U64 => return Ok(()),
            TimeKind::I64 => (self.beyond_i64, "negative"),
            TimeKind::F64 => (self.beyond_f64, "float"),
        };
        lost.map_or(Ok(()), |(integer, line)| {
            Err(Fault::InexactInteger { integer, line, beside, beside_line: self.widened })
        })
    }

    fn widen(&mut self, kind: TimeKind, line: u64, earlier: &mut [Op]) -> Result<(), Fault> {
        if kind <= self.kind {
            return Ok(());
        }
        let signed = self.kind == TimeKind::I64;
        (self.kind, self.widened) = (kind, line);
        self.check_integers()?;
        for op in earlier {
            let integer = if signed { i64::from_key(op.key).into() } else { op.key.into() };
            op.key = integer_key(integer, kind);
            match (kind, op.action()) {
                (TimeKind::F64, Action::Add) => {
                    self.spellings.note(op.key, &integer.to_string())?
                }
                (TimeKind::F64, Action::Remove) => self.spellings.forget_before(op.key),
                _ => {}
            }
        }
        Ok(())
    }
}

fn integer_key(integer: i128, kind: TimeKind) -> u64 {
    let key = match kind {
        TimeKind::U64 => (integer as u64).to_key(),
        TimeKind::I64 => (integer as i64).to_key(),
        TimeKind::F64 => (integer as f64).to_key(),
    };
    key.expect("every integer has a key")
}

/// A file's floats all have a decimal point, or all a decimal comma.
///
/// `1,234` may also be an integer with its thousands grouped, and so may `1.234` between
/// semicolons. Such times stand only if another, like `0,5`, proves that the mark is a decimal one.
#[derive(Default)]
struct DecimalMark {
    point_may_group: bool,
    is_comma: Option<bool>,
    proven: bool,
    /// The first time that may be grouped.
    doubt: Option<Located>,
}

impl DecimalMark {
    fn parse(&mut self, text: &str, line: u64) -> Result<f64, Fault> {
        let cell = || quote(text.as_bytes());
        let is_comma = text.contains(',');
        let parsed = if is_comma { text.replace(',', ".").parse() } else { text.parse::<f64>() };
        let has_digits = || text.contains(|c: char| c.is_ascii_digit());
        let time = match parsed {
            Ok(time) if time.is_infinite() && has_digits() => Err(Fault::TimeOutOfRange(cell())),
            Ok(time) => Ok(time),
            Err(_) if is_grouped(text) => Err(Fault::GroupedTime(cell())),
            Err(_) => Err(Fault::NotANumber(cell())),
        }?;
        if is_comma || text.contains('.') {
            if *self.is_comma.get_or_insert(is_comma) != is_comma {
                return Err(Fault::AmbiguousTime(cell()));
            }
            if (is_comma || self.point_may_group) && is_grouped(text) {
                self.doubt.get_or_insert_with(|| (line, Fault::AmbiguousTime(cell())));
            } else {
                self.proven = true;
            }
        }
        Ok(time)
    }
}

/// Whether `text` starts as a number with its thousands grouped does.
fn is_grouped(text: &str) -> bool {
    let mut groups =
        text.trim_start_matches(['+', '-']).split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']);
    let digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().filter(digits).is_some_and(|g| matches!(g.len(), 1..=3) && !g.starts_with('0'))
        && groups.next().filter(digits).is_some_and(|group| group.len() == 3)
}
