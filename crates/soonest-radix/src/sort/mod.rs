//! Moves blocks of entries into the run, each entry straight to its place.

#![allow(unsafe_code)]

mod kernel;
mod places;

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use soonest_core::backend::Entry;

pub use self::kernel::Kernel;
use self::places::{LANES, Ranks};
use crate::chain::{Batch, Pool};
use crate::run::Run;

/// Fills the empty `run` with the entries of `batches`, in order. Of equal ranks, the one that
/// is earlier in `batches` counts as earlier.
#[inline]
pub(crate) fn merge_into<T>(
    run: &mut Run<T>,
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

    let write = |slots: &mut [MaybeUninit<Entry<T>>]| {
        let mut index = 0;
        for batch in batches.drain(..) {
            pool.put(batch.drain(|entry| {
                // SAFETY: each of the `len` entries has a place below `len`.
                unsafe { slots.get_unchecked_mut(places.before[index % LANES] as usize).write(entry) };
                index += 1;
            }));
        }
    };
    // SAFETY: the places are distinct, so each of the `len` slots is written.
    unsafe { run.fill(ranks.len, write) };
    if !places.exact {
        finish(run.entries_mut());
    }
}

/// A stable insertion sort, for a run that is nearly always in order already.
fn finish<T>(run: &mut [Entry<T>]) {
    if run.is_sorted_by(|earlier, later| earlier.key < later.key) {
        return;
    }
    for unsorted in 1..run.len() {
        let mut at = unsorted;
        while at > 0 && run[at - 1].rank() > run[at].rank() {
            run.swap(at - 1, at);
            at -= 1;
        }
    }
}

/// Fills the empty `run` with the entries of `batch`, which are in order.
#[inline]
pub(crate) fn move_into<T>(run: &mut Run<T>, batch: Batch<T>, pool: &mut Pool<T>) {
    let len = batch.entries().len();
    let write = |slots: &mut [MaybeUninit<Entry<T>>]| {
        let mut slot = slots.as_mut_ptr();
        // SAFETY: there is a slot for each entry.
        pool.put(batch.drain(|entry| unsafe {
            (*slot).write(entry);
            slot = slot.add(1);
        }));
    };
    // SAFETY: there is an entry for each slot.
    unsafe { run.fill(len, write) };
}
