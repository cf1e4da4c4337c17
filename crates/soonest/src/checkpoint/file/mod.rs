//! Checkpoint files: a [`Header`] with a checksum, and then the value in CBOR.

mod error;
mod exact;
mod header;
mod replace;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;
use std::vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use error::Cause;
pub use error::{FileError, FileErrorKind};
use exact::Exact;
use header::{Checksummed, Header};

/// Files are read and written in pieces of this many bytes.
const BUFFER: usize = 64 << 10;

/// Saves a value to a file, from which [`load`] gets it back exactly.
///
/// The value goes to a temporary file beside `path`, which is synced to the disk and then renamed.
/// So whatever happens meanwhile, `path` holds the whole earlier file or the whole new one. A
/// process that is killed may leave the temporary file behind; its name starts with `.soonest-`.
///
/// ```
/// use soonest::{Agenda, Handle, checkpoint};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("model.checkpoint");
///
/// let mut agenda = Agenda::<String>::new();
/// let timeout = agenda.add(30, "timeout".into());
/// checkpoint::save(&path, &(agenda, timeout))?;
///
/// let (mut agenda, timeout): (Agenda<String>, Handle) = checkpoint::load(&path)?;
/// assert_eq!(agenda.cancel(timeout).unwrap(), "timeout");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the file cannot be written, the value fails to serialize, or it would not load as it is. That
/// is so of values nested over 255 deep, and of `Some(None)` and `Some(())`, which CBOR cannot tell
/// from `None`.
pub fn save<T: Serialize + ?Sized>(path: impl AsRef<Path>, value: &T) -> Result<(), FileError> {
    let path = path.as_ref();
    replace::replace(path, |file| write(file, value)).map_err(|cause| cause.error("save", path))
}

/// Loads the value that [`save`] wrote. The whole file is verified before any of it is decoded.
///
/// # Errors
///
/// If the file cannot be read, is no checkpoint file, is of an unknown version, is damaged or cut
/// short, or holds a value that does not load as a `T`.
pub fn load<T: DeserializeOwned>(path: impl AsRef<Path>) -> Result<T, FileError> {
    let path = path.as_ref();
    read(path).map_err(|cause| cause.error("load", path))
}

fn write<T: Serialize + ?Sized>(mut file: &File, value: &T) -> Result<(), Cause> {
    file.seek(SeekFrom::Start(Header::SIZE))?;
    let mut body = BufWriter::with_capacity(BUFFER, Checksummed::new(file));
    ciborium::into_writer(&Exact::new(value), &mut body)?;
    body.flush()?;
    file.rewind()?;
    Ok(body.get_ref().header().write(file)?)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Cause> {
    let mut file = BufReader::with_capacity(BUFFER, File::open(path)?);
    let header = Header::read(&mut file)?;
    let mut body = Checksummed::new(io::sink());
    io::copy(&mut file, &mut body)?;
    header.verify(body.header())?;

    // Some types can be decoded only from a string that fits in here. The pages that no string
    // reaches are never touched, and so take no memory.
    let mut scratch = vec![0; usize::try_from(header.len).map_err(io::Error::other)?];
    file.seek(SeekFrom::Start(Header::SIZE))?;
    let value = ciborium::de::from_reader_with_buffer(&mut file, &mut scratch)?;
    if file.fill_buf()?.is_empty() { Ok(value) } else { Err(Cause::other_type()) }
}
