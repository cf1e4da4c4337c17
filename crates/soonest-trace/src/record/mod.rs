//! From a program's operations to a file.

mod agenda;
mod log;
mod queue;

pub use agenda::AgendaRecorder;
pub use queue::Recorder;
