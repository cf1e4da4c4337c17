//! A checkpoint file loads exactly or not at all.

#[cfg(unix)]
mod access;
mod attributes;
mod damage;
mod replacing;
mod values;

use std::ffi::CString;
use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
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

const SAMPLE: &[u8] = include_bytes!("version-2.checkpoint");

/// Tells a test that it is the child process, and where to save.
const CHILD: &str = "SOONEST_TEST_CHECKPOINT";

fn load_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FileError> {
    let (_folder, path) = scratch();
    fs::write(&path, bytes).unwrap();
    load(path)
}

#[test]
fn a_file_of_each_version_loads() {
    for bytes in [include_bytes!("version-1.checkpoint"), SAMPLE] {
        let (mut agenda, handle): Sample = load_bytes(bytes).unwrap();
        assert_eq!(agenda.remove(handle), Some(soonest::Event::new(0.1, 100.24899223431983)));
        assert_eq!(agenda.first_time(), Some(f64::INFINITY));
    }
}

/// Version 1 has the compact form of an address, and shows bytes as bytes. Release 0.2.0 wrote the file.
#[test]
fn values_of_version_1_load_in_the_form_that_they_had() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum Bytes {
        List(Vec<u8>),
        Raw(CString),
    }
    #[derive(Deserialize)]
    struct Flat {
        #[serde(flatten)]
        agenda: Agenda<()>,
    }

    let (address, bytes, flat): (SocketAddr, Bytes, Flat) =
        load_bytes(include_bytes!("version-1-forms.checkpoint")).unwrap();
    assert_eq!((address, bytes), (([10, 0, 0, 1], 80).into(), Bytes::Raw(c"raw".into())));
    assert_eq!(flat.agenda.first_time(), Some(7));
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
