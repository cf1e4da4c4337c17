//! Loading gives an error or the right times and priorities, whatever the bytes. A file gives an
//! error or the right payloads too.
//!
//! Random bytes never get past the checksum, so most inputs are real checkpoints: damaged after
//! saving, or saved from keys and handles that no queue would have.

#![no_main]

use std::{fs, iter};

use arbitrary::Arbitrary;
use serde::{Deserialize, Serialize, Serializer};
use soonest::checkpoint::{self, Checkpoint};
use soonest::sim::{SimEvent, Simulator};
use soonest::{Agenda, EventQueue, Queue, Time};
use soonest_core::backend::Entry;
use soonest_core::checkpoint::layer::{self, Label, Layer};

type Row = (u64, u32, String);

#[derive(Arbitrary, Debug)]
struct Input {
    forged: Forged,
    sorted: bool,
    /// Where to flip which bits.
    damage: Vec<(u16, u8)>,
    cut: Option<u16>,
    /// The clock, and each periodic event's handle, start, period and count.
    simulator: (u64, Vec<(Label, u64, u64, u64)>),
    raw: Vec<u8>,
}

/// Saves itself as a queue or an agenda of `f64` times would, with a checksum that is right.
#[derive(Arbitrary, Debug)]
struct Forged {
    events: Vec<Row>,
    agenda: Option<(Vec<u64>, Vec<Label>)>,
}

impl Serialize for Forged {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = || {
            self.events.iter().map(|&(key, priority, ref payload)| Entry { key, priority, payload })
        };
        let name = if self.agenda.is_some() { "agenda" } else { "queue" }.into();
        let (state, labels) = self.agenda.clone().unwrap_or_default();
        let layer = Layer { name, state, labels: || labels.iter().copied() };
        layer::write::<f64, _, _, _, _>(entries, layer, serializer)
    }
}

#[derive(Clone, Debug, Deserialize)]
struct Named(String);

impl SimEvent for Named {
    fn is_background(&self) -> bool {
        self.0.is_empty()
    }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let Input { mut forged, sorted, damage, cut, simulator: (clock, periodic), raw } = input;
    if sorted {
        forged.events.sort_by_key(|&(key, priority, _)| (key, priority));
    }
    let damaged = |mut bytes: Vec<u8>| {
        let len = bytes.len();
        damage.iter().for_each(|&(at, bits)| bytes[usize::from(at) % len] ^= bits);
        bytes.truncate(cut.map_or(len, usize::from));
        bytes
    };

    let read = |json: &[u8], binary: &[u8]| {
        [serde_json::from_slice(json).ok(), postcard::from_bytes(binary).ok()].into_iter().flatten()
    };
    let json = damaged(serde_json::to_vec(&forged).unwrap());
    let binary = damaged(postcard::to_allocvec(&forged).unwrap());
    for loaded in read(&json, &binary).filter_map(restore) {
        let rank = |row: &Row| (row.0, row.1);
        assert!(loaded.iter().map(rank).eq(forged.events.iter().map(rank)));
    }
    read(&raw, &raw).for_each(|checkpoint| drop(restore(checkpoint)));

    let simulator = (checkpoint::VERSION, clock, false, periodic, &forged);
    let simulator = postcard::to_allocvec(&simulator).unwrap();
    if let Ok(mut sim) = postcard::from_bytes::<Simulator<Named, f64>>(&simulator) {
        let step = || (sim.step(|_, _| Ok(())) == Ok(true)).then(|| sim.now());
        assert!(iter::from_fn(step).take(100).is_sorted());
    }

    // A save waits for the disk, so only some inputs go through a file.
    if raw.first() == Some(&0xFF) {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        checkpoint::save_unverified(&path, &forged).unwrap();
        fs::write(&path, damaged(fs::read(&path).unwrap())).unwrap();
        if let Some(loaded) = checkpoint::load(&path).ok().and_then(restore) {
            assert_eq!(loaded, forged.events);
        }
    }
});

/// The events of the queue or the agenda that a checkpoint makes.
fn restore(checkpoint: Checkpoint<String>) -> Option<Vec<Row>> {
    fn drain(mut queue: impl EventQueue<Time = f64, Payload = String>) -> Vec<Row> {
        let events = iter::from_fn(|| queue.remove_first());
        events.map(|event| (event.time.to_key().unwrap(), event.priority, event.payload)).collect()
    }
    if let Ok(agenda) = Agenda::restore(checkpoint.clone(), Queue::new()) {
        agenda.check_invariants();
        return Some(drain(agenda));
    }
    checkpoint.restore(Queue::new()).ok().map(drain)
}
