//! Payloads load as they would in any of std's collections.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::net::Ipv4Addr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soonest_core::Event;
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

fn payloads<T>(queue: HeapQueue<T>) -> Vec<T> {
    queue.into_iter().map(|event| event.payload).collect()
}

#[test]
fn a_queue_of_queues_of_floats_loads_though_json_rounds_them() {
    let floats: Vec<_> = (1..1000).map(|n| f64::from(n).sqrt() * 100.0).collect();
    let nested = queue_of(floats.iter().map(|&float| queue_of([float])));
    let loaded: HeapQueue<HeapQueue<f64>> = through_json(&nested).unwrap();
    let loaded: Vec<_> = payloads(loaded).into_iter().flat_map(payloads).collect();
    assert_eq!(loaded, through_json::<_, Vec<f64>>(&floats).unwrap());
}

#[test]
fn payloads_may_skip_a_field_and_gain_fields_and_variants() {
    #[derive(Serialize)]
    enum Before {
        Hop { node: u8, cache: u8 },
    }
    // It need not be `Serialize` to be loaded.
    #[derive(Debug, PartialEq, Deserialize)]
    enum After {
        Start,
        Hop {
            node: u8,
            #[serde(skip_deserializing)]
            cache: u8,
            #[serde(default)]
            hops: u8,
        },
    }

    let loaded = through_json(&queue_of([Before::Hop { node: 4, cache: 9 }])).unwrap();
    assert_eq!(payloads::<After>(loaded), [After::Hop { node: 4, cache: 0, hops: 0 }]);
}

#[test]
fn payloads_may_borrow_from_the_checkpoint() {
    let json = serde_json::to_string(&queue_of(["borrowed"])).unwrap();
    let loaded: HeapQueue<&str> = serde_json::from_str(&json).unwrap();
    assert_eq!(loaded.peek(), Some(Event::new(0, &"borrowed")));
}
