//! Removing the entries that a caller rejects.

use alloc::vec::Vec;
use core::mem;

use soonest_core::backend::Entry;

use super::{Bands, BucketIndex};
use crate::band::Band;
use crate::chain::Chain;
use crate::ties;

impl<T> Bands<T> {
    /// `keep` and the payloads' `Drop` run only while every chain is in place, so they may panic.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        // Entries are about to change blocks, so a mark can be kept only where it holds for all.
        while let Some(at) = self.find_ties_with_others() {
            self.split(at, false);
        }
        let mut verdicts = Vec::new();
        for band in 0..self.bands.len() {
            for bucket in 0..self.bands[band].buckets.len() {
                self.retain_in(BucketIndex { band, bucket }, &mut verdicts, &mut keep);
            }
        }
    }

    /// If the bucket is marked as ties, that must hold for all of it.
    fn retain_in(
        &mut self,
        at: BucketIndex,
        verdicts: &mut Vec<bool>,
        keep: &mut impl FnMut(&Entry<T>) -> bool,
    ) {
        let chain = &mut self.bands[at.band].buckets[at.bucket];
        if chain.is_empty() {
            return;
        }
        let are_ties = chain.is_marked_as_ties();
        verdicts.clear();
        chain.blocks().for_each(|entries| verdicts.extend(entries.iter().map(&mut *keep)));
        // An index chooses where each entry goes, since a branch would be mispredicted.
        let (mut parts, mut verdicts) = ([const { Chain::new() }; 2], verdicts.iter());
        mem::take(chain).drain(&mut self.pool, |entry, pool| {
            parts[usize::from(verdicts.next() == Some(&true))].push(entry, pool);
        });
        let [rejected, kept] = parts;
        *chain = kept;
        if are_ties {
            chain.mark_as_ties();
        }
        self.len -= rejected.len();
        rejected.discard(&mut self.pool);
    }

    fn find_ties_with_others(&mut self) -> Option<BucketIndex> {
        self.bands.iter_mut().enumerate().find_map(|(band, Band { buckets, .. })| {
            let is_mixed = |chain: &mut Chain<T>| chain.is_marked_as_ties() && !ties::check(chain);
            Some(BucketIndex { band, bucket: buckets.iter_mut().position(is_mixed)? })
        })
    }
}
