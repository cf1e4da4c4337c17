//! Replaces a file atomically and durably: write beside it, sync, rename, and sync the folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

/// Puts what `write` writes at `path`. If that fails, the earlier file is untouched.
pub(super) fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&File) -> Result<(), E>,
) -> Result<(), E> {
    let (path, permissions) = resolve(path)?;
    let folder = path.parent().ok_or_else(not_a_file)?;
    // Left to itself, tempfile would make a file that only its owner can read.
    let create = |path: &Path| File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(".soonest-").make_in(folder, create)?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    write(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map_err(io::Error::from)?;
    // Only Unix can open a folder, and there a rename is not durable until the folder is synced.
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

/// The file that writing to `path` would change, and its permissions if it exists.
fn resolve(path: &Path) -> io::Result<(PathBuf, Option<fs::Permissions>)> {
    match fs::metadata(path) {
        Ok(file) if file.is_file() => Ok((fs::canonicalize(path)?, Some(file.permissions()))),
        // A rename would take the place of a device or a pipe, instead of writing to it.
        Ok(_) => Err(not_a_file()),
        Err(error) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => resolve(&path.with_file_name("").join(target)),
            Err(_) => Ok((path::absolute(path)?, None)),
        },
        Err(error) => Err(error),
    }
}

fn not_a_file() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "it is not a regular file")
}
