//! A sort without branches: an entry's place is the number of entries that go before it.
//!
//! That takes n² comparisons, but they are independent, four or eight fit in one instruction,
//! and none is mispredicted. For that each entry is cut down to a lane of 32 bits:
//!
//! ```text
//! │ the bits in which the times differ │ the priority │ the entry's index │
//! ```
//!
//! The index makes the lanes distinct and the sort stable. Where time and priority do not fit, they
//! lose their lowest bits, and the order is only nearly right.
//!
//! The loops have fixed lengths and no branches, so the compiler turns this one source into vector
//! code for each instruction set.

/// The most entries that one call can place.
pub(super) const LANES: usize = 64;
const INDEX_BITS: u32 = LANES.ilog2();
const RANK_BITS: u32 = u32::BITS - INDEX_BITS;

/// The ranks of `len` entries, oldest first. What follows them is ignored.
pub(super) struct Ranks {
    pub(super) keys: [u64; LANES],
    pub(super) priorities: [u32; LANES],
    pub(super) len: usize,
}

pub(super) struct Places {
    /// For each entry, the number that go before it: each of `0..len` once, whatever the ranks.
    pub(super) before: [u32; LANES],
    /// Whether the lanes had room for every bit that matters.
    pub(super) exact: bool,
}

#[inline(always)]
pub(super) fn places(ranks: &Ranks) -> Places {
    match ranks.len {
        ..=16 => places_of::<16>(ranks),
        17..=32 => places_of::<32>(ranks),
        33..=48 => places_of::<48>(ranks),
        _ => places_of::<LANES>(ranks),
    }
}

#[inline(always)]
fn places_of<const N: usize>(ranks: &Ranks) -> Places {
    let Ranks { keys, priorities, len } = ranks;
    let len = *len as i32;
    let (mut key_mask, mut priority_mask) = (0, 0);
    // These find the bits in which some keys differ, and those that the priorities use.
    for i in 0..N {
        // All ones for an entry, and zero past the end.
        let used = -i32::from((i as i32) < len);
        key_mask |= (keys[i] ^ keys[0]) & used as u64;
        // The lowest priority wraps to zero, so that it takes no bits beside small priorities.
        priority_mask |= priorities[i].wrapping_add(1) & used as u32;
    }
    let key_bits = u64::BITS - key_mask.leading_zeros();
    let priority_bits = u32::BITS - priority_mask.leading_zeros();
    // `Priority::MAX` becomes the greatest number that fits, which no other priority reaches.
    let lowest = ((1_u64 << priority_bits) - 1) as u32;
    // The key has first call on a lane's bits, and the priority gets what is left.
    let key_cut = key_bits.saturating_sub(RANK_BITS);
    let priority_room = priority_bits.min(RANK_BITS.saturating_sub(key_bits));
    let priority_cut = priority_bits - priority_room;

    let mut lanes = [0; N];
    for (i, out) in lanes.iter_mut().enumerate() {
        // All keys agree above `key_bits`, so it does not matter that some of those bits stay.
        let time = (keys[i] >> key_cut) as u32;
        let priority = priorities[i].min(lowest).unbounded_shr(priority_cut);
        let lane = (time << priority_room | priority) << INDEX_BITS | i as u32;
        // Vectors compare signed numbers, hence the offset. A lane past the end goes before no other.
        *out = if (i as i32) < len { i32::MIN.wrapping_add_unsigned(lane) } else { i32::MAX };
    }
    let mut counts = [0; N];
    for &other in lanes.iter().take((len as usize).next_multiple_of(8)) {
        for (count, &lane) in counts.iter_mut().zip(&lanes) {
            *count += u32::from(other < lane);
        }
    }
    let mut before = [0; LANES];
    before[..N].copy_from_slice(&counts);
    Places { before, exact: key_cut + priority_cut == 0 }
}
