//! A page: a few thousand alarms, so few that going through them all is quick.
//!
//! Each of them lives in one agenda, whose handle is part of its id. One that waits for a date is
//! kept there at [`NEVER`], and has an entry in a second agenda. So it keeps its id when it moves
//! from one clock to the other.

use std::mem::{self, ManuallyDrop};
use std::sync::Arc;
use std::time::Duration;

use soonest_agenda::{Handle, Ticket};
use soonest_heap::HeapQueue;

use crate::AlarmId;
use crate::action::Action;
use crate::ticks::Ticks;
use crate::time::{ClockKind, Deadline, Key, NEVER, Nanos};

/// The heap saves no work up. Radix does, and pages that filled together would all come to it together:
/// in a burst, that made the first alarms milliseconds late.
type Agenda<T> = soonest_agenda::Agenda<T, HeapQueue<Ticket, Key>>;

/// The most alarms in a page. Copying or shrinking so many takes well under a millisecond, and a
/// million alarms need only 123 pages.
pub(super) const CAPACITY: usize = if cfg!(loom) { 1 } else { 8192 };

/// A page is sparse when it is down to one alarm in this many of its peak. Shrinking moves those
/// that are left, so it costs a seventh of a move for each alarm that has gone.
const SPARSE: usize = 8;

/// A page that never had this many alarms has too little memory to be worth giving back.
const MIN_PEAK: usize = 64;

/// An alarm's turn in the order of its clock, among those of all pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    pub(super) key: Key,
    pub(super) seq: u64,
}

pub(crate) struct Alarm {
    /// `None` while a periodic alarm's action runs.
    pub(crate) action: Option<Action>,
    /// Boxed, because most alarms have none.
    details: Option<Box<Details>>,
    /// Orders ties between pages. It is drawn anew whenever the alarm is given a time.
    seq: u64,
    /// What its id prints as.
    number: u32,
}

#[derive(Default)]
struct Details {
    /// Shared, so that listing copies no text under the lock.
    name: Option<Arc<str>>,
    ticks: Option<Ticks>,
    /// Its entry among the dates.
    date: Option<Handle>,
}

impl Details {
    #[inline(never)]
    fn of_ticks(ticks: Ticks) -> Box<Self> {
        Box::new(Self { ticks: Some(ticks), ..Self::default() })
    }
}

impl Alarm {
    pub(crate) fn set_name(&mut self, name: Arc<str>) {
        self.details.get_or_insert_default().name = Some(name);
    }

    /// `None` unless the alarm is periodic.
    pub(crate) fn ticks_mut(&mut self) -> Option<&mut Ticks> {
        self.details.as_mut()?.ticks.as_mut()
    }
}

/// A copy of what can be told of an alarm.
pub(crate) struct Summary {
    pub(crate) id: AlarmId,
    pub(crate) deadline: Deadline,
    pub(crate) seq: u64,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) period: Option<Duration>,
}

pub(super) struct Page {
    index: u32,
    alarms: Agenda<Alarm>,
    dates: Agenda<Handle>,
    /// The most alarms that it has had since it last shrank.
    peak: usize,
}

impl Page {
    pub(super) fn new(index: u32) -> Self {
        Self { index, alarms: Agenda::new(), dates: Agenda::new(), peak: 0 }
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.alarms.len() == CAPACITY
    }

    #[inline]
    pub(super) fn has_one_vacancy(&self) -> bool {
        self.alarms.len() + 1 == CAPACITY
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        deadline: Deadline,
        action: Action,
        period: Option<Duration>,
        seq: u64,
        number: u32,
    ) -> AlarmId {
        let details = period.map(|period| Details::of_ticks(Ticks::new(deadline.at, period)));
        // A page has room and takes any time, so the add cannot fail. If these could be dropped on the
        // way, they would be copied through the stack, which stalls the processor.
        let (action, details) = (ManuallyDrop::new(action), ManuallyDrop::new(details));
        let alarm = move |_| Alarm {
            action: Some(ManuallyDrop::into_inner(action)),
            details: ManuallyDrop::into_inner(details),
            seq,
            number,
        };
        let handle = self.alarms.add_with(time_among_alarms(deadline), alarm);
        self.peak = self.peak.max(self.alarms.len());
        if deadline.clock == ClockKind::Wall {
            self.add_date(handle, deadline.key());
        }
        AlarmId { page: self.index, handle, number }
    }

    fn add_date(&mut self, handle: Handle, key: Key) {
        let date = self.dates.add(key, handle);
        let alarm = self.get_mut(handle).expect("the alarm is pending");
        alarm.details.get_or_insert_default().date = Some(date);
    }

    #[inline]
    pub(super) fn get_mut(&mut self, handle: Handle) -> Option<&mut Alarm> {
        Some(self.alarms.get_mut(handle)?.payload)
    }

    /// Moves an alarm that is pending.
    pub(super) fn reschedule(&mut self, handle: Handle, deadline: Deadline, seq: u64) {
        let alarm = self.get_mut(handle).expect("the alarm is pending");
        alarm.seq = seq;
        if let Some(date) = alarm.details.as_mut().and_then(|details| details.date.take()) {
            self.dates.cancel(date);
        }
        if deadline.clock == ClockKind::Wall {
            self.add_date(handle, deadline.key());
        }
        self.alarms.reschedule(handle, time_among_alarms(deadline));
    }

    /// Removes an alarm whose action has been taken, and says whether it was pending.
    #[inline]
    pub(super) fn remove(&mut self, handle: Handle) -> bool {
        let Some(Alarm { action, details, .. }) = self.alarms.cancel(handle) else { return false };
        // To drop even a `None` would have it copied out first.
        debug_assert!(action.is_none());
        mem::forget(action);
        if let Some(date) = details.and_then(|details| details.date) {
            self.dates.cancel(date);
        }
        true
    }

    /// Removes the first alarm of a clock. Unlike a cancel, that leaves no tombstone.
    pub(super) fn remove_first(&mut self, clock: ClockKind) -> Option<Alarm> {
        match clock {
            ClockKind::Monotonic => Some(self.alarms.remove_first()?.payload),
            ClockKind::Wall => self.alarms.cancel(self.dates.remove_first()?.payload),
        }
    }

    /// Whether most of its memory is unused, and should go back. That of the first page stays.
    #[inline]
    pub(super) fn is_sparse(&self) -> bool {
        self.index > 0 && self.alarms.len() <= self.peak / SPARSE && self.peak >= MIN_PEAK
    }

    #[cold]
    pub(super) fn shrink(&mut self) {
        self.alarms.shrink_to_fit();
        self.dates.shrink_to_fit();
        self.peak = self.alarms.len();
    }

    /// The first alarm of a clock. At [`NEVER`] on the monotonic one, it may be one that waits for a date.
    pub(super) fn first(&self, clock: ClockKind) -> Option<(AlarmId, Turn)> {
        let (handle, key) = match clock {
            ClockKind::Monotonic => self.alarms.first_handle().zip(self.alarms.first_time())?,
            ClockKind::Wall => self.dates.peek().map(|date| (*date.payload, date.time))?,
        };
        let alarm = self.alarms.get(handle).expect("the alarm is pending").payload;
        Some((self.id(handle, alarm), Turn { key, seq: alarm.seq }))
    }

    /// Rewinds the ticks of the periodic dates to a wall clock that shows `now`. It gives those that
    /// must be moved, in order, each with its next tick.
    pub(super) fn rewind_ticks(&mut self, now: Nanos) -> Vec<(AlarmId, Nanos)> {
        let mut rewound = Vec::new();
        for &handle in self.dates.iter_in_order().map(|date| date.payload) {
            let alarm = self.alarms.get_mut(handle).expect("the alarm is pending").payload;
            let id = AlarmId { page: self.index, handle, number: alarm.number };
            if let Some(ticks) = alarm.ticks_mut()
                && ticks.rewind(now)
            {
                rewound.push((id, ticks.next()));
            }
        }
        rewound
    }

    pub(super) fn summary(&self, handle: Handle) -> Option<Summary> {
        let event = self.alarms.get(handle)?;
        Some(self.summarize(handle, event.time, event.payload))
    }

    /// Every alarm, in any order.
    pub(super) fn summaries(&self) -> Vec<Summary> {
        let alarms = self.alarms.entries();
        alarms.map(|(handle, event)| self.summarize(handle, event.time, event.payload)).collect()
    }

    fn summarize(&self, handle: Handle, key: Key, alarm: &Alarm) -> Summary {
        let details = alarm.details.as_deref();
        let deadline = match details.and_then(|details| self.dates.get(details.date?)) {
            Some(date) => Deadline { clock: ClockKind::Wall, at: date.time.into() },
            None => Deadline { clock: ClockKind::Monotonic, at: key.into() },
        };
        Summary {
            id: self.id(handle, alarm),
            deadline,
            seq: alarm.seq,
            name: details.and_then(|details| details.name.clone()),
            period: details.and_then(|details| Some(details.ticks?.period)),
        }
    }

    fn id(&self, handle: Handle, alarm: &Alarm) -> AlarmId {
        AlarmId { page: self.index, handle, number: alarm.number }
    }

    pub(super) fn into_actions(self) -> impl Iterator<Item = Action> {
        self.alarms.into_iter().filter_map(|event| event.payload.action)
    }
}

/// An alarm's time in the agenda of alarms.
#[inline]
fn time_among_alarms(deadline: Deadline) -> Key {
    match deadline.clock {
        ClockKind::Monotonic => deadline.key(),
        ClockKind::Wall => NEVER,
    }
}
