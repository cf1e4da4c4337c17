//! Alarms on the real clock. Each contender has one thread of its own to fire them.

use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rand::RngExt;
use soonest::timer::{AlarmId, TimerQueue};
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Sleep, sleep, sleep_until};

use super::Setup;
use super::delays::Table;
use crate::Kind::{Exact, Loose, Ours};
use crate::entrant::nanoseconds_each;
use crate::{Contender, Entrant};

const OURS: Contender = Contender::new("TimerQueue", Ours);
/// It rounds to milliseconds, and keeps no order within one.
const TOKIO: Contender = Contender::new("tokio", Loose);
const TIMER: Contender = Contender::new("timer", Exact);

/// Of `size` alarms an hour or two away, the oldest is cancelled and a new one set.
pub(super) fn add_and_cancel(setup: Setup) -> Vec<Entrant> {
    vec![
        churn::<TimerQueue>(OURS, setup),
        churn::<Runtime>(TOKIO, setup),
        churn::<timer::Timer>(TIMER, setup),
    ]
}

fn churn<T: Timer>(contender: Contender, setup: Setup) -> Entrant {
    let (mut state, mut rng) = (None, setup.rng());
    Entrant::new(contender, move || {
        let delays = Table::new(|| Duration::from_secs_f64(rng.random_range(3600.0..7200.0)));
        let (alarms, timer) = state.get_or_insert_with(|| {
            let timer = T::start();
            let alarms = timer.within(|| {
                (0..setup.size).map(|step| timer.set(delays.get(step))).collect::<Vec<_>>()
            });
            (alarms, timer)
        });
        let rounds = 100_000_usize.div_ceil(setup.size);
        let clock = Instant::now();
        let mut cancelled = 0;
        timer.within(|| {
            for _ in 0..rounds {
                for alarm in alarms.iter_mut() {
                    cancelled += usize::from(timer.replace(alarm, delays.get(cancelled)));
                }
            }
        });
        let elapsed = clock.elapsed();
        ensure!(cancelled == rounds * setup.size, "wrong checksum: an alarm was not pending");
        Ok(nanoseconds_each(elapsed, cancelled))
    })
}

/// A quantile of how late `size` alarms fire, which are half a millisecond apart on average.
pub(super) fn lateness(setup: Setup, share: f64) -> Vec<Entrant> {
    vec![
        late(OURS, share, move || how_late::<TimerQueue>(setup)),
        late(TOKIO, share, move || how_late::<Runtime>(setup)),
        late(TIMER, share, move || how_late::<timer::Timer>(setup)),
    ]
}

/// The 99.9th percentile of how late `size` alarms fire, which come at half a million a second. Each
/// action captures its due time and a sender.
pub(super) fn burst(setup: Setup) -> Vec<Entrant> {
    vec![
        late(OURS, 0.999, move || how_late_in_a_burst::<TimerQueue>(setup)),
        late(TOKIO, 0.999, move || how_late_in_a_burst::<Runtime>(setup)),
    ]
}

/// Enters a contender, whose sample is the microseconds that this share of its alarms stay within.
fn late(
    contender: Contender,
    share: f64,
    measure: impl Fn() -> Result<Vec<Duration>> + 'static,
) -> Entrant {
    Entrant::new(contender, move || {
        let mut late = measure()?;
        let index = (share * late.len() as f64) as usize;
        Ok(late.select_nth_unstable(index).1.as_secs_f64() * 1e6)
    })
}

fn how_late_in_a_burst<T: Timer>(setup: Setup) -> Result<Vec<Duration>> {
    let (timer, mut rng, (sender, fired)) =
        (T::start(), setup.rng(), mpsc::sync_channel(setup.size));
    let span = Duration::from_micros(2 * setup.size as u64);
    // Setting them all takes well under half of that.
    let start = Instant::now() + Duration::from_millis(20) + span / 2;
    for _ in 0..setup.size {
        let (due, sender) = (start + span.mul_f64(rng.random()), sender.clone());
        timer.call_at(due, move || _ = sender.send(Instant::now().checked_duration_since(due)));
    }
    collect::<T>(&fired, setup.size, start + span)
}

fn how_late<T: Timer>(setup: Setup) -> Result<Vec<Duration>> {
    let (timer, mut rng, (sender, fired)) = (T::start(), setup.rng(), mpsc::channel());
    let mut due = Instant::now() + Duration::from_millis(20);
    for _ in 0..setup.size {
        due += Duration::from_micros(rng.random_range(0..1000));
        let sender = sender.clone();
        timer.call_at(due, move || _ = sender.send(Instant::now().checked_duration_since(due)));
    }
    collect::<T>(&fired, setup.size, due)
}

/// How late each alarm was, of which the last is due at `end`.
fn collect<T: Timer>(
    fired: &mpsc::Receiver<Option<Duration>>,
    count: usize,
    end: Instant,
) -> Result<Vec<Duration>> {
    // To wait on the channel would have each action wake this thread.
    std::thread::sleep(end - Instant::now());
    let excuse = T::ON_WALL_CLOCK.then_some(Duration::ZERO);
    let late: Option<_> = fired.iter().take(count).map(|late| late.or(excuse)).collect();
    late.ok_or_else(|| anyhow::anyhow!("an alarm fired early"))
}

trait Timer: 'static {
    type Alarm;

    /// Then it may seem early by `Instant`, while the system corrects that clock.
    const ON_WALL_CLOCK: bool = false;

    fn start() -> Self;

    /// Runs code that sets alarms.
    fn within<R>(&self, code: impl FnOnce() -> R) -> R {
        code()
    }

    fn set(&self, delay: Duration) -> Self::Alarm;

    /// Cancels an alarm and sets another in its place. False if it is known not to have been pending.
    fn replace(&self, alarm: &mut Self::Alarm, delay: Duration) -> bool;

    fn call_at(&self, due: Instant, action: impl Fn() + Send + 'static);
}

impl Timer for TimerQueue {
    type Alarm = AlarmId;

    fn start() -> Self {
        Self::new()
    }

    fn set(&self, delay: Duration) -> AlarmId {
        self.add_after(delay, |_| {})
    }

    fn replace(&self, alarm: &mut AlarmId, delay: Duration) -> bool {
        let cancelled = self.cancel(*alarm);
        *alarm = self.set(delay);
        cancelled
    }

    fn call_at(&self, due: Instant, action: impl Fn() + Send + 'static) {
        self.add_at(due, move |_| action());
    }
}

/// A sleep is set by its first poll, and cancelled by its drop. It has no task, and its box is reused.
impl Timer for Runtime {
    type Alarm = Pin<Box<Sleep>>;

    fn start() -> Self {
        Builder::new_multi_thread()
            .worker_threads(1)
            .enable_time()
            .build()
            .expect("a thread starts")
    }

    fn within<R>(&self, code: impl FnOnce() -> R) -> R {
        let _entered = self.enter();
        code()
    }

    fn set(&self, delay: Duration) -> Self::Alarm {
        let mut alarm = Box::pin(sleep(delay));
        _ = alarm.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        alarm
    }

    fn replace(&self, alarm: &mut Self::Alarm, delay: Duration) -> bool {
        alarm.set(sleep(delay));
        alarm.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending()
    }

    fn call_at(&self, due: Instant, action: impl Fn() + Send + 'static) {
        self.spawn(async move {
            sleep_until(due.into()).await;
            action();
        });
    }
}

/// Dropping a guard cancels its alarm.
impl Timer for timer::Timer {
    type Alarm = timer::Guard;

    const ON_WALL_CLOCK: bool = true;

    fn start() -> Self {
        Self::new()
    }

    fn set(&self, delay: Duration) -> timer::Guard {
        self.schedule_with_delay(chrono::Duration::nanoseconds(delay.as_nanos() as i64), || {})
    }

    fn replace(&self, alarm: &mut timer::Guard, delay: Duration) -> bool {
        *alarm = self.set(delay);
        true
    }

    fn call_at(&self, due: Instant, action: impl Fn() + Send + 'static) {
        let delay = chrono::Duration::nanoseconds((due - Instant::now()).as_nanos() as i64);
        self.schedule_with_delay(delay, action).ignore();
    }
}
