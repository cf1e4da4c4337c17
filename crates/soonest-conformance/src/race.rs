//! Bounds a queue's work by that of a reference, a `BTreeMap`.
//!
//! Nothing but a clock can see the work of a queue from outside. So the two run in turn, a short lap
//! each, and only their ratio counts. A busy machine, or a queue that works in bulk, makes a lap slow
//! now and then. It takes a queue that is slow at every operation to lose many laps in a row.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::time::Instant;

use crate::rng::noise;

/// The operations in a lap of the queue, and in one of the reference.
const LAP: u32 = 4_096;
const REFERENCE_LAP: u32 = 256;

/// A lap is lost if an operation takes this many times as long as one of the reference. With a million
/// events, a skiplist takes under 10 times as long, and a sorted `VecDeque` over 150.
const MARGIN: f64 = 50.0;

/// The laps that a queue may lose in a row.
const MOST_LOST: u32 = 16;

/// Runs a lap of the reference.
pub(crate) type Reference = Box<dyn FnMut()>;

/// The map has `Q` in its type so that it is compiled in the same crate, and optimized no more or less.
pub(crate) fn reference<Q: 'static>() -> Reference {
    let mut map: BTreeMap<u64, PhantomData<Q>> =
        (0..10_000).map(|number| (noise(number, 40), PhantomData)).collect();
    Box::new(move || {
        for _ in 0..REFERENCE_LAP / 2 {
            let (now, payload) =
                map.pop_first().expect("an event is added for each that is removed");
            map.insert(now.wrapping_add(noise(now, 40)), payload);
        }
    })
}

pub(crate) struct Race {
    reference: Reference,
    lap_start: Instant,
    operations: u32,
    lost_in_a_row: u32,
}

impl Race {
    pub(crate) fn new(reference: Reference) -> Self {
        Self { reference, lap_start: Instant::now(), operations: 0, lost_in_a_row: 0 }
    }

    /// Takes note of an add or a removal. Panics if the queue has lost too many laps.
    pub(crate) fn count_operation(&mut self) {
        self.operations += 1;
        if self.operations == LAP {
            self.end_lap();
        }
    }

    fn end_lap(&mut self) {
        let (ours, start) = (self.lap_start.elapsed(), Instant::now());
        (self.reference)();
        let ratio = (ours * REFERENCE_LAP).div_duration_f64(start.elapsed() * LAP);
        self.lost_in_a_row = if ratio > MARGIN { self.lost_in_a_row + 1 } else { 0 };
        assert!(
            self.lost_in_a_row <= MOST_LOST,
            "the queue has long been over {MARGIN} times as slow as a BTreeMap, and is now {ratio:.0}"
        );
        (self.lap_start, self.operations) = (Instant::now(), 0);
    }
}
