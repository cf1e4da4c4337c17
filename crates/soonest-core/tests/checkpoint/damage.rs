//! A damaged checkpoint gives an error, and never a panic or a wrong time.

use std::iter;

use serde_json::Value;
use soonest_core::backend::Entry;
use soonest_core::checkpoint::CheckpointError::Damaged;
use soonest_core::checkpoint::layer::{self, Layer};
use soonest_core::checkpoint::{Checkpoint, CheckpointError};
use soonest_core::{Event, Time};
use soonest_heap::HeapQueue;

use crate::{Hour, Message, SAMPLES, sample};

type Queue = HeapQueue<Message, f64>;

/// The events without their payloads, for which only the checksum of a file can vouch.
fn schedule(queue: &Queue) -> Vec<Event<(), f64>> {
    queue.iter_in_order().map(|event| event.map(drop)).collect()
}

/// Changes each byte to each other value, drops it, and doubles it.
fn assert_no_damage_passes(whole: &[u8], load: impl Fn(&[u8]) -> Option<Queue>) {
    let expected = schedule(&load(whole).unwrap());
    for (at, &byte) in whole.iter().enumerate() {
        for replacement in (0..=255).map(|other| vec![other]).chain([vec![], vec![byte; 2]]) {
            let damaged = [&whole[..at], &replacement, &whole[at + 1..]].concat();
            if let Some(queue) = load(&damaged) {
                assert_eq!(schedule(&queue), expected, "byte {at} became {replacement:?}");
            }
        }
    }
}

#[test]
fn no_damage_to_one_byte_gives_a_wrong_time_or_priority() {
    for (json, binary) in SAMPLES {
        assert_no_damage_passes(json.as_bytes(), |bytes| serde_json::from_slice(bytes).ok());
        assert_no_damage_passes(binary, |bytes| postcard::from_bytes(bytes).ok());
    }
}

#[test]
fn a_checkpoint_cut_short_anywhere_says_that_it_ended() {
    let json = serde_json::to_vec(&sample()).unwrap();
    for len in 0..json.len() {
        assert!(serde_json::from_slice::<Queue>(&json[..len]).unwrap_err().is_eof());
    }
    let binary = postcard::to_allocvec(&sample()).unwrap();
    for len in 0..binary.len() {
        let error = postcard::from_bytes::<Queue>(&binary[..len]).unwrap_err();
        assert_eq!(error, postcard::Error::DeserializeUnexpectedEnd);
    }
}

#[test]
fn a_count_of_events_that_no_memory_holds_allocates_nothing_for_them() {
    let start = postcard::to_allocvec(&(1u32, "f64", usize::MAX / 128)).unwrap();
    let error = postcard::from_bytes::<Queue>(&start).unwrap_err();
    assert_eq!(error, postcard::Error::DeserializeUnexpectedEnd);
}

fn error_after(edit: impl FnOnce(&mut Vec<Value>)) -> CheckpointError {
    let mut json = serde_json::to_value(sample()).unwrap();
    edit(json["events"].as_array_mut().unwrap());
    serde_json::from_value::<Checkpoint<Message>>(json).unwrap().restore(Queue::new()).unwrap_err()
}

#[test]
fn lost_repeated_and_swapped_events_are_noticed() {
    let mismatch = Damaged("its checksum does not match");
    assert_eq!(error_after(|events| drop(events.pop())), mismatch);
    assert_eq!(error_after(|events| events.insert(0, events[0].clone())), mismatch);
    assert_eq!(error_after(|events| events.swap(0, 1)), mismatch);
}

#[test]
fn a_key_that_was_rounded_to_a_double_is_noticed() {
    let round = |key: &mut Value| *key = (key.as_f64().unwrap() as u64).into();
    let error = error_after(|events| round(&mut events[1][0]));
    assert_eq!(error, Damaged("its checksum does not match"));
}

/// The error for a checkpoint of these keys, whose checksum is right.
fn error_for_keys<K: Time>(keys: &[u64]) -> CheckpointError {
    let entries = || keys.iter().map(|&key| Entry { key, priority: 0, payload: () });
    let layer = Layer { name: "queue".into(), state: Vec::new(), labels: iter::empty };
    let json = layer::write::<K, _, _, _, _>(entries, layer, serde_json::value::Serializer);
    let checkpoint: Checkpoint<()> = serde_json::from_value(json.unwrap()).unwrap();
    checkpoint.restore(HeapQueue::<(), K>::new()).unwrap_err()
}

#[test]
fn every_key_is_checked_even_when_the_checksum_is_right() {
    let no_time = Damaged("a key stands for no time");
    assert_eq!(error_for_keys::<u8>(&[1, 256]), no_time);
    assert_eq!(error_for_keys::<i8>(&[0]), no_time);
    assert_eq!(error_for_keys::<Hour>(&[1000]), no_time);
    let (nan, negative_zero) = (0, (1 << 63) - 1);
    assert_eq!(error_for_keys::<f64>(&[nan]), no_time);
    assert_eq!(error_for_keys::<f64>(&[negative_zero]), no_time);
    assert_eq!(error_for_keys::<u64>(&[2, 1]), Damaged("its events are out of order"));
}
