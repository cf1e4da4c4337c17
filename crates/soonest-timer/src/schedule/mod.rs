//! The alarms and their order. Nothing here knows of threads, reads a clock or runs the user's code.
//!
//! ```text
//! pages      0: [ 12  15  31 ... ]    1: [ 9  40 ... ]    2: [ 15  16 ... ]
//! merge      9 in page 1,  12 in page 0,  15 in page 2          (one such list for each clock)
//! ```
//!
//! The schedule is used under the queue's lock, so no call may take long. That is why the alarms are
//! kept in [pages](page) of bounded size: whatever must go through many alarms, such as listing,
//! shrinking or following the wall clock, goes through one page in a call. An alarm stays in
//! the page that it was added to, and a [`merge`] puts the pages in one order.

mod merge;
mod page;

use std::mem;
use std::ops::Range;
use std::time::Duration;

use merge::Merge;
pub(crate) use page::{Alarm, Summary};
use page::{Page, Turn};

use crate::AlarmId;
use crate::action::Action;
use crate::ticks::Ticks;
use crate::time::{ClockKind, Deadline, Nanos, Reading, nanos};

/// A gap between alarms that has ample room for shrinking a page.
const LULL: Duration = Duration::from_millis(10);

/// How long unused memory waits for a lull, and how long for any gap at all. What is then left of a
/// second is enough for shrinking the pages of millions of alarms.
const WAIT_FOR_A_LULL: Duration = Duration::from_millis(500);
const WAIT_FOR_A_GAP: Duration = Duration::from_millis(800);

/// An action whose time has come.
pub(crate) struct Firing {
    pub(crate) action: Action,
    pub(crate) missed: u64,
}

#[derive(Default)]
pub(crate) struct Schedule {
    /// The first takes new alarms whenever it has room, and keeps its memory. So a modest load comes
    /// and goes without allocating, and the other pages drain.
    pages: Vec<Page>,
    /// The other pages that have room. The last of them is filled first.
    open: Vec<u32>,
    /// Indexed by [`ClockKind`].
    merges: [Merge; 2],
    len: usize,
    next_number: u32,
    next_seq: u64,
    /// What the wall clock showed when it was last read.
    wall: Nanos,
    /// The pages that have not been rewound since the wall clock was set back.
    to_rewind: Range<usize>,
    /// When firing first left a page sparse, if there may still be one.
    sparse_since: Option<Nanos>,
}

impl Schedule {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// With a period, the alarm is periodic and the deadline is its first tick.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        deadline: Deadline,
        action: Action,
        period: Option<Duration>,
    ) -> AlarmId {
        let index = match (self.pages.first(), self.open.last()) {
            (Some(first), _) if !first.is_full() => 0,
            (_, Some(&index)) => index,
            (_, None) => self.add_page(),
        };
        let seq = self.take_turn(index, deadline);
        let page = &mut self.pages[index as usize];
        let id = page.add(deadline, action, period, seq, self.next_number);
        if index > 0 && page.is_full() {
            self.open.pop();
        }
        self.next_number = self.next_number.wrapping_add(1);
        self.len += 1;
        id
    }

    #[cold]
    fn add_page(&mut self) -> u32 {
        let index = u32::try_from(self.pages.len()).expect("fewer than 2^32 pages fit in memory");
        self.pages.push(Page::new(index));
        if index > 0 {
            self.open.push(index);
        }
        index
    }

    /// Gives the `seq` of an alarm of this page that goes last among those of its deadline.
    #[inline]
    fn take_turn(&mut self, page: u32, deadline: Deadline) -> u64 {
        let seq = self.next_seq;
        self.next_seq += 1;
        self.merges[deadline.clock as usize].include(page, Turn { key: deadline.key(), seq });
        seq
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: AlarmId) -> Option<&mut Alarm> {
        self.pages.get_mut(id.page as usize)?.get_mut(id.handle)
    }

    /// Moves an alarm, and says whether it was pending. A periodic one starts afresh from there.
    pub(crate) fn reschedule(&mut self, id: AlarmId, deadline: Deadline) -> bool {
        let Some(alarm) = self.get_mut(id) else { return false };
        if let Some(ticks) = alarm.ticks_mut() {
            *ticks = Ticks::new(deadline.at, ticks.period);
        }
        self.move_pending(id, deadline);
        true
    }

    fn move_pending(&mut self, id: AlarmId, deadline: Deadline) {
        let seq = self.take_turn(id.page, deadline);
        self.pages[id.page as usize].reschedule(id.handle, deadline, seq);
    }

    /// Removes an alarm whose action has been taken, and says whether it was pending.
    #[inline]
    pub(crate) fn remove(&mut self, id: AlarmId) -> bool {
        let Some(page) = self.pages.get_mut(id.page as usize) else { return false };
        let was_pending = page.remove(id.handle);
        if was_pending {
            if page.is_sparse() {
                page.shrink();
            }
            self.count_removal(id.page);
        }
        was_pending
    }

    #[inline]
    fn count_removal(&mut self, page: u32) {
        self.len -= 1;
        if page > 0 && self.pages[page as usize].has_one_vacancy() {
            self.open.push(page);
        }
    }

    /// Removes every alarm at once. The work of freeing them is left to whoever runs the iterator.
    pub(crate) fn remove_all(&mut self) -> impl Iterator<Item = Action> + use<> {
        let empty = Self { next_number: self.next_number, wall: self.wall, ..Self::default() };
        mem::replace(self, empty).pages.into_iter().flat_map(Page::into_actions)
    }

    /// The alarm that is most overdue, or else the nearest. `None` if none will ever fire.
    pub(crate) fn first(&mut self, now: Reading) -> Option<(AlarmId, Deadline)> {
        let firsts =
            self.first_on(ClockKind::Monotonic).into_iter().chain(self.first_on(ClockKind::Wall));
        let firsts = firsts.filter(|(_, deadline)| !deadline.is_never());
        firsts.min_by_key(|&(_, deadline)| now.until(deadline))
    }

    fn first_on(&mut self, clock: ClockKind) -> Option<(AlarmId, Deadline)> {
        let first_of = |page: u32| self.pages[page as usize].first(clock);
        let (id, turn) = self.merges[clock as usize].first(first_of)?;
        Some((id, Deadline { clock, at: turn.key.into() }))
    }

    pub(crate) fn has_dates(&mut self) -> bool {
        self.first_on(ClockKind::Wall).is_some()
    }

    /// Takes the action of the [first](Self::first) alarm. A periodic alarm stays, at its first
    /// tick after `now`, and awaits its action back.
    pub(crate) fn fire(&mut self, id: AlarmId, clock: ClockKind, now: Reading) -> Firing {
        let alarm = self.get_mut(id).expect("the alarm is pending");
        let action = alarm.action.take().expect("no action is running");
        let Some(ticks) = alarm.ticks_mut() else {
            let page = &mut self.pages[id.page as usize];
            page.remove_first(clock);
            if page.is_sparse() {
                self.sparse_since.get_or_insert(now.monotonic);
            }
            self.count_removal(id.page);
            return Firing { action, missed: 0 };
        };
        let missed = ticks.advance(now.on(clock));
        let at = ticks.next();
        self.move_pending(id, Deadline { clock, at });
        Firing { action, missed }
    }

    /// Shrinks one page that firing has left sparse, and says whether it did. Pages tend to drain in
    /// step, and shrinking them all amid a burst would make the rest of it late. So this waits for a
    /// [`LULL`] before the `next` alarm, and then for any gap. A thread that is behind has no gaps, so in
    /// the end it goes ahead of the alarms that are due.
    pub(crate) fn shrink_a_page(&mut self, now: Reading, next: Option<Deadline>) -> bool {
        let Some(since) = self.sparse_since else { return false };
        let (waited, gap) =
            (now.monotonic - since, next.map_or(Nanos::MAX, |next| now.until(next)));
        let is_time = gap >= nanos(LULL)
            || gap > 0 && waited >= nanos(WAIT_FOR_A_LULL)
            || waited >= nanos(WAIT_FOR_A_GAP);
        if !is_time {
            return false;
        }
        match self.pages.iter_mut().find(|page| page.is_sparse()) {
            Some(page) => page.shrink(),
            None => self.sparse_since = None,
        }
        self.sparse_since.is_some()
    }

    /// Takes note of what the wall clock shows. If it was set back, the periodic dates must follow,
    /// or they would be silent until it had caught up. A call rewinds one page of them, and says
    /// whether it had to.
    pub(crate) fn follow_wall_clock(&mut self, now: Nanos) -> bool {
        if now < mem::replace(&mut self.wall, now) {
            self.to_rewind = 0..self.pages.len();
        }
        let Some(page) = self.to_rewind.next() else { return false };
        for (id, at) in self.pages[page].rewind_ticks(now) {
            self.move_pending(id, Deadline { clock: ClockKind::Wall, at });
        }
        true
    }

    pub(crate) fn summary(&self, id: AlarmId) -> Option<Summary> {
        self.pages.get(id.page as usize)?.summary(id.handle)
    }

    /// The alarms of one page in any order, or `None` past the last page.
    pub(crate) fn summaries(&self, page: usize) -> Option<Vec<Summary>> {
        self.pages.get(page).map(Page::summaries)
    }
}
