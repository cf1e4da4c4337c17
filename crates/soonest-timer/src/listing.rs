//! The pending alarms, as data and as text.
//!
//! The lock is held only to copy a page of alarms. They are sorted and printed without it.

use std::fmt;
use std::time::Duration;

use crate::schedule::Summary;
use crate::shared::Shared;
use crate::time::{ClockKind, Origin, Reading, duration};
use crate::{AlarmId, Due};

/// An alarm as [`alarms`](crate::TimerQueue::alarms) found it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PendingAlarm {
    /// The id that adding it returned.
    pub id: AlarmId,
    /// What [`set_name`](crate::TimerQueue::set_name) called it.
    pub name: Option<String>,
    /// When it fires next.
    pub due: Due,
    /// Its period, if it is periodic.
    pub period: Option<Duration>,
}

pub(crate) fn alarms(shared: &Shared) -> Vec<PendingAlarm> {
    let describe = |alarm: Summary| PendingAlarm {
        id: alarm.id,
        name: alarm.name.as_deref().map(str::to_owned),
        due: shared.origin.due(alarm.deadline),
        period: alarm.period,
    };
    in_order(shared).map_or_else(Vec::new, |(alarms, _)| alarms.into_iter().map(describe).collect())
}

pub(crate) fn print(shared: &Shared, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some((alarms, now)) = in_order(shared) else { return f.write_str("0 alarms") };
    write!(f, "{} alarm{}", alarms.len(), if alarms.len() == 1 { "" } else { "s" })?;
    for Summary { id, deadline, name, period, .. } in alarms {
        write!(f, "\n  {id}")?;
        if let Some(name) = name {
            write!(f, " {name:?}")?;
        }
        match now.until(deadline) {
            _ if deadline.is_never() => write!(f, " never")?,
            ahead @ 0.. => write!(f, " in {:?}", duration(ahead))?,
            behind => write!(f, " overdue by {:?}", duration(behind))?,
        }
        if deadline.clock == ClockKind::Wall {
            write!(f, " by the wall clock")?;
        }
        if let Some(period) = period {
            write!(f, ", then every {period:?}")?;
        }
    }
    Ok(())
}

/// The alarms in the order in which they would fire, and the reading that merged those of the two
/// clocks. `None` if the clock panics.
fn in_order(shared: &Shared) -> Option<(Vec<Summary>, Reading)> {
    let now = shared.use_clock(Origin::read).ok()?;
    let order = |&Summary { deadline, seq, .. }: &Summary| {
        (deadline.is_never(), now.until(deadline), deadline.clock, seq)
    };
    let mut alarms = Vec::new();
    for mut page in pages(shared) {
        // The mutex is not fair. Sorting here gives a thread that waits for it the time to take it.
        page.sort_unstable_by_key(order);
        alarms.append(&mut page);
    }
    alarms.sort_by_key(order);
    Some((alarms, now))
}

/// Copies the alarms, and holds the lock for one page at a time.
fn pages(shared: &Shared) -> impl Iterator<Item = Vec<Summary>> {
    (0..).map_while(|page| shared.lock().schedule.summaries(page))
}

#[cfg(all(test, not(loom)))]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::{ManualClock, TimerQueue};

    #[test]
    fn alarms_go_on_firing_while_a_million_are_copied() {
        const SECOND: Duration = Duration::from_secs(1);
        let clock = ManualClock::new();
        let timers = TimerQueue::with_clock(clock.clone());
        let (sender, ticks) = mpsc::channel();
        timers.add_every(SECOND, move |_, missed| sender.send(missed).unwrap());
        (1..1_000_000).for_each(|_| _ = timers.add_after(3600 * SECOND, |_| {}));

        let mut copied = 0;
        for page in pages(&timers.handle().shared) {
            assert!(page.len() <= 10_000, "{} alarms in one hold of the lock", page.len());
            copied += page.len();
            clock.advance(SECOND);
            assert_eq!(ticks.try_recv(), Ok(0));
        }
        assert_eq!(copied, 1_000_000);
    }
}
