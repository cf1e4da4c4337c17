//! How a queue prints.

use std::fmt;
use std::time::Duration;

use crate::AlarmId;
use crate::due::{Dial, Due, NEVER, Reading};
use crate::schedule::Details;

pub(crate) fn write(
    f: &mut fmt::Formatter<'_>,
    mut alarms: Vec<(AlarmId, Due, Details)>,
    now: Reading,
) -> fmt::Result {
    let span = |nanos: i128| Duration::from_nanos(nanos.unsigned_abs() as u64);
    alarms.sort_by_key(|&(_, due, _)| (due.at == NEVER, now.until(due)));
    write!(f, "{} alarm{}", alarms.len(), if alarms.len() == 1 { "" } else { "s" })?;
    for (id, due, Details { name, period, .. }) in alarms {
        write!(f, "\n  {id}")?;
        if let Some(name) = name {
            write!(f, " {name:?}")?;
        }
        match now.until(due) {
            _ if due.at == NEVER => write!(f, " never")?,
            ahead @ 0.. => write!(f, " in {:?}", span(ahead))?,
            behind => write!(f, " overdue by {:?}", span(behind))?,
        }
        if due.dial == Dial::Wall {
            write!(f, " by the wall clock")?;
        }
        if let Some(period) = period {
            write!(f, ", then every {:?}", span(period.into()))?;
        }
    }
    Ok(())
}
