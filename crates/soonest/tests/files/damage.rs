//! A file that is not as it was written is refused, with the cause.

use std::fs;

use soonest::checkpoint::FileErrorKind::{Damaged, NotACheckpoint, UnknownVersion};
use soonest::checkpoint::{load, save};
use soonest::{Event, Queue};

use crate::{SAMPLE, Sample, load_bytes, scratch};

#[test]
fn every_flipped_bit_is_noticed() {
    for bit in 0..SAMPLE.len() * 8 {
        let mut bytes = SAMPLE.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let expected = match bit / 8 {
            ..8 => NotACheckpoint,
            8..12 => UnknownVersion,
            12.. => Damaged,
        };
        assert_eq!(load_bytes::<Sample>(&bytes).unwrap_err().kind(), expected, "bit {bit}");
    }
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let message = load_bytes::<Sample>(bytes).unwrap_err().to_string();
    assert!(message.starts_with("cannot load "), "{message}");
    assert!(message.ends_with(&format!("model: {cause}")), "{message}");
}

#[test]
fn a_file_that_is_cut_extended_or_of_another_kind_says_so() {
    for len in 0..SAMPLE.len() {
        assert_refused(&SAMPLE[..len], "the file is damaged: it is cut short");
    }
    let extended = [SAMPLE, b"\n"].concat();
    assert_refused(&extended, "the file is damaged: it is longer than it was written");
    assert_refused(b"{}", "it is not a checkpoint file");
    let later = "it has the unknown version 3; this release reads up to 2";
    assert_refused(b"\x89soonest\x03\0\0\0", later);
}

#[test]
fn one_float_changed_or_two_swapped_among_a_million_are_noticed() {
    let payloads = [1.25, 1.65].into_iter().chain(std::iter::repeat(0.5));
    let queue: Queue<f64> = (0..1_000_000).zip(payloads).map(|(t, p)| Event::new(t, p)).collect();
    let (_folder, path) = scratch();
    save(&path, &queue).unwrap();
    let whole = fs::read(&path).unwrap();

    // The first two rows, as CBOR has them, with these payloads.
    let rows = |first: f64, second: f64| {
        let mut bytes = Vec::new();
        for row in [(0, u32::MAX, first), (1, u32::MAX, second)] {
            ciborium::into_writer(&row, &mut bytes).unwrap();
        }
        bytes
    };
    let saved = rows(1.25, 1.65);
    let at = whole.windows(saved.len()).position(|window| window == saved).unwrap();
    for changed in [rows(1.65, 1.65), rows(1.5, 1.65), rows(1.65, 1.25)] {
        fs::write(&path, [&whole[..at], &changed, &whole[at + saved.len()..]].concat()).unwrap();
        assert_eq!(load::<Queue<f64>>(&path).map(drop).unwrap_err().kind(), Damaged);
    }
}
