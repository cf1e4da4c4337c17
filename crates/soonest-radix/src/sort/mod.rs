//! Moves blocks of entries into the run, each entry straight to its place.

#![allow(unsafe_code)]

mod kernel;
mod places;

use alloc::vec::Vec;

use soonest_core::backend::Entry;

pub use self::kernel::Kernel;
use self::places::{LANES, Ranks};
use crate::chain::{Batch, Pool, Spare};

/// Fills the empty `run` with the entries of `batches`, latest first. Of equal ranks, the one that
/// is earlier in `batches` counts as earlier.
#[inline]
pub(crate) fn merge_into<T>(
    run: &mut Vec<Entry<T>>,
    batches: &mut Vec<Batch<T>>,
    pool: &mut Pool<T>,
    kernel: Kernel,
) {
    let mut ranks = Ranks { keys: [0; LANES], priorities: [0; LANES], len: 0 };
    for batch in batches.iter() {
        let entries = batch.entries();
        let lanes = ranks.len..ranks.len + entries.len();
        ranks.len = lanes.end;
        let lanes = ranks.keys[lanes.clone()].iter_mut().zip(&mut ranks.priorities[lanes]);
        for ((key, priority), entry) in lanes.zip(entries) {
            (*key, *priority) = (entry.key, entry.priority);
        }
    }
    let places = kernel.places(&ranks);

    assert!(run.is_empty());
    run.reserve(ranks.len);
    let last = run.as_mut_ptr().wrapping_add(ranks.len).wrapping_sub(1);
    let mut index = 0;
    for batch in batches.drain(..) {
        pool.put(batch.drain(|entry| {
            // SAFETY: each of the `len` entries has a place below `len`, and the run has that room.
            unsafe { last.sub(places.before[index % LANES] as usize).write(entry) };
            index += 1;
        }));
    }
    // SAFETY: the places are distinct, so each of the `len` slots was written.
    unsafe { run.set_len(ranks.len) };
    if !places.exact {
        finish(run);
    }
}

/// A stable insertion sort, for a run that is nearly always in order already.
fn finish<T>(run: &mut [Entry<T>]) {
    if run.is_sorted_by(|later, earlier| later.key > earlier.key) {
        return;
    }
    for unsorted in 1..run.len() {
        let mut at = unsorted;
        while at > 0 && run[at - 1].rank() < run[at].rank() {
            run.swap(at - 1, at);
            at -= 1;
        }
    }
}

/// Fills the empty `run` with the entries of `batch`, newest first.
#[inline]
pub(crate) fn reverse_into<T>(run: &mut Vec<Entry<T>>, batch: Batch<T>) -> Spare<T> {
    let len = batch.entries().len();
    assert!(run.is_empty());
    run.reserve(len);
    let mut slot = run.as_mut_ptr().wrapping_add(len);
    // SAFETY: the run has room for `len` entries, and they fill it from that end to its start.
    unsafe {
        let spare = batch.drain(|entry| {
            slot = slot.sub(1);
            slot.write(entry);
        });
        run.set_len(len);
        spare
    }
}
