//! Sorts a chain into the run. Each entry is moved once, straight to its place or nearly so.
//!
//! 1. A place is worked out for each entry, from only some bits of its rank: by [`pairwise`] for a few
//!    dozen entries, and by [`counting`] for more.
//! 2. [`place_each`] moves the entries there.
//! 3. If bits were left out that could matter, some neighbours may be swapped. [`finish`] mends that.
//!
//! Each step keeps ties in the order that they had.

#![allow(unsafe_code)]

mod counting;
mod kernel;
mod pairwise;

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::mem::{self, MaybeUninit};

use soonest_core::backend::Entry;

use self::counting::Cells;
pub use self::kernel::Kernel;
use self::pairwise::{LANES, Ranks};
use crate::chain::{Chain, Pool};
use crate::run::Run;
use crate::tuning::{FINISH_MOVES, PAIRWISE_MAX};

pub(crate) struct Sorter {
    /// Without one, each sort takes the best. Asking the processor for that cannot be done in a constant.
    kernel: Option<Kernel>,
    /// Room for a counting sort, which holds nothing between two.
    scratch: Vec<u16>,
}

impl Sorter {
    pub(crate) const fn new(kernel: Option<Kernel>) -> Self {
        Self { kernel, scratch: Vec::new() }
    }

    pub(crate) fn kernel(&self) -> Option<Kernel> {
        self.kernel
    }

    /// Fills the empty `run` with a chain's entries, in order. Ties stay in the order that they have.
    #[inline]
    pub(crate) fn sort_into<T>(&mut self, run: &mut Run<T>, chain: Chain<T>, pool: &mut Pool<T>) {
        chain.prefetch(pool);
        if chain.len() <= PAIRWISE_MAX {
            self.sort_pairwise(run, chain, pool);
        } else if is_sorted(&chain) {
            Self::move_into(run, chain, pool);
        } else {
            let cells = Cells::of(&chain);
            if cells.has_priorities() {
                self.sort_by_counting::<true, T>(run, chain, pool, cells);
            } else {
                self.sort_by_counting::<false, T>(run, chain, pool, cells);
            }
        }
    }

    /// The same for a chain that is in order already.
    #[inline(never)]
    pub(crate) fn move_into<T>(run: &mut Run<T>, chain: Chain<T>, pool: &mut Pool<T>) {
        chain.prefetch(pool);
        let mut places = 0..;
        // SAFETY: each entry gets the next place.
        unsafe { place_each(run, chain, pool, move |_| places.next().unwrap_or_default()) };
    }

    #[inline(never)]
    fn sort_pairwise<T>(&self, run: &mut Run<T>, chain: Chain<T>, pool: &mut Pool<T>) {
        const { assert!(PAIRWISE_MAX <= LANES) };
        let (mut ranks, mut len) = (Ranks { keys: [0; _], priorities: [0; _], len: 0 }, 0);
        // Here and below, `% LANES` changes no index. It only spares the checks of bounds.
        chain.iter().for_each(|entry| {
            (ranks.keys[len % LANES], ranks.priorities[len % LANES]) = (entry.key, entry.priority);
            len += 1;
        });
        assert!(len <= LANES);
        ranks.len = len;
        let places = self.kernel.unwrap_or_else(Kernel::best).places(&ranks);
        let (before, mut index) = (&places.before, 0);
        let next_place = move |_: &Entry<T>| {
            index += 1;
            before[(index - 1) % LANES] as usize
        };
        // SAFETY: the places of `len` entries are each of `0..len` once.
        unsafe { place_each(run, chain, pool, next_place) };
        if !places.exact {
            finish(run.active_mut(), &mut [0; LANES]);
        }
    }

    #[inline(never)]
    fn sort_by_counting<const PRIORITIES: bool, T>(
        &mut self,
        run: &mut Run<T>,
        chain: Chain<T>,
        pool: &mut Pool<T>,
        cells: Cells,
    ) {
        let len = chain.len();
        assert!(len <= counting::MAX_LEN);
        cells.count::<PRIORITIES, T>(&chain, &mut self.scratch);
        let starts = self.scratch.as_mut_slice();
        // An entry takes the first free place of its cell, which then starts one later.
        let next_place = move |entry: &Entry<T>| {
            let start = &mut starts[cells.cell::<PRIORITIES, T>(entry)];
            mem::replace(start, start.wrapping_add(1)).into()
        };
        // SAFETY: each cell has as many places as entries were counted in it, and no count overflowed.
        unsafe { place_each(run, chain, pool, next_place) };
        if !cells.are_exact {
            self.scratch.resize(self.scratch.len().max(len), 0);
            finish(run.active_mut(), &mut self.scratch);
        }
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.scratch.capacity() * size_of::<u16>()
    }
}

impl Clone for Sorter {
    fn clone(&self) -> Self {
        Self::new(self.kernel)
    }
}

fn is_sorted<T>(chain: &Chain<T>) -> bool {
    let mut latest = 0;
    let is_in_order = |entry: &Entry<T>| mem::replace(&mut latest, entry.rank()) <= entry.rank();
    chain.iter().all(is_in_order)
}

/// Fills the empty `run` with a chain's entries, each at the place that `place_of` gives for it.
///
/// # Safety
///
/// Called for the entries in turn, `place_of` gives each of `0..chain.len()` once.
#[inline(always)]
unsafe fn place_each<T>(
    run: &mut Run<T>,
    chain: Chain<T>,
    pool: &mut Pool<T>,
    mut place_of: impl FnMut(&Entry<T>) -> usize,
) {
    let len = chain.len();
    let write = move |slots: &mut [MaybeUninit<Entry<T>>]| {
        let mut is_written =
            if cfg!(debug_assertions) { alloc::vec![false; len] } else { Vec::new() };
        chain.drain(pool, move |entry, _| {
            let place = place_of(&entry);
            debug_assert!(
                !mem::replace(&mut is_written[place], true),
                "two entries have one place"
            );
            // SAFETY: every place is below `len`.
            unsafe { slots.get_unchecked_mut(place) }.write(entry);
        });
    };
    // SAFETY: there is an entry for each slot.
    unsafe { run.fill(len, write) };
}

/// A stable insertion sort, for entries that are nearly always in place. `scratch` is as long.
///
/// It first lists those that are out of place, without a branch, and then moves only them. If they have
/// far to go after all, a merge sort takes over, so that this is never quadratic.
#[inline(never)]
fn finish<T>(entries: &mut [Entry<T>], scratch: &mut [u16]) {
    let (scratch, mut count, mut greatest) = (&mut scratch[..entries.len()], 0, 0);
    for (index, entry) in entries.iter().enumerate() {
        let is_astray = entry.rank() < greatest;
        greatest = select_unpredictable(is_astray, greatest, entry.rank());
        // Every index is written, but the next overwrites it unless it is counted.
        scratch[count] = index as u16;
        count += usize::from(is_astray);
    }
    let mut moves_left = FINISH_MOVES * entries.len();
    for &astray in &scratch[..count] {
        let (mut at, rank) = (usize::from(astray), entries[usize::from(astray)].rank());
        loop {
            entries.swap(at - 1, at);
            at -= 1;
            if at == 0 || entries[at - 1].rank() <= rank {
                break;
            }
        }
        match moves_left.checked_sub(usize::from(astray) - at) {
            Some(left) => moves_left = left,
            None => return entries.sort_by_key(Entry::rank),
        }
    }
}
