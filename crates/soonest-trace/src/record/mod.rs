//! From a program's operations to a file.

mod agenda;
mod log;
mod queue;
mod recording;

pub use agenda::AgendaRecorder;
pub use queue::Recorder;
pub use recording::Recording;
