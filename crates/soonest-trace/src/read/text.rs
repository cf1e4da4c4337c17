//! Turns a file's bytes into its text: unzips them, and decodes them as UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read, Take};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{Fault, Limits};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Unzips `source` if it is a gzip, and honours its byte-order mark if it has one.
pub(super) fn decode(source: &mut dyn Read, limits: Limits) -> io::Result<impl BufRead> {
    let mut start = Vec::new();
    source.take(2).read_to_end(&mut start)?;
    let is_gzip = start == GZIP_MAGIC;
    // `Take` is there to count the bytes.
    let source = Cursor::new(start).chain(source).take(u64::MAX);
    let source =
        if is_gzip { Source::Gzip(MultiGzDecoder::new(source)) } else { Source::Plain(source) };
    let bytes = Bounded { source, given: 0, limit: limits.text_bytes };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(BufReader::with_capacity(64 << 10, text))
}

enum Source<R> {
    Plain(Take<R>),
    Gzip(MultiGzDecoder<Take<R>>),
}

/// Gives the unzipped bytes, up to [`Limits::text_bytes`].
struct Bounded<R> {
    source: Source<R>,
    given: u64,
    limit: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, source) = match &mut self.source {
            Source::Plain(source) => (source.read(buffer)?, &*source),
            Source::Gzip(gzip) => (gzip.read(buffer).map_err(explain_gzip)?, gzip.get_ref()),
        };
        let taken = u64::MAX - source.limit();
        self.given += count as u64;
        if self.given > self.limit {
            return Err(io::Error::other(Fault::TooMuchText(self.limit)));
        }
        if self.given > self.limit / 64 && self.given / 100 > taken {
            return Err(io::Error::other(Fault::GrowsTooMuch(self.limit / 64)));
        }
        Ok(count)
    }
}

fn explain_gzip(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other(Fault::TruncatedGzip),
        io::ErrorKind::InvalidInput => io::Error::other(Fault::DamagedGzip(error)),
        _ => error,
    }
}
