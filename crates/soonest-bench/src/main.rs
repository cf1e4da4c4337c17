//! The program behind `cargo compare`. Its commands are in the library's `cli` module.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    soonest_bench::run_command_line()
}
