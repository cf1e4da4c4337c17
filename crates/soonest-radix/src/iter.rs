//! Looking at all of a queue's entries, in any order or in the order of removal.

use alloc::vec::Vec;
use core::iter::{self, Flatten};
use core::slice::Iter;

use soonest_core::backend::{Entry, Rank};

use crate::band::Band;
use crate::few;
use crate::radix::Radix;

/// The first few entries of a bucket are found without sorting the rest.
const FIRST_FEW: usize = 16;

type InBands<'a, T> = Flatten<Flatten<Flatten<Iter<'a, Band<T>>>>>;
type InRun<'a, T> = iter::Chain<Iter<'a, Entry<T>>, Iter<'a, Entry<T>>>;

pub(crate) type RadixEntries<'a, T> =
    iter::Chain<few::Entries<'a, T>, Lent<iter::Chain<InRun<'a, T>, InBands<'a, T>>>>;

/// Entries with their payloads borrowed. Unlike a `Map`, it has a name.
pub(crate) struct Lent<I>(I);

impl<'a, T: 'a, I: Iterator<Item = &'a Entry<T>>> Iterator for Lent<I> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.next().map(Entry::as_ref)
    }

    /// This runs over a slice at a time.
    #[inline]
    fn fold<A, F: FnMut(A, Entry<&'a T>) -> A>(self, start: A, step: F) -> A {
        self.0.map(Entry::as_ref).fold(start, step)
    }
}

impl<T> Radix<T> {
    fn in_run(&self) -> InRun<'_, T> {
        self.run.active().iter().chain(self.run.parked())
    }

    pub(crate) fn iter(&self) -> RadixEntries<'_, T> {
        let in_bands = self.bands.as_slice().iter().flatten().flatten().flatten();
        self.few.iter().chain(Lent(self.in_run().chain(in_bands)))
    }

    /// The first few entries, in order.
    #[inline]
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = Entry<&T>> {
        self.few.first().into_iter().chain(self.run.active().iter().map(Entry::as_ref))
    }

    /// Sorts a bucket only when it gets there.
    pub(crate) fn iter_in_order(&self) -> impl Iterator<Item = Entry<&T>> {
        let buckets = self.bands.buckets().filter(|chain| !chain.is_empty());
        let sorted = buckets.flat_map(|chain| {
            // An entry's place in its bucket fills the low bits of its rank, and settles ties.
            let mut entries = Vec::with_capacity(chain.len());
            chain
                .iter()
                .for_each(|entry| entries.push((entry.rank() | entries.len() as Rank, entry)));
            sorted_lazily(entries)
        });
        self.few.iter_in_order().chain(Lent(self.in_run().chain(sorted)))
    }
}

fn sorted_lazily<E: Copy>(mut items: Vec<(Rank, E)>) -> impl Iterator<Item = E> {
    let rank = |&(rank, _): &(Rank, E)| rank;
    let few = FIRST_FEW.min(items.len());
    items.select_nth_unstable_by_key(few - 1, rank);
    (0..items.len()).map(move |index| {
        if index == 0 {
            items[..few].sort_unstable_by_key(rank);
        } else if index == few {
            items[few..].sort_unstable_by_key(rank);
        }
        items[index].1
    })
}
