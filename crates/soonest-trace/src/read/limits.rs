//! Bounds on the time and memory that reading a file can take.

/// How much the reader takes before it refuses a file.
///
/// ```
/// use soonest::trace::{Limits, Trace};
///
/// let mut limits = Limits::default();
/// limits.lines = 2;
/// let text = "op,time,id\nadd,1,a\nadd,2,b\n";
/// let error = Trace::read_within("example", text.as_bytes(), limits).unwrap_err();
/// assert_eq!(error.to_string(), "example:3: the file is over the limit of 2 lines");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The bytes in a row, with the line breaks in its quoted cells: 64 KiB.
    pub line_bytes: usize,
    /// The lines in the file, blank ones too: 100 million. More than 2<sup>30</sup> are never read.
    pub lines: u64,
    /// The bytes of text in the file: 16 GiB. A gzip that has grown over 100-fold gets a 64th of
    /// this, for real traces grow about 5-fold.
    pub text_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { line_bytes: 64 << 10, lines: 100_000_000, text_bytes: 16 << 30 }
    }
}
