//! Tells the source which Python it is being built for.

fn main() {
    pyo3_build_config::use_pyo3_cfgs();

    // `src/cpython/layout.rs` was checked against the headers of these versions.
    let version = pyo3_build_config::get().version();
    println!("cargo::rustc-check-cfg=cfg(known_layout)");
    if version.major == 3 && (11..=15).contains(&version.minor) {
        println!("cargo::rustc-cfg=known_layout");
    }
}
