//! Loading takes memory for the value, and none for the file. The allocator counts for all threads, so
//! this file has one test.

use std::alloc::System;
use std::fs;

use cap::Cap;
use serde::{Deserialize, Serialize};
use soonest::{Queue, checkpoint};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

#[derive(Default, Serialize, Deserialize)]
struct Wordy {
    the_first_of_two_fields_whose_names_take_far_more_room_than_their_values: u8,
    the_second_of_two_fields_whose_names_take_far_more_room_than_their_values: u8,
}

#[test]
fn a_file_loads_in_less_memory_than_its_length() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    let queue: Queue<Wordy> = (0..100_000).map(|time| (time, Wordy::default())).collect();
    checkpoint::save(&path, &queue).unwrap();
    let loaded: Queue<Wordy> = checkpoint::load(&path).unwrap();

    assert_eq!(loaded.len(), queue.len());
    let (peak, file) = (ALLOCATOR.max_allocated(), fs::metadata(&path).unwrap().len() as usize);
    assert!(peak < file * 2 / 3, "{peak} bytes for a file of {file}");
}
