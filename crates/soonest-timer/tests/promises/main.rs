//! The timer's promises, on a clock that the tests move. Nothing here sleeps.

#![cfg(not(loom))]

mod actions;
mod dates;
mod listing;
mod model;
mod order;
mod periodic;
mod stopping;

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use soonest_timer::{AlarmId, ManualClock, TimerQueue};

const NANOSECOND: Duration = Duration::from_nanos(1);
/// The least difference between two dates on Windows.
const DATE_STEP: Duration = Duration::from_nanos(100);
const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// A queue on a manual clock, and a log of what has fired.
struct Bench {
    clock: ManualClock,
    timers: TimerQueue,
    sender: Sender<String>,
    log: Receiver<String>,
}

impl Bench {
    fn new() -> Self {
        let (clock, (sender, log)) = (ManualClock::new(), mpsc::channel());
        Self { timers: TimerQueue::with_clock(clock.clone()), clock, sender, log }
    }

    fn say(&self, word: &str) -> impl FnOnce(AlarmId) + use<> {
        let (sender, word) = (self.sender.clone(), word.to_owned());
        move |_| sender.send(word).unwrap()
    }

    fn say_missed(&self) -> impl FnMut(AlarmId, u64) + use<> {
        let sender = self.sender.clone();
        move |_, missed| sender.send(format!("missed {missed}")).unwrap()
    }

    /// What fires as the clock moves on by `span`.
    fn during(&self, span: Duration) -> Vec<String> {
        self.clock.advance(span);
        self.log.try_iter().collect()
    }

    /// Starts an action that stays running until the sender is dropped, and then calls `last`.
    fn block(&self, last: impl FnOnce(AlarmId) + Send + 'static) -> (AlarmId, Sender<()>) {
        let ((started, has_started), (release, released)) = (mpsc::channel(), mpsc::channel());
        let id = self.timers.add_after(Duration::ZERO, move |id| {
            started.send(()).unwrap();
            _ = released.recv();
            last(id);
        });
        has_started.recv().unwrap();
        (id, release)
    }
}

const NOTHING: [&str; 0] = [];
