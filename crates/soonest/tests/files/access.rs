//! Who may read and write a file is the same after a save.

use std::fs::{self, Permissions};
use std::io::ErrorKind::PermissionDenied;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

use soonest::checkpoint::FileErrorKind::Io;
use soonest::checkpoint::{load, save};

use crate::{CHILD, scratch};

/// A user and a group without rights of their own.
const NOBODY: u32 = 65_534;

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// The owner, the group and the mode.
fn access(path: &Path) -> (u32, u32, u32) {
    let file = fs::metadata(path).unwrap();
    (file.uid(), file.gid(), file.mode() & 0o777)
}

fn is_root() -> bool {
    access(scratch().0.path()).0 == 0
}

/// Runs `body` on a path that `prepare` has seen, and not as root, whom no permission stops.
fn without_privileges(prepare: fn(&Path), body: fn(&Path)) {
    if let Some(path) = env::var_os(CHILD) {
        return body(&PathBuf::from(path));
    }
    let (folder, path) = scratch();
    prepare(&path);
    if !is_root() {
        return body(&path);
    }
    chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
    // The test itself may be where only root can get at it. `cp` copies it, since a file that is open
    // for writing in this process could not be run while another test starts a child.
    let copy = folder.path().join("test");
    assert!(
        Command::new("cp").arg(env::current_exe().unwrap()).arg(&copy).status().unwrap().success()
    );
    set_mode(&copy, 0o755);
    let mut command = Command::new(copy);
    command.args(["--exact", thread::current().name().unwrap()]).env(CHILD, &path);
    let output = command.uid(NOBODY).gid(NOBODY).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
}

#[test]
fn links_and_permissions_are_as_after_a_plain_write() {
    let (folder, path) = scratch();
    let [link, plain] = ["link", "plain"].map(|name| folder.path().join(name));
    symlink("model", &link).unwrap();
    fs::write(&plain, "").unwrap();
    save(&link, &1).unwrap();
    assert_eq!(access(&path), access(&plain));

    set_mode(&path, 0o640);
    save(&link, &2).unwrap();
    assert_eq!((link.is_symlink(), access(&path).2, load::<u8>(&path).unwrap()), (true, 0o640, 2));
}

#[test]
fn a_read_only_file_is_refused() {
    let (_folder, path) = scratch();
    save(&path, &1).unwrap();
    set_mode(&path, 0o444);
    assert_eq!(save(&path, &2).unwrap_err().kind(), Io(PermissionDenied));
    assert_eq!(load::<u8>(&path).unwrap(), 1);
}

#[test]
fn a_folder_that_cannot_be_listed_takes_a_file() {
    let body = |path: &Path| {
        set_mode(path.parent().unwrap(), 0o300);
        let saved = [1, 2].map(|value| save(path, &value).is_ok());
        set_mode(path.parent().unwrap(), 0o700);
        assert_eq!((saved, load::<u8>(path).unwrap()), ([true; 2], 2));
    };
    without_privileges(|_| {}, body);
}

/// Only root can make files of other users, so for anyone else the next three tests do nothing.
fn is_left_to_root() -> bool {
    let is_skipped = env::var_os(CHILD).is_none() && !is_root();
    if is_skipped {
        println!("skipped: this needs root");
    }
    is_skipped
}

fn make(path: &Path, (owner, group, mode): (u32, u32, u32)) {
    save(path, &1).unwrap();
    chown(path, Some(owner), Some(group)).unwrap();
    set_mode(path, mode);
}

#[test]
fn root_keeps_the_owner_and_the_group() {
    if is_left_to_root() {
        return;
    }
    let (_folder, path) = scratch();
    for before in [(NOBODY, NOBODY, 0o600), (0, 1234, 0o660)] {
        make(&path, before);
        save(&path, &2).unwrap();
        assert_eq!(access(&path), before);
    }
}

#[test]
fn a_group_that_cannot_be_kept_passes_its_rights_to_no_other() {
    if is_left_to_root() {
        return;
    }
    let body = |path: &Path| {
        save(path, &2).unwrap();
        assert_eq!(access(path), (NOBODY, NOBODY, 0o644));
    };
    without_privileges(|path| make(path, (NOBODY, 1234, 0o664)), body);
}

#[test]
fn a_file_that_only_another_user_may_write_is_refused() {
    if is_left_to_root() {
        return;
    }
    let body = |path: &Path| assert_eq!(save(path, &2).unwrap_err().kind(), Io(PermissionDenied));
    without_privileges(|path| make(path, (0, 0, 0o644)), body);
}
