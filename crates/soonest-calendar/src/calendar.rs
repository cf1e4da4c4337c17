//! Brown's calendar queue, with no case that costs O(n) an event.
//!
//! ```text
//!   today                 year: a ring of days, each an unsorted list
//!   [ 40 41 41 44 ]   ≤   horizon   <   [ 52 ][    ][ 61 60 ][ 66 322 ] …
//! ```
//!
//! An add after the horizon is linked into its day. When today is used up, the next few days are
//! sorted into it, and the horizon moves to their end. A crowded day costs one sort, and an add
//! before the horizon O(log n) at worst; see [`Today`]. [`crate::tuning`] keeps the days to size.
//!
//! The invariant: **today has every event up to the horizon, and is empty only if the queue is.**

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use soonest_core::TryReserveError;
use soonest_core::backend::Entry;

use crate::pool::{Entries, Pool};
use crate::sort_key::SortKey;
use crate::today::Today;
use crate::tuning::{Tally, Verdict, days_for, lens_for, sampled_width};
use crate::year::{MONTH, Width, Year};

#[derive(Clone)]
pub(crate) struct Calendar<T> {
    pool: Pool<T>,
    today: Today,
    /// The last key that belongs to `today`.
    horizon: u64,
    year: Year,
    /// The numbers of events that the year suits.
    lens: RangeInclusive<usize>,
    tally: Tally,
    /// The events that the user has made room for. Shrinking by itself keeps that much.
    reserved: usize,
}

impl<T> Calendar<T> {
    pub(crate) const fn new() -> Self {
        Self {
            pool: Pool::new(),
            today: Today::new(),
            horizon: u64::MAX,
            year: Year::new(),
            lens: lens_for(0),
            tally: Tally::new(0),
            reserved: 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.pool.len()
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<Entry<&T>> {
        self.pool.get(self.today.first()?.slot)
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        self.pool.get_mut(self.today.first()?.slot)
    }

    #[inline]
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = Entry<&T>> {
        self.today.upcoming().filter_map(|event| self.pool.get(event.slot))
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        let event = self.pool.insert(entry);
        if self.len() > *self.lens.end() {
            self.resize();
        } else if event.key > self.horizon {
            self.year.file(event.key, event.slot, &mut self.pool);
        } else {
            self.push_today(event);
        }
    }

    #[inline(never)]
    fn push_today(&mut self, event: SortKey) {
        self.tally.waste.crowding += self.today.push(event) as u64;
        if self.tally.review_is_due(self.len()) {
            self.review();
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        let first = self.pool.remove(self.today.pop()?);
        self.tally.removals += 1;
        if self.len() < *self.lens.start() {
            self.resize();
            self.shrink_to(self.reserved.max(8 * self.len().max(MONTH)));
        } else if self.today.is_empty() && self.len() > 0 {
            self.next_day();
        }
        first
    }

    #[inline(never)]
    fn next_day(&mut self) {
        self.open(self.horizon + 1);
        if self.tally.review_is_due(self.len()) {
            self.review();
        }
    }

    fn open(&mut self, from: u64) {
        self.today.replace(|run| {
            self.horizon = self.year.open(from, &mut self.pool, run, &mut self.tally.waste);
        });
    }

    fn first_key(&self) -> u64 {
        self.today.first().map_or(0, |first| first.key)
    }

    #[cold]
    fn review(&mut self) {
        let (days, width, first_key) = (self.year.days(), self.year.width(), self.first_key());
        if days > 0 {
            // Today reached far ahead for a lone event, and now takes in all that is added before it.
            let overshot = width.day_of(self.horizon) - width.day_of(first_key) > MONTH as u64;
            match self.tally.review(first_key, self.len(), days, width) {
                Verdict::Keep => {}
                Verdict::Resample => {
                    let keys: Vec<_> = self.today.sort_keys().map(|event| event.key).collect();
                    self.rebuild(
                        days,
                        sampled_width(|index| keys[index], keys.len(), self.len(), days),
                    );
                }
                Verdict::Use(better) if better != width || overshot => self.rebuild(days, better),
                Verdict::Use(_) => {}
            }
        } else {
            self.tally = Tally::new(first_key);
        }
    }

    #[cold]
    fn resize(&mut self) {
        self.pool.compact();
        let (len, days) = (self.len(), days_for(self.len()));
        let width = match days {
            0 => self.year.width(),
            _ => sampled_width(|slot| self.pool.key(slot), len, len, days),
        };
        self.rebuild(days, width);
        self.tally = Tally::new(self.first_key());
    }

    fn rebuild(&mut self, days: usize, width: Width) {
        self.pool.compact();
        self.lens = lens_for(days);
        let least = self.year.refile(days, width, &mut self.pool);
        if days > 0 {
            self.open(least);
        } else {
            self.horizon = u64::MAX;
            self.today.replace(|run| {
                run.extend(self.pool.sort_keys());
                run.sort_unstable();
            });
        }
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        self.pool.entries()
    }

    pub(crate) fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Entry<&T>> {
        let mut sort_keys: Vec<_> = self.pool.sort_keys().collect();
        sort_keys.sort_unstable();
        sort_keys
            .into_iter()
            .map(|event| self.pool.get(event.slot).expect("a sort key has an event"))
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(Entry<&T>) -> bool) {
        /// Files the remaining events anew, also if the user's code panics.
        struct Rebuild<'a, T>(&'a mut Calendar<T>);

        impl<T> Drop for Rebuild<'_, T> {
            fn drop(&mut self) {
                let calendar = &mut *self.0;
                if calendar.lens.contains(&calendar.len()) {
                    calendar.rebuild(calendar.year.days(), calendar.year.width());
                } else {
                    calendar.resize();
                }
            }
        }

        Rebuild(self).0.pool.reject(keep);
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.pool.try_reserve(additional)?;
        self.reserved = self.reserved.max(self.len() + additional);
        Ok(())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.resize();
        self.reserved = 0;
        self.shrink_to(0);
    }

    fn shrink_to(&mut self, events: usize) {
        self.pool.shrink_to(events);
        self.today.shrink_to(events);
        self.year.shrink_to(events);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.pool.allocated_bytes() + self.today.allocated_bytes() + self.year.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self) {
        self.pool.check_invariants();
        self.today.check_invariants();
        self.year.check_invariants(&self.pool);
        assert!(self.lens.contains(&self.len()), "the year does not suit the size");
        assert_eq!(self.today.is_empty(), self.len() == 0, "the first event is not at hand");
        assert!(
            self.today.sort_keys().all(|event| event.key <= self.horizon),
            "today ends too soon"
        );
        let mut filed: Vec<_> = self.year.sort_keys(&self.pool).collect();
        assert!(filed.iter().all(|event| event.key > self.horizon), "an event was left behind");
        filed.extend(self.today.sort_keys());
        filed.sort_unstable_by_key(|event| event.slot);
        assert!(filed.into_iter().eq(self.pool.sort_keys()), "an event is lost or filed twice");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEN: u64 = 1_000;

    /// The days between the first event and the last, after a hold with delays of up to `span`.
    fn days_spanned(calendar: &mut Calendar<()>, span: u64) -> u64 {
        for step in 0..30 * LEN {
            let first = calendar.pop().unwrap();
            let delay = step.wrapping_mul(0x9e37_79b9_7f4a_7c15) / (u64::MAX / span);
            calendar.push(Entry { key: first.key + delay, ..first });
        }
        calendar.year.width().day_of(span)
    }

    #[test]
    fn the_days_follow_the_gaps_though_the_size_stays() {
        let mut calendar = Calendar::new();
        (0..LEN).for_each(|key| calendar.push(Entry { key, priority: 0, payload: () }));
        for span in [1 << 20, 1 << 40, 1 << 20] {
            // All are brought together, or short delays would move only the first event.
            let meeting = calendar.iter().map(|entry| entry.key).max().unwrap() + 1;
            for key in meeting..meeting + LEN {
                let first = calendar.pop().unwrap();
                calendar.push(Entry { key, ..first });
            }
            let days = days_spanned(&mut calendar, span);
            assert!((LEN / 8..8 * LEN).contains(&days), "{days} days in a span of {span}");
        }
    }

    #[test]
    fn an_idle_crowd_does_not_keep_the_calendar_rebuilding() {
        let entry = |key| Entry { key, priority: 0, payload: () };
        let mut calendar = Calendar::new();
        (0..10 * LEN).for_each(|index| calendar.push(entry((1 << 50) + index)));
        let mut reviews = 0;
        for index in 0..1_000 * LEN {
            if index % 200 < 100 {
                calendar.push(entry(1 << (index * index / 7 % 48)));
            } else {
                let removals = calendar.tally.removals;
                calendar.pop();
                reviews += u64::from(calendar.tally.removals <= removals);
            }
        }
        assert!(reviews < 40, "the width was reviewed {reviews} times");
    }
}
