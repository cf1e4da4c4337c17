//! Checkpoint files: a [`Header`] with a checksum, and then the value in CBOR.

mod decode;
mod encode;
mod error;
mod header;
mod replace;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use error::Cause;
pub use error::{FileError, FileErrorKind};
use header::{Checksummed, Header};

/// Files are read and written in pieces of this many bytes.
const BUFFER: usize = 64 << 10;

/// Saves a value to a file, from which [`load`] gets it back.
///
/// The value goes to a temporary file beside `path`. That is loaded back, synced to the disk, and
/// only then renamed. So whatever happens meanwhile, `path` holds the whole earlier file or a whole
/// new one that loads. A process that is killed may leave the temporary file behind; its name starts
/// with `.soonest-`.
///
/// Whatever comes back exactly through serde_json comes back exactly from here, or is refused. So do
/// NaN, infinities, and maps with keys of any type.
///
/// Loading it back takes the memory for a second copy of the value. [`save_unverified`] does without.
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
/// If the file is read-only or cannot be written, or the value fails to serialize or to load back.
/// Nothing that is nested over 255 deep loads. `Some(None)` and `Some(())` are refused too, since they
/// would load as `None`. After an error, the earlier file is still there.
pub fn save<T: Serialize + DeserializeOwned>(
    path: impl AsRef<Path>,
    value: &T,
) -> Result<(), FileError> {
    let path = path.as_ref();
    let write_and_verify = |mut file: &File| {
        write(file, value)?;
        file.rewind()?;
        read::<T>(file).map(drop).map_err(Cause::in_loading_back)
    };
    replace::replace(path, write_and_verify).map_err(|cause| cause.error("save", path))
}

/// As [`save`], but without loading the new file back. So it may replace a good file by one that does
/// not load.
///
/// It is for a borrowed view of a model, which is not `Deserialize`, and for a model that is too
/// large to hold twice.
///
/// ```
/// use soonest::{Queue, checkpoint};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("model.checkpoint");
///
/// let queue = Queue::<&str>::from([(30, "timeout")]);
/// checkpoint::save_unverified(&path, &("first run", &queue))?;
///
/// let (name, queue): (String, Queue<String>) = checkpoint::load(&path)?;
/// assert_eq!((name.as_str(), queue.first_time()), ("first run", Some(30)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Those of [`save`], but for the ones that only loading shows.
pub fn save_unverified<T: Serialize + ?Sized>(
    path: impl AsRef<Path>,
    value: &T,
) -> Result<(), FileError> {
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
    let value = File::open(path).map_err(Cause::Io).and_then(|file| read(&file));
    value.map_err(|cause| cause.error("load", path))
}

fn write<T: Serialize + ?Sized>(mut file: &File, value: &T) -> Result<(), Cause> {
    file.seek(SeekFrom::Start(Header::SIZE))?;
    let mut body = BufWriter::with_capacity(BUFFER, Checksummed::new(file));
    encode::encode(value, &mut body)?;
    body.flush()?;
    file.rewind()?;
    Ok(body.get_ref().header().write(file)?)
}

fn read<T: DeserializeOwned>(file: &File) -> Result<T, Cause> {
    let mut file = BufReader::with_capacity(BUFFER, file);
    let header = Header::read(&mut file)?;
    let mut body = Checksummed::new(io::sink());
    io::copy(&mut file, &mut body)?;
    header.verify(body.header())?;

    file.seek(SeekFrom::Start(Header::SIZE))?;
    let value = decode::decode(header.version, &mut file)?;
    if file.fill_buf()?.is_empty() { Ok(value) } else { Err(Cause::other_type()) }
}
