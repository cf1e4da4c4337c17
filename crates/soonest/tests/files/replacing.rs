//! Whatever happens during a save, the earlier file stays good.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde::{Deserialize, Serialize, Serializer, ser};
use soonest::checkpoint::FileErrorKind::{Io, Value};
use soonest::checkpoint::{load, save, save_unverified};

use crate::{CHILD, scratch};

/// A megabyte, and then whatever `interrupt` does.
fn interrupted(interrupt: fn() -> &'static str) -> impl Serialize {
    struct Interruption(fn() -> &'static str);

    impl Serialize for Interruption {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(ser::Error::custom(self.0()))
        }
    }
    ("x".repeat(1 << 20), Interruption(interrupt))
}

#[track_caller]
fn assert_holds_only(path: &Path, expected: &str) {
    assert_eq!(load::<String>(path).unwrap(), expected);
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_save_replaces_the_file_unless_the_value_fails() {
    let (_folder, path) = scratch();
    save_unverified(&path, "a long first value").unwrap();
    save_unverified(&path, "earlier").unwrap();
    let error = save_unverified(&path, &interrupted(|| "no such state")).unwrap_err();
    assert_eq!(error.kind(), Value);
    assert_eq!(error.to_string(), format!("cannot save {}: no such state", path.display()));
    assert_holds_only(&path, "earlier");
}

#[test]
fn a_value_that_would_not_load_leaves_the_earlier_file() {
    #[derive(Serialize, Deserialize)]
    struct Skipped {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        waiting: Vec<u8>,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Wide { id: u128 },
    }

    let (_folder, path) = scratch();
    save_unverified(&path, "earlier").unwrap();
    for (saved, cause) in [
        (save(&path, &Skipped { waiting: Vec::new() }), "missing field `waiting`"),
        (save(&path, &Tagged::Wide { id: 1 }), "u128 is not supported"),
    ] {
        let error = saved.unwrap_err();
        assert_eq!(error.kind(), Value);
        assert!(
            error.to_string().ends_with(&format!("the value would not load: {cause}")),
            "{error}"
        );
    }
    assert_holds_only(&path, "earlier");
}

#[test]
fn a_kill_during_a_save_leaves_the_earlier_file() {
    if let Some(path) = env::var_os(CHILD) {
        let wait_for_the_kill = || {
            eprintln!("halfway");
            io::stdin().read_line(&mut String::new()).unwrap();
            "not killed"
        };
        return save_unverified(path, &interrupted(wait_for_the_kill)).unwrap();
    }
    let (_folder, path) = scratch();
    save_unverified(&path, "earlier").unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["a_kill_during_a_save", "--nocapture"]).env(CHILD, &path);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let said = BufReader::new(child.stderr.as_mut().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(said.unwrap().unwrap(), "halfway");
    assert_eq!(load::<String>(&path).unwrap(), "earlier");
}

/// A limit on the size of files makes a write fail halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn running_out_of_room_is_an_error_and_leaves_the_earlier_file() {
    if let Some(path) = env::var_os(CHILD) {
        // The smaller value meets the limit only when the buffer is flushed.
        for len in [10_000, 1_000_000] {
            let error = save(&path, &"x".repeat(len)).unwrap_err();
            assert_eq!(error.kind(), Io(io::ErrorKind::FileTooLarge));
        }
        return;
    }
    let (_folder, path) = scratch();
    save_unverified(&path, "earlier").unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", r#"trap '' XFSZ; ulimit -f 1; exec "$0" running_out_of_room"#]);
    let output = command.arg(env::current_exe().unwrap()).env(CHILD, &path).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    assert_holds_only(&path, "earlier");
}

#[test]
fn only_a_regular_file_in_a_folder_that_exists_is_written() {
    let (folder, path) = scratch();
    assert_eq!(save(folder.path(), &0).unwrap_err().kind(), Io(io::ErrorKind::InvalidInput));
    assert_eq!(save(path.join("model"), &0).unwrap_err().kind(), Io(io::ErrorKind::NotFound));
}

#[test]
fn a_file_that_is_being_read_can_be_replaced() {
    // Wine lacks the kind of rename that Windows has for this.
    if env::var_os("WINEHOMEDIR").is_some() {
        return;
    }
    let (_folder, path) = scratch();
    save(&path, &1).unwrap();
    let _reader = fs::File::open(&path).unwrap();
    save(&path, &2).unwrap();
    assert_eq!(load::<i32>(&path).unwrap(), 2);
}
