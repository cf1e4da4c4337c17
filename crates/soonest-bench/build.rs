//! Notes the compiler and its flags, which every result file records.

use std::env;
use std::process::Command;

fn main() {
    let variable = |name| env::var(name).expect("Cargo sets this for build scripts");
    let rustc = Command::new(variable("RUSTC")).arg("--version").output().expect("rustc runs");
    let flags = variable("CARGO_ENCODED_RUSTFLAGS").replace('\x1f', " ");
    println!("cargo::rustc-env=COMPILER={}", String::from_utf8_lossy(&rustc.stdout).trim());
    println!("cargo::rustc-env=FLAGS=-C opt-level={} {flags}", variable("OPT_LEVEL"));
    println!("cargo::rerun-if-changed=build.rs");
}
