//! Every short sequence of adds and removals, over two times and two priorities.
//!
//! At its real thresholds a queue does little of interest in so few operations. This is for a
//! build in which they are shrunk, so that a handful of events already take the rare paths.

use crate::{Record, Subject};

/// Four kinds of add, and a removal.
const CHOICES: u64 = 5;

/// The length that the environment variable `SOONEST_SEQUENCE_LENGTH` names, or else 8.
pub fn length() -> u32 {
    let named = std::env::var("SOONEST_SEQUENCE_LENGTH");
    named.map_or(8, |length| length.parse().expect("SOONEST_SEQUENCE_LENGTH is a number"))
}

/// Each of the 5^`length` sequences, followed by a drain, gives the order of a sorted list.
pub fn every_sequence_keeps_the_order(subject: &Subject, length: u32) {
    let mut model = Vec::new();
    for sequence in 0..CHOICES.pow(length) {
        let choices = (0..length).map(|place| sequence / CHOICES.pow(place) % CHOICES);
        let removals = (0..length).map(|_| CHOICES - 1);
        let mut queue = (subject.new)();
        let limits = queue.limits();
        for (id, choice) in (0..).zip(choices.clone().chain(removals)) {
            if choice < CHOICES - 1 {
                let priority = [0, limits.max_priority][choice as usize % 2];
                let record = Record { key: limits.at(choice / 2), priority, id };
                queue.add(Ok(record.key), Some(priority), id);
                // The model has its first event last.
                model.insert(model.partition_point(|&other| other > record), record);
            } else {
                let expected = model.pop().map(|record| subject.as_seen(record));
                assert_eq!(queue.remove_first(), expected, "after {:?}", describe(choices));
            }
            if id + 1 == length {
                queue.check_invariants();
            }
        }
    }
}

fn describe(choices: impl Iterator<Item = u64>) -> Vec<&'static str> {
    let names = ["add early, urgent", "add early", "add late, urgent", "add late", "remove"];
    choices.map(|choice| names[choice as usize]).collect()
}
