//! Replaces a file atomically and durably: write beside it, sync, rename, and sync the folder.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

/// Puts what `write` writes at `path`. If this returns an error, the earlier file is untouched.
pub(super) fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&File) -> Result<(), E>,
) -> Result<(), E> {
    let (path, earlier) = resolve(path)?;
    let folder = path.parent().ok_or_else(not_a_file)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".soonest-");
    let temporary = match earlier {
        Some(earlier) => {
            check_writable(&path, &earlier)?;
            let temporary = builder.make_in(folder, create_private)?;
            copy_access(&earlier, temporary.as_file())?;
            temporary
        }
        None => builder.make_in(folder, |path| File::create_new(path))?,
    };
    write(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    // On Windows this can replace a file that is open for reading, which `persist` cannot.
    let mut temporary = temporary.into_temp_path();
    fs::rename(&temporary, &path)?;
    temporary.disable_cleanup(true);
    // The rename is durable once the folder is synced. Not every folder can be, and by now the file is
    // replaced, so that is no error. At worst, a power cut brings back the whole earlier file.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// The file that writing to `path` would change, and its metadata if it exists.
fn resolve(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    match fs::metadata(path) {
        Ok(file) if file.is_file() => Ok((fs::canonicalize(path)?, Some(file))),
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

/// A rename asks only for the right to change the folder, so this asks for the right to the file.
fn check_writable(path: &Path, file: &Metadata) -> io::Result<()> {
    // The system would let root write to it all the same.
    if file.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path).map(drop)
}

/// Makes a file that only its owner can open. Whoever has opened a file can read it for good.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create_new(true).open(path)
}

/// Gives a new file the owner, the group and the permissions of an earlier one, as far as it may.
#[cfg(unix)]
fn copy_access(earlier: &Metadata, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    // Only a member can give a file to a group.
    _ = fchown(new, None, Some(earlier.gid()));
    let mut mode = earlier.mode() & 0o777;
    if new.metadata()?.gid() != earlier.gid() {
        // Some users move between the group and the others, so both get only what both had.
        let shared = mode >> 3 & mode & 0o007;
        mode = mode & 0o700 | shared << 3 | shared;
    }
    new.set_permissions(fs::Permissions::from_mode(mode))?;
    // Only root can give a file to another user.
    _ = fchown(new, Some(earlier.uid()), None);
    Ok(())
}

/// A new file has what its folder gives it.
#[cfg(not(unix))]
fn copy_access(_earlier: &Metadata, _new: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::MetadataExt;

    #[test]
    fn a_replacement_is_private_from_its_first_moment() {
        let folder = tempfile::tempdir().unwrap();
        let file = super::create_private(&folder.path().join("new")).unwrap();
        assert_eq!(file.metadata().unwrap().mode() & 0o077, 0);
    }
}
