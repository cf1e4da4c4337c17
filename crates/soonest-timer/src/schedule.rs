//! The alarms and their order. Nothing here knows of threads, reads a clock or runs the user's code.
//!
//! Every alarm lives in one agenda, whose handle is its id. One that waits for a date is parked
//! there at [`NEVER`], and has an entry in a second agenda. So it keeps its id when it moves from
//! one clock to the other.

use std::{fmt, iter};

use soonest_agenda::{Handle, Ticket};
use soonest_radix::RadixQueue;

use crate::action::Action;
use crate::due::{Dial, Due, NEVER, Nanos, Reading};

type Agenda<T> = soonest_agenda::Agenda<T, RadixQueue<Ticket, Nanos>>;

/// Names one alarm of one queue, through every tick and every move.
///
/// Once the alarm has fired or was cancelled, its id finds nothing. Nor does it in another queue.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AlarmId(Handle);

/// `#` and the number of alarms that were added before this one, modulo 2^32.
impl fmt::Display for AlarmId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for AlarmId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AlarmId({self})")
    }
}

pub(crate) struct Alarm {
    /// `None` while a periodic alarm's action runs.
    pub(crate) action: Option<Box<dyn Action>>,
    /// Boxed, because most alarms have none.
    details: Option<Box<Details>>,
}

#[derive(Clone, Default)]
pub(crate) struct Details {
    pub(crate) name: Option<String>,
    pub(crate) period: Option<Nanos>,
    /// Its entry among the dates.
    date: Option<Handle>,
}

/// An action whose time has come.
pub(crate) struct Firing {
    pub(crate) action: Box<dyn Action>,
    pub(crate) missed: u64,
}

#[derive(Default)]
pub(crate) struct Schedule {
    alarms: Agenda<Alarm>,
    dates: Agenda<AlarmId>,
}

impl Schedule {
    pub(crate) fn len(&self) -> usize {
        self.alarms.len()
    }

    pub(crate) fn has_dates(&self) -> bool {
        self.dates.first_time().is_some_and(|first| first != NEVER)
    }

    pub(crate) fn add(
        &mut self,
        due: Due,
        period: Option<Nanos>,
        action: Box<dyn Action>,
    ) -> AlarmId {
        let details = period.map(|_| Box::new(Details { period, ..Details::default() }));
        let id = AlarmId(self.alarms.add(parked(due), Alarm { action: Some(action), details }));
        self.file_date(id, due);
        id
    }

    pub(crate) fn get_mut(&mut self, id: AlarmId) -> Option<&mut Alarm> {
        Some(self.alarms.get_mut(id.0)?.payload)
    }

    pub(crate) fn details_mut(&mut self, id: AlarmId) -> Option<&mut Details> {
        Some(self.get_mut(id)?.details.get_or_insert_default())
    }

    pub(crate) fn contains(&self, id: AlarmId) -> bool {
        self.alarms.contains(id.0)
    }

    pub(crate) fn reschedule(&mut self, id: AlarmId, due: Due) -> bool {
        let Some(alarm) = self.get_mut(id) else { return false };
        if let Some(date) = alarm.details.as_mut().and_then(|details| details.date.take()) {
            self.dates.cancel(date);
        }
        self.file_date(id, due);
        self.alarms.reschedule(id.0, parked(due))
    }

    fn file_date(&mut self, id: AlarmId, due: Due) {
        if due.dial == Dial::Wall {
            let date = self.dates.add(due.at, id);
            self.details_mut(id).expect("the alarm is pending").date = Some(date);
        }
    }

    pub(crate) fn remove(&mut self, id: AlarmId) -> Option<Alarm> {
        let alarm = self.alarms.cancel(id.0)?;
        if let Some(date) = alarm.details.as_ref().and_then(|details| details.date) {
            self.dates.cancel(date);
        }
        Some(alarm)
    }

    pub(crate) fn remove_all(&mut self) -> Vec<Box<dyn Action>> {
        let alarms = iter::from_fn(|| self.alarms.remove_first());
        let actions = alarms.filter_map(|alarm| alarm.payload.action).collect();
        self.alarms.shrink_to_fit();
        self.dates = Agenda::new();
        actions
    }

    /// The alarm that is most overdue, or else the nearest. `None` if none will ever fire.
    pub(crate) fn first(&self, now: Reading) -> Option<(AlarmId, Due)> {
        let instant = self.alarms.first_handle().zip(self.alarms.first_time());
        let instant = instant.map(|(id, at)| (AlarmId(id), Due { dial: Dial::Monotonic, at }));
        let date =
            self.dates.peek().map(|date| (*date.payload, Due { dial: Dial::Wall, at: date.time }));
        let firsts = instant.into_iter().chain(date).filter(|(_, due)| due.at != NEVER);
        firsts.min_by_key(|&(_, due)| now.until(due))
    }

    /// Takes the action of an alarm that is due. A periodic alarm stays, at its first tick after
    /// `now`, and awaits its action back.
    pub(crate) fn fire(&mut self, id: AlarmId, due: Due, now: Reading) -> Firing {
        let alarm = self.get_mut(id).expect("the alarm is pending");
        let action = alarm.action.take().expect("no action is running");
        let Some(period) = alarm.details.as_ref().and_then(|details| details.period) else {
            self.remove(id);
            return Firing { action, missed: 0 };
        };
        let missed = -now.until(due) / i128::from(period);
        let next = i128::from(due.at) + (missed + 1) * i128::from(period);
        let at = if period == NEVER { NEVER } else { next.try_into().unwrap_or(NEVER) };
        self.reschedule(id, Due { at, ..due });
        Firing { action, missed: missed as u64 }
    }

    /// Every alarm. Those of one clock come in order.
    pub(crate) fn list(&self) -> impl Iterator<Item = (AlarmId, Due, Details)> {
        let details = |id: AlarmId| {
            let details = self.alarms.get(id.0).and_then(|alarm| alarm.payload.details.as_deref());
            details.cloned().unwrap_or_default()
        };
        let instants = self.alarms.entries_in_order().map(move |(id, alarm)| {
            (AlarmId(id), Due { dial: Dial::Monotonic, at: alarm.time }, details(AlarmId(id)))
        });
        let dates = self.dates.iter_in_order().map(move |date| {
            (*date.payload, Due { dial: Dial::Wall, at: date.time }, details(*date.payload))
        });
        instants.filter(|(.., details)| details.date.is_none()).chain(dates)
    }
}

/// An alarm's time in the agenda of alarms.
fn parked(due: Due) -> Nanos {
    match due.dial {
        Dial::Monotonic => due.at,
        Dial::Wall => NEVER,
    }
}
