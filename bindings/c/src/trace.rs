//! Records an agenda, with the times that the program gave in place of their keys.

use soonest::agenda::Listener;
use soonest::trace::Recording;
use soonest::{Handle, Priority, Time};

use crate::TimeType;
use crate::options::Settings;
use crate::status::{Result, Status};

/// A listener that does nothing unless a trace is being recorded.
#[derive(Debug)]
pub(crate) struct Tracer {
    time_type: TimeType,
    recording: Option<Box<Recording>>,
}

impl Tracer {
    pub(crate) fn new(settings: &Settings<'_>) -> Result<Self> {
        let recording = settings.trace.map(Recording::create).transpose();
        let recording = recording.map_err(|error| Status::TraceFailed.caused_by(error))?;
        Ok(Self { time_type: settings.time_type, recording: recording.map(Box::new) })
    }

    pub(crate) fn finish(&mut self) -> Result {
        let finished = self.recording.take().map_or(Ok(()), |recording| recording.finish());
        finished.map_err(|error| {
            Status::TraceFailed.caused_by(format!("the trace is incomplete: {error}"))
        })
    }
}

/// Passes a call on to the recording, if there is one, with the time that `$key` stands for.
macro_rules! record {
    ($tracer:ident.$method:ident($handle:ident, $key:ident $(, $priority:ident)?)) => {
        if let Some(recording) = &mut $tracer.recording {
            match $tracer.time_type {
                TimeType::U64 => recording.$method($handle, u64::from_key($key) $(, $priority)?),
                TimeType::I64 => recording.$method($handle, i64::from_key($key) $(, $priority)?),
                TimeType::F64 => recording.$method($handle, f64::from_key($key) $(, $priority)?),
            }
        }
    };
}

impl Listener<u64> for Tracer {
    fn added(&mut self, handle: Handle, key: u64, priority: Priority) {
        record!(self.added(handle, key, priority));
    }

    fn removed(&mut self, handle: Handle, key: u64) {
        record!(self.removed(handle, key));
    }

    fn rescheduled(&mut self, handle: Handle, key: u64, priority: Priority) {
        record!(self.rescheduled(handle, key, priority));
    }

    fn cancelled(&mut self, handle: Handle) {
        if let Some(recording) = self.recording.as_deref_mut() {
            Listener::<u64>::cancelled(recording, handle);
        }
    }
}
