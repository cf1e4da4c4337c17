//! Loading gives an error or the right queue, whatever the bytes.
//!
//! Random bytes never get past the checksum, so most inputs are real checkpoints: damaged after
//! saving, or saved from keys and handles that no queue would have.

#![no_main]

use arbitrary::Arbitrary;
use soonest_agenda::{Agenda, Ticket};
use soonest_core::checkpoint::{Checkpoint, Handles, serialize_events};
use soonest_core::{Event, EventQueue, Time, TimeError};
use soonest_radix::RadixQueue;

type Queue = RadixQueue<String, f64>;

#[derive(Arbitrary, Debug)]
struct Input {
    events: Vec<(u64, u32, String)>,
    sorted: bool,
    handles: Option<Handles>,
    /// Where to flip which bits.
    damage: Vec<(u16, u8)>,
    cut: Option<u16>,
    raw: Vec<u8>,
}

/// Writes any key as if it were an `f64`'s.
#[derive(Clone, Copy, Debug)]
struct Forged(u64);

impl Time for Forged {
    const MAX: Self = Self(u64::MAX);

    fn to_key(self) -> Result<u64, TimeError> {
        Ok(self.0)
    }

    fn from_key(key: u64) -> Self {
        Self(key)
    }

    fn kind() -> &'static str {
        "f64"
    }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let Input { mut events, sorted, handles, damage, cut, raw } = input;
    if sorted {
        events.sort_by_key(|&(key, priority, _)| (key, priority));
    }
    let forged = || {
        events
            .iter()
            .map(|(key, priority, text)| Event::with_priority(Forged(*key), *priority, text))
    };

    let mut json = Vec::new();
    serialize_events(forged(), handles.clone(), &mut serde_json::Serializer::new(&mut json))
        .unwrap();
    let mut binary = postcard::Serializer { output: postcard::ser_flavors::AllocVec::new() };
    serialize_events(forged(), handles, &mut binary).unwrap();
    let mut binary = postcard::ser_flavors::Flavor::finalize(binary.output).unwrap();

    for bytes in [&mut json, &mut binary] {
        let len = bytes.len();
        damage.iter().for_each(|&(at, bits)| bytes[usize::from(at) % len] ^= bits);
        bytes.truncate(cut.map_or(len, usize::from));
    }
    let read = |json: &[u8], binary: &[u8]| {
        [serde_json::from_slice(json).ok(), postcard::from_bytes(binary).ok()].into_iter().flatten()
    };
    for loaded in read(&json, &binary).filter_map(load) {
        assert_eq!(loaded, events);
    }
    read(&raw, &raw).for_each(|checkpoint| drop(load(checkpoint)));
});

/// The events of the queue or the agenda that a checkpoint makes.
fn load(checkpoint: Checkpoint<String>) -> Option<Vec<(u64, u32, String)>> {
    fn drain(mut queue: impl EventQueue<Time = f64, Payload = String>) -> Vec<(u64, u32, String)> {
        let events = std::iter::from_fn(|| queue.remove_first());
        events.map(|event| (event.time.to_key().unwrap(), event.priority, event.payload)).collect()
    }
    if let Ok(agenda) = Agenda::restore(checkpoint.clone(), RadixQueue::<Ticket, f64>::new()) {
        agenda.check_invariants();
        return Some(drain(agenda));
    }
    checkpoint.restore(Queue::new()).ok().map(drain)
}
