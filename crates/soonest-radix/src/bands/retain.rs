//! Removing the entries that a caller rejects, from all buckets or from a few.

use alloc::vec::Vec;
use core::mem;

use soonest_core::backend::Entry;

use super::{Bands, Place};
use crate::band::Band;
use crate::chain::Chain;
use crate::ties;
use crate::tuning::SWEEP_MAX;

impl<T> Bands<T> {
    /// `keep` and the payloads' `Drop` run only while every chain is in place, so they may panic.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        // Entries are about to change blocks, so a mark can be kept only where it holds for all.
        while let Some(place) = self.find_ties_with_others() {
            self.split(place, false);
        }
        let mut verdicts = Vec::new();
        for band in 0..self.bands.len() {
            for bucket in 0..self.bands[band].buckets.len() {
                self.retain_in(Place { band, bucket }, &mut verdicts, &mut keep);
            }
        }
    }

    /// Does the same for the few buckets that come after the first `cursor`, the latest first.
    pub(crate) fn sweep(&mut self, cursor: &mut usize, mut keep: impl FnMut(&Entry<T>) -> bool) {
        let (mut work, mut verdicts) = (0, Vec::new());
        let Some(mut place) = self.nth_place(*cursor).or_else(|| {
            *cursor = 0;
            self.nth_place(0)
        }) else {
            return;
        };
        while let Some(chain) = self.bands[place.band].buckets.get_mut(place.bucket) {
            if work > 0 && work + chain.len() > SWEEP_MAX {
                return;
            }
            if chain.is_marked_as_ties() && !ties::check(chain) {
                // That is work enough for one call. The next finds the parts.
                return self.split(place, false);
            }
            work += chain.len() + 1;
            self.retain_in(place, &mut verdicts, &mut keep);
            place.bucket += 1;
            *cursor += 1;
        }
    }

    fn nth_place(&self, mut bucket: usize) -> Option<Place> {
        self.bands.iter().enumerate().find_map(|(band, Band { buckets, .. })| {
            let place = (bucket < buckets.len()).then_some(Place { band, bucket });
            bucket = bucket.saturating_sub(buckets.len());
            place
        })
    }

    /// If the bucket is marked as ties, that must hold for all of it.
    fn retain_in(
        &mut self,
        place: Place,
        verdicts: &mut Vec<bool>,
        keep: &mut impl FnMut(&Entry<T>) -> bool,
    ) {
        let chain = &mut self.bands[place.band].buckets[place.bucket];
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
        if !mem::needs_drop::<T>() {
            rejected.drain(&mut self.pool, |_, _| ());
        }
    }

    fn find_ties_with_others(&mut self) -> Option<Place> {
        self.bands.iter_mut().enumerate().find_map(|(band, Band { buckets, .. })| {
            let is_mixed = |chain: &mut Chain<T>| chain.is_marked_as_ties() && !ties::check(chain);
            Some(Place { band, bucket: buckets.iter_mut().position(is_mixed)? })
        })
    }
}
