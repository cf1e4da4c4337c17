//! The checksum notices a changed payload, and raises no false alarm.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::net::Ipv4Addr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soonest_core::Event;
use soonest_core::checkpoint::{Checkpoint, CheckpointError};
use soonest_heap::HeapQueue;

use crate::{events, through_json, through_postcard};

fn queue_of<T>(payloads: impl IntoIterator<Item = T>) -> HeapQueue<T> {
    payloads.into_iter().map(|payload| Event::new(0, payload)).collect()
}

fn assert_survives<T: Serialize + DeserializeOwned + Clone + PartialEq + Debug>(payload: T) {
    let queue = queue_of([payload]);
    for loaded in [through_json(&queue).unwrap(), through_postcard(&queue).unwrap()] {
        assert_eq!(events::<HeapQueue<T>>(&loaded), events(&queue));
    }
}

#[test]
fn payloads_that_come_back_in_another_order_or_form_load() {
    assert_survives((0..100).collect::<HashSet<u32>>());
    assert_survives((0..100).map(|n| (n, n.to_string())).collect::<HashMap<u32, _>>());
    assert_survives(Ipv4Addr::new(192, 0, 2, 1));
}

#[test]
fn floats_that_json_rounds_load() {
    let mut bits = 1u64;
    let floats = std::iter::repeat_with(|| {
        bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1);
        f64::from_bits(bits)
    });
    for float in floats.filter(|float| float.is_finite()).take(20_000) {
        let loaded = through_json::<_, HeapQueue<f64>>(&queue_of([float]));
        assert!(loaded.is_ok(), "{float:e}");
    }
}

fn checksum(payload: impl Serialize) -> String {
    serde_json::to_value(queue_of([payload])).unwrap()["checksum"].to_string()
}

#[derive(Serialize)]
struct Unit;
#[derive(Serialize)]
struct Newtype(u8);
#[derive(Serialize)]
struct Pair(u8, u8);
#[derive(Serialize, Deserialize)]
struct Before {
    node: u8,
}

#[test]
fn a_change_to_any_kind_of_value_changes_the_checksum() {
    assert_ne!(checksum("ab"), checksum("ba"));
    assert_ne!(checksum('a'), checksum('b'));
    assert_ne!(checksum(-1i64), checksum(u64::MAX));
    assert_ne!(checksum(0.5f32), checksum(0.25f32));
    assert_ne!(checksum(f64::NAN), checksum(0.0));
    assert_ne!(checksum(Some(Unit)), checksum(None::<Unit>));
    assert_ne!(checksum(Newtype(1)), checksum(Newtype(2)));
    assert_ne!(checksum(Pair(1, 2)), checksum(Pair(2, 1)));
    assert_ne!(checksum((1, 2)), checksum((2, 1)));
    assert_ne!(checksum(Before { node: 1 }), checksum(Before { node: 2 }));
    assert_ne!(checksum(vec![(); 1]), checksum(vec![(); 2]));
    for other in [(1, 3), (3, 2), (2, 1)] {
        assert_ne!(checksum(BTreeMap::from([(1, 2)])), checksum(BTreeMap::from([other])));
    }
}

#[test]
fn a_payload_whose_type_gained_a_field_loads_when_trusted() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct After {
        node: u8,
        #[serde(default)]
        hops: u8,
    }

    let checkpoint: Checkpoint<After> = through_json(&queue_of([Before { node: 4 }])).unwrap();
    let strict = checkpoint.clone().restore(HeapQueue::<After>::new());
    assert_eq!(strict.unwrap_err(), CheckpointError::PayloadsDiffer);
    let trusted = checkpoint.trust_payloads().restore(HeapQueue::<After>::new()).unwrap();
    assert_eq!(events(&trusted), [Event::new(0, After { node: 4, hops: 0 })]);
}
