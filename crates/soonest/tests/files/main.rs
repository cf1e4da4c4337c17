//! A checkpoint file loads exactly or not at all.

mod damage;
mod replacing;
mod values;

use std::fs;
use std::path::PathBuf;

use soonest::checkpoint::{FileError, load, save};
use soonest::{Agenda, Handle};
use tempfile::TempDir;

/// A path in a folder of its own, which is deleted with the first of the two.
fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    (folder, path)
}

type Sample = (Agenda<f64, f64>, Handle);

const SAMPLE: &[u8] = include_bytes!("version-1.checkpoint");

fn load_bytes(bytes: &[u8]) -> Result<Sample, FileError> {
    let (_folder, path) = scratch();
    fs::write(&path, bytes).unwrap();
    load(path)
}

#[test]
fn a_file_of_version_1_loads() {
    let (mut agenda, handle) = load_bytes(SAMPLE).unwrap();
    assert_eq!(agenda.remove(handle), Some(soonest::Event::new(0.1, 100.24899223431983)));
    assert_eq!(agenda.first_time(), Some(f64::INFINITY));
}

#[test]
fn what_is_written_is_the_sample() {
    let mut agenda = Agenda::new().with_identity(1);
    agenda.add(f64::INFINITY, 1.25);
    let handle = agenda.add(0.1, 100.24899223431983);
    let (_folder, path) = scratch();
    save::<Sample>(&path, &(agenda, handle)).unwrap();
    assert_eq!(fs::read(path).unwrap(), SAMPLE);
}
