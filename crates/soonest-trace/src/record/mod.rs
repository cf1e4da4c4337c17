//! From a program's operations to a file.

mod log;
mod queue;
mod recording;

pub use queue::Recorder;
pub use recording::Recording;
