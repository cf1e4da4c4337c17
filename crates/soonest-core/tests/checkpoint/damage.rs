//! A damaged checkpoint gives an error, and never a panic or a wrong queue.

use soonest_core::checkpoint::CheckpointError::{Damaged, PayloadsDiffer};
use soonest_core::checkpoint::{Checkpoint, CheckpointError, serialize_events};
use soonest_core::{Event, Time};
use soonest_heap::HeapQueue;

use crate::{Hour, Message, events, sample};

type Queue = HeapQueue<Message, f64>;

/// Changes each byte to each other value, drops it, and doubles it.
fn assert_no_damage_passes(whole: &[u8], load: impl Fn(&[u8]) -> Option<Queue>) {
    let expected = events(&load(whole).unwrap());
    for (at, &byte) in whole.iter().enumerate() {
        for replacement in (0..=255).map(|other| vec![other]).chain([vec![], vec![byte; 2]]) {
            let damaged = [&whole[..at], &replacement, &whole[at + 1..]].concat();
            if let Some(queue) = load(&damaged) {
                assert_eq!(events(&queue), expected, "byte {at} became {replacement:?}");
            }
        }
    }
}

#[test]
fn no_damage_to_one_byte_gives_a_wrong_queue() {
    let json = serde_json::to_vec(&sample()).unwrap();
    assert_no_damage_passes(&json, |bytes| serde_json::from_slice(bytes).ok());
    let binary = postcard::to_allocvec(&sample()).unwrap();
    assert_no_damage_passes(&binary, |bytes| postcard::from_bytes(bytes).ok());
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

fn error_after(edit: impl FnOnce(&mut Vec<serde_json::Value>)) -> CheckpointError {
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
    assert_eq!(error_after(|ties| ties.swap(2, 3)), PayloadsDiffer);
}

/// Has the name of `K`, and any key at all.
#[derive(Clone, Copy, Debug)]
struct Posing<K>(u64, std::marker::PhantomData<K>);

impl<K: Time> Time for Posing<K> {
    const MAX: Self = Self(u64::MAX, std::marker::PhantomData);

    fn to_key(self) -> Result<u64, soonest_core::TimeError> {
        Ok(self.0)
    }

    fn from_key(key: u64) -> Self {
        Self(key, std::marker::PhantomData)
    }

    fn kind() -> &'static str {
        K::kind()
    }
}

/// The error for a checkpoint of these keys, whose checksum is right.
fn error_for_keys<K: Time>(keys: &[u64]) -> CheckpointError {
    let events = keys.iter().map(|&key| Event::new(Posing::<K>::from_key(key), ()));
    let json = serialize_events(events, None, serde_json::value::Serializer).unwrap();
    let checkpoint: Checkpoint<()> = serde_json::from_value(json).unwrap();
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
