//! Which page has the first alarm of one clock.
//!
//! Invariant: a page that has alarms on this clock has a bound, and none of them comes before it.
//!
//! Removing an alarm keeps that true, so a cancel costs nothing here. A bound that has fallen behind
//! is corrected when it comes first.

use std::collections::BTreeSet;

use super::page::Turn;
use crate::AlarmId;

#[derive(Default)]
pub(super) struct Merge {
    /// The bound of each page, by its index.
    bounds: Vec<Option<Turn>>,
    /// The same bounds in order, each with its page.
    order: BTreeSet<(Turn, u32)>,
}

impl Merge {
    /// Takes note that a page has gained an alarm.
    #[inline]
    pub(super) fn include(&mut self, page: u32, turn: Turn) {
        if !matches!(self.bounds.get(page as usize), Some(&Some(bound)) if bound < turn) {
            self.set(page, Some(turn));
        }
    }

    /// The first alarm of all. `first_of` tells a page's first alarm, and where that really is.
    pub(super) fn first(
        &mut self,
        first_of: impl Fn(u32) -> Option<(AlarmId, Turn)>,
    ) -> Option<(AlarmId, Turn)> {
        loop {
            let &(bound, page) = self.order.first()?;
            match first_of(page) {
                Some((id, turn)) if turn == bound => return Some((id, turn)),
                first => self.set(page, first.map(|(_, turn)| turn)),
            }
        }
    }

    fn set(&mut self, page: u32, bound: Option<Turn>) {
        let index = page as usize;
        self.bounds.resize(self.bounds.len().max(index + 1), None);
        if let Some(old) = std::mem::replace(&mut self.bounds[index], bound) {
            self.order.remove(&(old, page));
        }
        self.order.extend(bound.map(|bound| (bound, page)));
    }
}
