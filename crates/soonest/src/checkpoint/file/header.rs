//! The start of a checkpoint file, which vouches for the rest. Its numbers are little-endian.
//!
//! ```text
//! 0               8         12              20        24
//! | "\x89soonest" | version | body's length | CRC-32  | body …
//! ```

use std::io::{self, Read, Write};
use std::vec::Vec;

use super::error::Cause;

/// The first byte is not ASCII, so that no tool takes the file for text.
const MAGIC: [u8; 8] = *b"\x89soonest";
/// The version of the file that is written. The values in the body have versions of their own.
pub(super) const VERSION: u32 = 2;

/// The version of a file, and the length and the checksum of its body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub(super) version: u32,
    len: u64,
    crc: u32,
}

impl Header {
    pub(super) const SIZE: u64 = 24;

    pub(super) fn write(self, mut file: impl Write) -> io::Result<()> {
        let Self { version, len, crc } = self;
        let fields = [&MAGIC[..], &version.to_le_bytes(), &len.to_le_bytes(), &crc.to_le_bytes()];
        file.write_all(&fields.concat())
    }

    pub(super) fn read(file: impl Read) -> Result<Self, Cause> {
        let mut bytes = Vec::new();
        file.take(Self::SIZE).read_to_end(&mut bytes)?;
        if !bytes.iter().zip(&MAGIC).all(|(byte, magic)| byte == magic) {
            return Err(Cause::NotACheckpoint);
        }
        let mut rest = bytes.as_slice();
        take::<8>(&mut rest)?;
        let version = u32::from_le_bytes(take(&mut rest)?);
        if !(1..=VERSION).contains(&version) {
            return Err(Cause::UnknownVersion(version));
        }
        let len = u64::from_le_bytes(take(&mut rest)?);
        Ok(Self { version, len, crc: u32::from_le_bytes(take(&mut rest)?) })
    }

    /// Checks this header against the one that the body would get now.
    pub(super) fn verify(self, found: Self) -> Result<(), Cause> {
        if found.len < self.len {
            Err(Cause::CUT_SHORT)
        } else if found.len > self.len {
            Err(Cause::Damaged("it is longer than it was written"))
        } else if found.crc != self.crc {
            Err(Cause::Damaged("its checksum does not match"))
        } else {
            Ok(())
        }
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Cause> {
    let (field, rest) = bytes.split_first_chunk().ok_or(Cause::CUT_SHORT)?;
    *bytes = rest;
    Ok(*field)
}

/// A writer that works out the header for what goes through it.
pub(super) struct Checksummed<W> {
    writer: W,
    len: u64,
    crc: crc32fast::Hasher,
}

impl<W> Checksummed<W> {
    pub(super) fn new(writer: W) -> Self {
        Self { writer, len: 0, crc: crc32fast::Hasher::new() }
    }

    pub(super) fn header(&self) -> Header {
        Header { version: VERSION, len: self.len, crc: self.crc.clone().finalize() }
    }
}

impl<W: Write> Write for Checksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes)?;
        self.len += written as u64;
        self.crc.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
