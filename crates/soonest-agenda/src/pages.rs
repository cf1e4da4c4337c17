//! A vector in pages of bounded size, so that growing never copies more than one page.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::iter::Flatten;
use core::ops::{Index, IndexMut};
use core::{mem, slice};

use soonest_core::threshold;

/// The items in a page. The list of pages for a million then takes 6 KB, and stays in the cache.
const PAGE: usize = threshold!(4096, [2, 512, 8]);

pub(crate) type Iter<'a, T> = Flatten<slice::Iter<'a, Vec<T>>>;

/// Item `i` is in page `i / PAGE`. Pages that were reserved or cleared may be empty.
pub(crate) struct Pages<T> {
    pages: Vec<Vec<T>>,
    len: u32,
    /// The sum of the pages' capacities.
    capacity: usize,
}

impl<T> Pages<T> {
    pub(crate) const fn new() -> Self {
        Self { pages: Vec::new(), len: 0, capacity: 0 }
    }

    fn of(pages: Vec<Vec<T>>, len: u32) -> Self {
        Self { capacity: pages.iter().map(Vec::capacity).sum(), pages, len }
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        self.pages.get(index as usize / PAGE)?.get(index as usize % PAGE)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.pages.get_mut(index as usize / PAGE)?.get_mut(index as usize % PAGE)
    }

    /// The items from this one to the end of its page.
    #[inline]
    pub(crate) fn rest_of_page(&self, index: u32) -> &[T] {
        &self.pages[index as usize / PAGE][index as usize % PAGE..]
    }

    pub(crate) fn iter(&self) -> Iter<'_, T> {
        self.pages.iter().flatten()
    }

    /// The first page doubles as it fills, and the others are allocated whole.
    pub(crate) fn push(&mut self, item: T) {
        let len = self.len as usize;
        let page = self.page(len / PAGE);
        let before = page.capacity();
        if page.len() == before {
            page.reserve_exact(len.max(4).min(PAGE - page.len()));
        }
        page.push(item);
        self.capacity += page.capacity() - before;
        self.len += 1;
    }

    /// The page of this number, which is made if it is the next.
    fn page(&mut self, number: usize) -> &mut Vec<T> {
        if number == self.pages.len() {
            self.pages.push(Vec::new());
        }
        &mut self.pages[number]
    }

    /// Makes room for `total` items in all.
    pub(crate) fn try_reserve(&mut self, total: usize) -> Result<(), TryReserveError> {
        for number in self.len as usize / PAGE..total.div_ceil(PAGE) {
            let page = self.page(number);
            let (wanted, before) = (total.min(PAGE), page.capacity());
            if before < wanted {
                page.try_reserve_exact(wanted.max(2 * before).min(PAGE) - page.len())?;
                self.capacity += page.capacity() - before;
            }
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        // The pages are away while the items are dropped, which may panic.
        let Self { mut pages, .. } = mem::replace(self, Self::new());
        pages.iter_mut().for_each(Vec::clear);
        *self = Self::of(pages, 0);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.pages.retain(|page| !page.is_empty());
        self.pages.iter_mut().for_each(Vec::shrink_to_fit);
        self.pages.shrink_to_fit();
        *self = Self::of(mem::take(&mut self.pages), self.len);
    }

    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.pages.capacity() * size_of::<Vec<T>>() + self.capacity() * size_of::<T>()
    }
}

impl<T: Clone> Clone for Pages<T> {
    fn clone(&self) -> Self {
        Self::of(self.pages.clone(), self.len)
    }
}

impl<T> Index<u32> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.pages[index as usize / PAGE][index as usize % PAGE]
    }
}

impl<T> IndexMut<u32> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.pages[index as usize / PAGE][index as usize % PAGE]
    }
}
