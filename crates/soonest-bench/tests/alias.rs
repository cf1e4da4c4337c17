//! The repository's `cargo compare` alias, beside a user's own Cargo config.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

const MANIFEST: &str = "[package]\nname = 'soonest-bench'\nedition = '2024'\n[workspace]\n";

#[test]
fn the_alias_builds_for_this_processor_whatever_flags_the_user_has_set() {
    let home = tempfile::tempdir().unwrap();
    let project = home.path().join("project");
    let write = |name: &str, text: &str| {
        let path = project.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("Cargo.toml", MANIFEST);
    write("src/main.rs", r#"fn main() { print!("{}", env!("FLAGS")) }"#);
    write("build.rs", include_str!("../build.rs"));
    write(".cargo/config.toml", include_str!("../../../.cargo/config.toml"));

    for config in [
        "build.rustflags = '-C debuginfo=0'",
        "build.rustflags = ['-C', 'debuginfo=0']",
        "target.'cfg(all())'.rustflags = '-C debuginfo=0'",
        "target.'cfg(unix)'.rustflags = ['-C', 'debuginfo=0']",
    ] {
        fs::write(home.path().join("config.toml"), config).unwrap();
        let output = Command::new(env!("CARGO"))
            .args(["--offline", "compare"])
            .current_dir(&project)
            .env("CARGO_HOME", home.path())
            .env_remove("RUSTFLAGS")
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .output()
            .unwrap();
        let flags = String::from_utf8_lossy(&output.stdout);
        assert!(flags.contains("target-cpu=native"), "{config}: {output:?}");
    }
}
