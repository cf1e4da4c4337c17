//! Buckets whose entries all have one rank.
//!
//! Such a bucket cannot be split, and need not be sorted. So it may grow to any length, and is moved
//! into the run a few blocks at a time. Each entry is checked only once: a mark on the chain says
//! that all before its last block are ties.

use soonest_core::backend::{Entry, Rank, key_of};

use crate::chain::{Chain, Pool};

pub(crate) fn first_rank<T>(chain: &Chain<T>) -> Rank {
    chain.iter().next().map_or(0, Entry::rank)
}

/// Whether all of a chain's entries have one rank. If so, it is marked.
pub(crate) fn check<T>(chain: &mut Chain<T>) -> bool {
    let first = first_rank(chain);
    let (key, priority) = (key_of(first), (first >> 32) as u32);
    // Without an early exit, this is vector code.
    let are_ties = |entries: &[Entry<T>]| {
        let differences = |entry: &Entry<T>| entry.key ^ key | u64::from(entry.priority ^ priority);
        entries.iter().fold(0, |bits, entry| bits | differences(entry)) == 0
    };
    if chain.is_marked_as_ties() {
        return are_ties(chain.last_block());
    }
    let are_all_ties = chain.blocks().all(are_ties);
    if are_all_ties {
        chain.mark_as_ties();
    }
    are_all_ties
}

/// Parts a chain into the entries after `rank`, those at it, and those before it. If the chain is
/// marked, `rank` is that of its ties, and only its last block is moved.
pub(crate) fn set_apart<T>(mut chain: Chain<T>, rank: Rank, pool: &mut Pool<T>) -> [Chain<T>; 3] {
    let mut parts = [const { Chain::new() }; 3];
    if chain.is_marked_as_ties() {
        let mut unchecked = Chain::new();
        chain.drain_last_block(|entry| unchecked.push(entry, pool));
        parts[1] = core::mem::replace(&mut chain, unchecked);
    }
    chain.drain(pool, |entry, pool| {
        let part = usize::from(entry.rank() <= rank) + usize::from(entry.rank() < rank);
        parts[part].push(entry, pool);
    });
    parts
}
