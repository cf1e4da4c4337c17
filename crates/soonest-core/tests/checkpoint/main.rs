//! Checkpoints load as they were saved, or say why not.

mod damage;
mod payloads;
mod time_names;

use std::fmt::Debug;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soonest_core::checkpoint::{Checkpoint, CheckpointError};
use soonest_core::{Event, EventQueue, Time, TimeError};
use soonest_heap::HeapQueue;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Message {
    Tick,
    Text(String),
    Move { node: u32, by: Option<i16> },
    Weights(Vec<f64>, bool),
}

/// The queue whose checkpoints are kept in this folder.
fn sample() -> HeapQueue<Message, f64> {
    HeapQueue::from_iter([
        Event::new(0.1, Message::Text("first of a tie".into())),
        Event::new(f64::INFINITY, Message::Tick),
        Event::new(0.1, Message::Move { node: 7, by: Some(-3) }),
        Event::with_priority(0.1, 2, Message::Weights(vec![0.25, -8.5], true)),
        Event::new(-1.0, Message::Move { node: 9, by: None }),
    ])
}

/// The sample as each version of the format stored it, in JSON and in postcard.
const SAMPLES: [(&str, &[u8]); 2] = [
    (include_str!("version-1.json"), include_bytes!("version-1.postcard")),
    (include_str!("version-2.json"), include_bytes!("version-2.postcard")),
];

fn events<Q: EventQueue<Payload: Clone>>(queue: &Q) -> Vec<Event<Q::Payload, Q::Time>> {
    queue.iter_in_order().map(Event::cloned).collect()
}

fn through_json<T: Serialize, U: DeserializeOwned>(value: &T) -> serde_json::Result<U> {
    serde_json::from_str(&serde_json::to_string(value)?)
}

fn through_postcard<T: Serialize, U: DeserializeOwned>(value: &T) -> postcard::Result<U> {
    postcard::from_bytes(&postcard::to_allocvec(value)?)
}

fn assert_times_survive<K: Time + PartialEq>(times: &[K]) {
    let times = times.iter().copied().chain([K::MAX]).cycle();
    let queue: HeapQueue<u32, K> =
        times.zip(0..40).map(|(time, n)| Event::with_priority(time, n % 3, n)).collect();
    for loaded in [through_json(&queue).unwrap(), through_postcard(&queue).unwrap()] {
        assert_eq!(events::<HeapQueue<u32, K>>(&loaded), events(&queue));
    }
}

/// A type whose `from_key` relies on getting only its own keys.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Hour(u8);

impl Time for Hour {
    const MAX: Self = Self(23);

    fn to_key(self) -> Result<u64, TimeError> {
        if self.0 < 24 { Ok(self.0.into()) } else { Err(TimeError::TooLate) }
    }

    fn from_key(key: u64) -> Self {
        Self(key.try_into().unwrap())
    }
}

#[test]
fn every_type_of_time_survives_in_json_and_in_binary() {
    macro_rules! integers {
        ($($int:ident)*) => { $(assert_times_survive(&[$int::MIN, 0, 1, $int::MAX - 1]);)* };
    }
    integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
    assert_times_survive(&[f32::NEG_INFINITY, -0.1, 0.0, f32::MIN_POSITIVE, 1.0 / 3.0]);
    assert_times_survive(&[f64::NEG_INFINITY, -0.1, 0.0, 5e-324, 0.1 + 0.2, f64::MAX]);
    assert_times_survive(&[Duration::ZERO, Duration::new(1, 1)]);
    assert_times_survive(&[Hour(0), Hour(12)]);
}

#[test]
fn an_empty_queue_survives() {
    let loaded: HeapQueue<u8> = through_json(&HeapQueue::<u8>::new()).unwrap();
    assert!(loaded.is_empty());
}

#[test]
fn files_of_every_version_load() {
    for (json, binary) in SAMPLES {
        let sorted_by_name = serde_json::from_str::<serde_json::Value>(json).unwrap();
        for loaded in [
            serde_json::from_str(json).unwrap(),
            serde_json::from_value(sorted_by_name).unwrap(),
            postcard::from_bytes(binary).unwrap(),
        ] {
            assert_eq!(events::<HeapQueue<Message, f64>>(&loaded), events(&sample()));
        }
    }
}

#[test]
fn what_is_written_is_the_last_sample() {
    let [.., (json, binary)] = SAMPLES;
    assert_eq!(serde_json::to_string(&sample()).unwrap(), json.trim_end());
    assert_eq!(postcard::to_allocvec(&sample()).unwrap(), binary);
}

fn json_error<Q: DeserializeOwned + Debug>(json: &str) -> String {
    serde_json::from_str::<Q>(json).unwrap_err().to_string()
}

#[test]
fn another_type_of_time_is_named() {
    let error = json_error::<HeapQueue<Message, u64>>(include_str!("version-1.json"));
    assert!(error.starts_with(r#"the checkpoint has times of type "f64", not "u64""#), "{error}");

    let checkpoint: Checkpoint<Message> = through_postcard(&sample()).unwrap();
    let error = checkpoint.restore(HeapQueue::<_, Hour>::new()).unwrap_err();
    assert_eq!(
        error,
        CheckpointError::OtherTime { saved: "f64".into(), wanted: "checkpoint::Hour" }
    );
}

#[test]
fn an_unknown_version_is_named_whatever_follows_it() {
    for json in [r#"{"version":3,"events":"new","more":{}}"#, r#"[3,"new",{}]"#] {
        let error = json_error::<HeapQueue<u8>>(json);
        assert!(error.starts_with("the checkpoint has the unknown version 3;"), "{error}");
    }
    let checkpoint: Checkpoint<u8> = postcard::from_bytes(&[3, 0xFF]).unwrap();
    let error = checkpoint.restore(HeapQueue::<u8>::new()).unwrap_err();
    assert_eq!(error, CheckpointError::UnknownVersion(3));
}

#[test]
fn what_is_no_checkpoint_is_refused() {
    assert!(json_error::<HeapQueue<u8>>("7").contains("expected a checkpoint"));
    assert!(json_error::<HeapQueue<u8>>("{}").contains("damaged: it has no version"));
}
