//! A million alarms on the real clock. A slow machine only makes this take longer.

#![cfg(not(loom))]

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use soonest_timer::{AlarmId, TimerQueue, TryCancel};

const THREADS: usize = 4;
const ALARMS: usize = 1_000_000;
/// An alarm is moved or cancelled this many adds after its own, about when it falls due.
const LAG: usize = 200;

/// What became of one alarm.
#[derive(Default)]
struct Fate {
    fired: OnceLock<Instant>,
    endings: AtomicU8,
}

/// Adds an alarm for each fate, and gives the instant before which each must not fire.
fn add_move_and_cancel(timers: &TimerQueue, fates: &'static [Fate]) -> Vec<Instant> {
    let mut alarms: Vec<(AlarmId, Instant)> = Vec::new();
    for (index, fate) in fates.iter().enumerate() {
        let due = Instant::now() + Duration::from_micros(index as u64 * 7919 % 400);
        let id = timers.add_at(due, |_| {
            _ = fate.fired.set(Instant::now());
            fate.endings.fetch_add(1, Relaxed);
        });
        alarms.push((id, due));

        let Some(older) = index.checked_sub(LAG) else { continue };
        let id = alarms[older].0;
        let cancelled = match older % 4 {
            0 => timers.cancel(id),
            1 => timers.try_cancel(id) == TryCancel::Cancelled,
            2 if timers.reschedule(id, due) => {
                alarms[older].1 = due;
                false
            }
            _ => false,
        };
        fates[older].endings.fetch_add(cancelled.into(), Relaxed);
    }
    alarms.into_iter().map(|(_, due)| due).collect()
}

#[test]
fn each_alarm_fires_once_or_is_cancelled_once_and_none_is_early() {
    static FATES: OnceLock<Vec<Fate>> = OnceLock::new();
    let fates = FATES.get_or_init(|| (0..ALARMS).map(|_| Fate::default()).collect());
    let timers = &TimerQueue::new();
    let dues: Vec<Instant> = thread::scope(|scope| {
        let start = |fates| scope.spawn(move || add_move_and_cancel(timers, fates));
        let threads: Vec<_> = fates.chunks(ALARMS / THREADS).map(start).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let (sender, done) = mpsc::channel();
    timers.add_at(*dues.iter().max().unwrap(), move |_| sender.send(()).unwrap());
    done.recv().unwrap();

    assert_eq!(timers.len(), 0);
    for (index, (fate, due)) in fates.iter().zip(dues).enumerate() {
        assert_eq!(fate.endings.load(Relaxed), 1, "alarm {index}");
        assert!(fate.fired.get().is_none_or(|&fired| fired >= due), "alarm {index} was early");
    }
}
