//! The reader gives an error or a trace that replays, and the same with and without gzip.

#![no_main]

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use soonest_heap::HeapQueue;
use soonest_trace::{Limits, Trace};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Small enough for short inputs to reach.
    let mut limits = Limits::default();
    (limits.line_bytes, limits.lines, limits.text_bytes) = (200, 150, 1 << 20);

    let Ok(trace) = Trace::read_within("fuzz", bytes, limits).map_err(|error| error.to_string())
    else {
        return;
    };
    trace.replay(&mut HeapQueue::<u32>::new()).unwrap();
    assert!(trace.removes() + trace.cancels() <= trace.adds());

    if !bytes.starts_with(&[0x1f, 0x8b]) {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::none());
        gzip.write_all(bytes).unwrap();
        let unzipped = Trace::read_within("fuzz", &gzip.finish().unwrap()[..], limits).unwrap();
        assert_eq!(unzipped.ops(), trace.ops());
    }
});
