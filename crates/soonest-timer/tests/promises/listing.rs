//! What a queue tells of its alarms.

use std::fmt::{self, Write};
use std::time::{Duration, SystemTime};

use soonest_timer::Due;

use crate::{Bench, HOUR, NANOSECOND, SECOND};

#[test]
fn a_queue_prints_its_count_and_each_alarm_in_order() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    assert_eq!(timers.to_string(), "0 alarms");
    let (_, _release) = bench.block(|_| {});
    timers.add_after(Duration::MAX, |_| {});
    timers.set_name(timers.add_after(3 * SECOND, |_| {}), "two\nlines");
    timers.add_every_from(clock.date() + 2 * SECOND, HOUR, |_, _| {});
    timers.add_at(clock.now() - 5 * NANOSECOND, |_| {});
    let expected = r#"4 alarms
  #4 overdue by 5ns
  #3 in 2s by the wall clock, then every 3600s
  #2 "two\nlines" in 3s
  #1 never"#;
    assert_eq!(timers.to_string(), expected);
}

#[test]
fn alarms_are_listed_in_order_with_what_was_set() {
    let bench @ Bench { timers, clock, .. } = &Bench::new();
    let (_, _release) = bench.block(|_| {});
    let never = timers.add_after(Duration::MAX, |_| {});
    let date = timers.add_every_from(clock.date() + SECOND, Duration::MAX, |_, _| {});
    let named = timers.add_after(SECOND, |_| {});
    timers.set_name(named, "lease");
    let past = timers.add_at_wall(SystemTime::UNIX_EPOCH, |_| {});

    let expected = [
        (past, None, Due::AtWall(SystemTime::UNIX_EPOCH), None),
        (named, Some("lease"), Due::At(clock.now() + SECOND), None),
        (date, None, Due::AtWall(clock.date() + SECOND), Some(Duration::MAX)),
        (never, None, Due::Never, None),
    ];
    let alarms = timers.handle().alarms();
    let listed = alarms.iter().map(|it| (it.id, it.name.as_deref(), it.due, it.period));
    assert_eq!(listed.collect::<Vec<_>>(), expected);
    for (id, _, due, _) in expected {
        assert!(timers.reschedule(id, due));
        assert_eq!(timers.due(id), Some(due));
        assert!(timers.cancel(id));
        assert_eq!(timers.due(id), None);
    }
}

/// Takes so long over each piece of text that an alarm must fire meanwhile.
struct SlowTerminal<'a>(&'a Bench);

impl Write for SlowTerminal<'_> {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        if self.0.during(SECOND) == ["missed 0"] { Ok(()) } else { Err(fmt::Error) }
    }
}

#[test]
fn alarms_go_on_firing_while_the_text_is_written() {
    let bench @ Bench { timers, .. } = &Bench::new();
    timers.add_every(SECOND, bench.say_missed());
    assert_eq!(write!(SlowTerminal(bench), "{timers}"), Ok(()));
}
