//! Copies a static library for Windows, with other names for what it shows of Rust's runtime.
//!
//! No tool that comes with Visual Studio can hide a symbol. Only the last letter of each name
//! changes, so every offset and the order of the archive's index stay as they are.

use std::{env, fs, io};

const NAMES: [&[u8]; 2] = [b"rust_eh_personality", b"9panicking11EMPTY_PANIC"];

fn main() -> io::Result<()> {
    let paths: Vec<_> = env::args_os().skip(1).collect();
    let [source, copy] = &paths[..] else {
        return Err(io::Error::other("give a source and a copy"));
    };
    let mut bytes = fs::read(source)?;
    for name in NAMES {
        for end in name.len()..=bytes.len() {
            if bytes[..end].ends_with(name) {
                bytes[end - 1] = b'_';
            }
        }
    }
    fs::write(copy, bytes)
}
