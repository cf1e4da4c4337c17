//! Insertion into the run.

#![allow(unsafe_code)]

use alloc::vec::Vec;

use soonest_core::backend::Entry;

/// Inserts into a run that is sorted latest first, as the latest of its rank.
///
/// Searching and shifting share one loop, so that only one loop's end is mispredicted.
#[inline]
pub(crate) fn insert<T>(run: &mut Vec<Entry<T>>, entry: Entry<T>) {
    let len = run.len();
    run.reserve(1);
    let start = run.as_mut_ptr();
    // SAFETY: there is room for one more. `hole` is the only empty slot of the `len + 1`, and the
    // entry fills it. Nothing in between can panic.
    unsafe {
        let mut hole = start.add(len);
        while hole != start && (*hole.sub(1)).key < entry.key {
            hole.copy_from_nonoverlapping(hole.sub(1), 1);
            hole = hole.sub(1);
        }
        while hole != start && (*hole.sub(1)).rank() <= entry.rank() {
            hole.copy_from_nonoverlapping(hole.sub(1), 1);
            hole = hole.sub(1);
        }
        hole.write(entry);
        run.set_len(len + 1);
    }
}
