//! The ring of days. Each is an unsorted list of the events that fall on it, in any year.
//!
//! Days are numbered from key 0 on and never wrap; only their place in the ring does. A bit for
//! each place says whether it has events, so one step skips a *month* of 64 empty days.

use alloc::vec::Vec;
use core::{array, mem};

use soonest_core::threshold;

use crate::pool::{END, Pool};
use crate::sort_key::{Slot, SortKey};

/// The days in a month, whose bits share a word.
pub(crate) const MONTH: usize = threshold!(64, [4, 8, 4]);

/// Days are opened until they have given this many events.
const BATCH: usize = threshold!(16, [3, 2, 9]);

/// The events of a year up to this long stay in the cache.
const CACHED_DAYS: usize = threshold!(1 << 16, [8, 64, 4]);

/// How far down its lists a month is fetched. A day that suits has few events.
const WARMED_LINKS: usize = 6;

/// The keys in a day: a power of two, kept as its exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Width(u32);

impl Width {
    /// The narrowest width of at least `keys`, or else the widest.
    pub(crate) fn at_least(keys: u128) -> Self {
        Self(keys.min(1 << 63).next_power_of_two().ilog2())
    }

    pub(crate) fn doubled(self) -> Self {
        Self::at_least(2 << self.0)
    }

    #[inline]
    pub(crate) fn day_of(self, key: u64) -> u64 {
        key >> self.0
    }

    #[inline]
    fn last_key_of(self, day: u64) -> u64 {
        day << self.0 | !(u64::MAX << self.0)
    }
}

/// Steps that a better width might have saved.
#[derive(Clone, Copy)]
pub(crate) struct Waste {
    /// Spent on empty months and on events of later years: the days are too narrow.
    pub(crate) searching: u64,
    /// Spent on ordering the events of a day: the days are too wide.
    pub(crate) crowding: u64,
}

#[derive(Clone)]
pub(crate) struct Year {
    /// The newest event at each place. There are none, or a power of two of whole months.
    heads: Vec<Slot>,
    occupied: Vec<u64>,
    width: Width,
}

impl Year {
    pub(crate) const fn new() -> Self {
        Self { heads: Vec::new(), occupied: Vec::new(), width: Width(0) }
    }

    #[inline]
    pub(crate) fn days(&self) -> usize {
        self.heads.len()
    }

    #[inline]
    pub(crate) fn width(&self) -> Width {
        self.width
    }

    #[inline]
    fn place_of(&self, day: u64) -> usize {
        day as usize & (self.days() - 1)
    }

    /// Starts afresh with the events of a compact pool, and returns the least key.
    pub(crate) fn refile<T>(&mut self, days: usize, width: Width, pool: &mut Pool<T>) -> u64 {
        self.width = width;
        self.heads.clear();
        self.heads.resize(days, END);
        self.occupied.clear();
        self.occupied.resize(days / MONTH, 0);
        let mut least = u64::MAX;
        if days > 0 {
            for slot in 0..pool.len() {
                let key = pool.key(slot);
                least = least.min(key);
                self.file(key, slot as Slot, pool);
            }
        }
        least
    }

    #[inline]
    pub(crate) fn file<T>(&mut self, key: u64, slot: Slot, pool: &mut Pool<T>) {
        let place = self.place_of(self.width.day_of(key));
        self.occupied[place / MONTH] |= 1 << (place % MONTH);
        pool.link(slot, mem::replace(&mut self.heads[place], slot));
    }

    /// Moves the events of the next few days into the empty `run`, sorted, and returns the last key
    /// of those days. There must be an event, and none before the key `from`.
    pub(crate) fn open<T>(
        &mut self,
        from: u64,
        pool: &mut Pool<T>,
        run: &mut Vec<SortKey>,
        waste: &mut Waste,
    ) -> u64 {
        let batch = BATCH.min(pool.len() / 16 + 1);
        let mut start = self.width.day_of(from);
        let mut months_left = self.occupied.len();
        let mut least_passed = u64::MAX;
        loop {
            let place = self.place_of(start);
            let (month, offset) = (place / MONTH, place % MONTH);
            let mut ahead = self.occupied[month] >> offset;
            if offset == 0 && ahead != 0 && self.days() > CACHED_DAYS {
                self.warm(month, pool);
            }
            let mut horizon = 0;
            while ahead != 0 && run.len() < batch {
                let skipped = ahead.trailing_zeros() as usize;
                ahead &= ahead - 1;
                horizon = self.width.last_key_of(start + skipped as u64);
                least_passed =
                    least_passed.min(self.open_day(place + skipped, horizon, pool, run, waste));
            }
            if !run.is_empty() {
                return horizon;
            }
            waste.searching += 1;
            if months_left == 0 {
                // A whole year was empty, so the search has passed every event: go to the first.
                start = self.width.day_of(least_passed);
            } else {
                months_left -= 1;
                start += (MONTH - offset) as u64;
            }
        }
    }

    /// Appends the events at a place to `run`, sorted, but for those after `horizon`, which belong
    /// to later years. Returns the least key among those.
    #[inline]
    fn open_day<T>(
        &mut self,
        place: usize,
        horizon: u64,
        pool: &mut Pool<T>,
        run: &mut Vec<SortKey>,
        waste: &mut Waste,
    ) -> u64 {
        let (start, mut least_passed) = (run.len(), u64::MAX);
        let (mut slot, mut later) = (self.heads[place], END);
        while let Some((event, next)) = pool.follow(slot) {
            if event.key <= horizon {
                run.push(event);
            } else {
                pool.link(slot, mem::replace(&mut later, slot));
                least_passed = least_passed.min(event.key);
                waste.searching += 1;
            }
            slot = next;
        }
        self.heads[place] = later;
        self.occupied[place / MONTH] ^= u64::from(later == END) << (place % MONTH);
        if run.len() > start + 1 {
            waste.crowding += sort_day(&mut run[start..]) as u64;
        }
        least_passed
    }

    /// Brings a month's events into the cache. Its lists are walked abreast, so that their misses
    /// overlap.
    fn warm<T>(&self, month: usize, pool: &Pool<T>) {
        let mut slots: [Slot; MONTH] = array::from_fn(|offset| self.heads[month * MONTH + offset]);
        let mut lists = MONTH;
        for _ in 0..WARMED_LINKS {
            for index in 0..mem::take(&mut lists) {
                slots[lists] = slots[index];
                lists += usize::from(slots[lists] != END);
            }
            slots[..lists].iter().for_each(|&slot| pool.prefetch(slot));
            for slot in &mut slots[..lists] {
                *slot = pool.follow(*slot).map_or(END, |(_, next)| next);
            }
        }
    }

    pub(crate) fn sort_keys<T>(&self, pool: &Pool<T>) -> impl Iterator<Item = SortKey> {
        self.heads.iter().flat_map(|&head| pool.list(head))
    }

    pub(crate) fn shrink_to(&mut self, days: usize) {
        self.heads.shrink_to(days);
        self.occupied.shrink_to(days / MONTH);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.heads.capacity() * size_of::<Slot>() + self.occupied.capacity() * size_of::<u64>()
    }

    pub(crate) fn check_invariants<T>(&self, pool: &Pool<T>) {
        for (place, &head) in self.heads.iter().enumerate() {
            let occupied = self.occupied[place / MONTH] >> (place % MONTH) & 1 == 1;
            assert_eq!(occupied, head != END, "the bit of place {place} is wrong");
            for event in pool.list(head) {
                assert_eq!(
                    self.place_of(self.width.day_of(event.key)),
                    place,
                    "{event:?} is astray"
                );
            }
        }
    }
}

/// Sorts a day's sort keys, and returns the steps that it took which shorter days might have saved.
#[inline]
fn sort_day(day: &mut [SortKey]) -> usize {
    // A list has its newest event first, so ties are in order once it is reversed.
    day.reverse();
    day.sort_unstable();
    let one_time = day[0].key == day[day.len() - 1].key;
    if one_time { 0 } else { day.len() * day.len().ilog2() as usize / 2 }
}
