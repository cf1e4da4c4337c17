//! The check of all that the bands rely on, which the tests make after each step.

use soonest_core::backend::Entry;

use super::Bands;
use crate::ties;

impl<T> Bands<T> {
    pub(crate) fn check_invariants(&self) {
        let limit = self.limit();
        assert_eq!(self.buckets().map(|chain| chain.iter().count()).sum::<usize>(), self.len);
        assert!(
            self.bands.iter().rev().is_sorted_by_key(|band| band.from),
            "the bands are in order"
        );
        let mut latest = limit;
        for (band, buckets) in self.bands.iter().map(|band| &band.buckets).enumerate().rev() {
            for (bucket, chain) in buckets.iter().enumerate().rev() {
                assert_eq!(
                    (chain.len(), chain.is_empty()),
                    (chain.iter().count(), chain.iter().next().is_none())
                );
                let ranks = || chain.iter().map(Entry::rank);
                assert!(ranks().all(|rank| rank >= latest), "the buckets are in order");
                latest = ranks().max().unwrap_or(latest);
                for rank in ranks() {
                    // The order of indices is the reverse of that of ranks.
                    let (at, below) =
                        (self.locate(rank), self.locate(rank.saturating_sub(1 << 32)));
                    assert!((at.band, at.bucket) <= (band, bucket), "a new tie would go ahead");
                    assert!(
                        rank == limit || (below.band, below.bucket) >= (band, bucket),
                        "an add would go behind"
                    );
                }
                let checked = if chain.is_marked_as_ties() {
                    chain.len() - chain.last_block().len()
                } else {
                    0
                };
                assert!(
                    ranks().take(checked).all(|rank| rank == ties::first_rank(chain)),
                    "a false mark"
                );
            }
        }
    }
}
