//! Tells the source which Python it is being built for.

fn main() {
    pyo3_build_config::use_pyo3_cfgs();
}
