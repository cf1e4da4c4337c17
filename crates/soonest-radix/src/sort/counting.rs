//! A counting sort, for runs of more than a few dozen entries.
//!
//! The span of the entries' ranks is divided into a few cells for each entry. Counting the entries in
//! each cell tells where that cell begins. Few entries share a cell, so that is nearly their order.
//!
//! An entry's cell is the top bits of this number, as many as it takes to number the cells:
//!
//! ```text
//! │ its key, less the least key │ its priority, if the keys leave bits over │
//! ```

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use soonest_core::backend::Entry;

use crate::chain::Chain;
use crate::tuning::CELLS_PER_ENTRY;

/// The most entries that the counts can hold.
pub(super) const MAX_LEN: usize = u16::MAX as usize;

/// Which cell an entry is in.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    least_key: u64,
    /// The priority's bits, which follow the key's. There are none if the keys are spread widely.
    priority_bits: u32,
    /// The low bits that are cut off.
    shift: u32,
    /// The number of cells.
    count: usize,
    /// Whether all entries in a cell have one rank.
    pub(super) are_exact: bool,
}

impl Cells {
    #[inline]
    pub(super) fn of<T>(chain: &Chain<T>) -> Self {
        let (mut least, mut greatest, mut priorities) = ([u64::MAX; 2], [0; 2], 0);
        for entries in chain.blocks() {
            // Two entries at a time, so that no comparison waits for the one before it. In a block of
            // odd length the halves share the middle one, which does no harm.
            let (early, late) =
                (&entries[..entries.len().div_ceil(2)], &entries[entries.len() / 2..]);
            for pair in early.iter().zip(late) {
                for (lane, &Entry { key, priority, .. }) in
                    <[_; 2]>::from(pair).into_iter().enumerate()
                {
                    least[lane] = select_unpredictable(key < least[lane], key, least[lane]);
                    greatest[lane] =
                        select_unpredictable(key > greatest[lane], key, greatest[lane]);
                    // The lowest priority wraps to zero, so that it takes no bits beside small ones.
                    priorities |= priority.wrapping_add(1);
                }
            }
        }
        let least_key = least[0].min(least[1]);
        let span = greatest[0].max(greatest[1]) - least_key;
        let (key_bits, needed_bits) =
            (u64::BITS - span.leading_zeros(), u32::BITS - priorities.leading_zeros());
        let cell_bits = (CELLS_PER_ENTRY * chain.len()).ilog2();
        // Priorities are worth their cost only if at least two bits of a cell's number are left for them.
        let priority_bits = if key_bits + 1 < cell_bits { needed_bits } else { 0 };
        let shift = (key_bits + priority_bits).saturating_sub(cell_bits);
        let last = (span << priority_bits | ((1 << priority_bits) - 1)) >> shift;
        Self {
            least_key,
            priority_bits,
            shift,
            count: last as usize + 1,
            are_exact: key_bits + needed_bits <= cell_bits && priority_bits == needed_bits,
        }
    }

    pub(super) fn has_priorities(self) -> bool {
        self.priority_bits > 0
    }

    /// `PRIORITIES` is what [`has_priorities`](Self::has_priorities) says.
    #[inline(always)]
    pub(super) fn cell<const PRIORITIES: bool, T>(self, entry: &Entry<T>) -> usize {
        let mut value = entry.key - self.least_key;
        if PRIORITIES {
            // `Priority::MAX` becomes the greatest number that fits, which no other priority reaches.
            let lowest = (1 << self.priority_bits) - 1;
            value = value << self.priority_bits | u64::from(entry.priority).min(lowest);
        }
        (value >> self.shift) as usize
    }

    /// Sets `starts` to the number of entries before each cell.
    #[inline]
    pub(super) fn count<const PRIORITIES: bool, T>(self, chain: &Chain<T>, starts: &mut Vec<u16>) {
        starts.clear();
        starts.resize(self.count.next_multiple_of(4), 0);
        let counts = starts.as_mut_slice();
        chain.iter().for_each(|entry| counts[self.cell::<PRIORITIES, T>(entry)] += 1);

        // Four counts go in one word. Multiplying that by `EACH` adds each count to all the later ones,
        // which gives their four running sums at once. No sum overflows into the next, by `MAX_LEN`.
        const EACH: u64 = 0x0001_0001_0001_0001;
        let mut before = 0_u64;
        for four in counts.as_chunks_mut::<4>().0 {
            let word = four.iter().rfold(0, |word, &count| word << 16 | u64::from(count));
            let sums = word.wrapping_mul(EACH);
            let starts = (sums << 16) + before * EACH;
            *four = [0, 16, 32, 48].map(|shift| (starts >> shift) as u16);
            before += sums >> 48;
        }
    }
}
