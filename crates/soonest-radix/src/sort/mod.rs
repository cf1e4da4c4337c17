//! Moves blocks of entries into the run, each entry straight to its place.

#![allow(unsafe_code)]

mod kernel;
mod places;

use alloc::vec::Vec;
use core::mem::{self, MaybeUninit};

use soonest_core::backend::Entry;

pub use self::kernel::Kernel;
use self::places::{LANES, Ranks};
use crate::chain::{Batch, Chain, Pool};
use crate::run::Run;

/// The blocks on their way into the run. It is empty but while the run is being filled.
pub(crate) struct Sorter<T> {
    batches: Vec<Batch<T>>,
    /// Those of the batches' entries, in turn.
    ranks: Ranks,
}

impl<T> Sorter<T> {
    pub(crate) const fn new() -> Self {
        Self { batches: Vec::new(), ranks: Ranks { keys: [0; _], priorities: [0; _], len: 0 } }
    }

    /// Takes a chain's entries, which go after any of their rank that it has taken already.
    ///
    /// # Panics
    ///
    /// If that makes more than [`LANES`].
    #[inline]
    pub(crate) fn gather(&mut self, mut chain: Chain<T>) {
        let Ranks { keys, priorities, len } = &mut self.ranks;
        while let Some(batch) = chain.pop_batch() {
            let lanes = *len..*len + batch.entries().len();
            let pairs = keys[lanes.clone()].iter_mut().zip(&mut priorities[lanes.clone()]);
            for ((key, priority), entry) in pairs.zip(batch.entries()) {
                (*key, *priority) = (entry.key, entry.priority);
            }
            // The push may unwind, and the entries must not be counted unless they are here.
            self.batches.push(batch);
            *len = lanes.end;
        }
    }

    /// Fills the empty `run` with what was gathered, in order.
    #[inline]
    pub(crate) fn sort_into(&mut self, run: &mut Run<T>, pool: &mut Pool<T>, kernel: Kernel) {
        let places = kernel.places(&self.ranks);
        // Both are emptied at once, so they agree even if an allocation unwinds.
        let (len, batches) = (mem::take(&mut self.ranks.len), self.batches.drain(..));
        debug_assert_eq!(len, batches.as_slice().iter().map(|batch| batch.entries().len()).sum());
        debug_assert!((0..len as u32).all(|place| places.before[..len].contains(&place)));
        let write = |slots: &mut [MaybeUninit<Entry<T>>]| {
            let mut index = 0;
            for batch in batches {
                pool.put(batch.drain(|entry| {
                    slots[places.before[index % LANES] as usize].write(entry);
                    index += 1;
                }));
            }
        };
        // SAFETY: the batches have `len` entries and their places are distinct, so each slot is written.
        unsafe { run.fill(len, write) };
        if !places.exact {
            finish(run.entries_mut());
        }
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.batches.capacity() * size_of::<Batch<T>>()
    }
}

impl<T> Clone for Sorter<T> {
    fn clone(&self) -> Self {
        Self::new()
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
        let mut slots = slots.iter_mut();
        pool.put(batch.drain(|entry| _ = slots.next().expect("each has a slot").write(entry)));
    };
    // SAFETY: there is an entry for each slot.
    unsafe { run.fill(len, write) };
}
