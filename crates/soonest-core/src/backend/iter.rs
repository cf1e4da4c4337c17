use alloc::vec::Vec;

use super::Entry;
use crate::{Event, Time};

/// Sorts entries into removal order, for [`iter_in_order`](crate::EventQueue::iter_in_order).
///
/// Entries of equal rank must arrive in the order of their adding.
pub fn in_order<'a, T: 'a, K: Time>(
    entries: impl Iterator<Item = Entry<&'a T>>,
) -> impl ExactSizeIterator<Item = Event<&'a T, K>> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(Entry::rank);
    entries.into_iter().map(Entry::into_event)
}

/// Gives an exact size to an iterator that is known to yield `len` items.
pub fn with_len<I: Iterator>(len: usize, mut items: I) -> impl ExactSizeIterator<Item = I::Item> {
    (0..len).map(move |_| items.next().expect("the queue holds as many events as it counts"))
}
