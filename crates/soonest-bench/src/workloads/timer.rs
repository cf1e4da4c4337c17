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
pub(super) fn lateness(setup: Setup, quantile: f64) -> Vec<Entrant> {
    let enter = |contender, measure: fn(Setup) -> Result<Vec<Duration>>| {
        Entrant::new(contender, move || {
            let mut late = measure(setup)?;
            late.sort_unstable();
            Ok(late[(quantile * late.len() as f64) as usize].as_secs_f64() * 1e6)
        })
    };
    vec![
        enter(OURS, how_late::<TimerQueue>),
        enter(TOKIO, how_late::<Runtime>),
        enter(TIMER, how_late::<timer::Timer>),
    ]
}

fn how_late<T: Timer>(setup: Setup) -> Result<Vec<Duration>> {
    let (timer, mut rng, (sender, fired)) = (T::start(), setup.rng(), mpsc::channel());
    let mut due = Instant::now() + Duration::from_millis(20);
    for _ in 0..setup.size {
        due += Duration::from_micros(rng.random_range(0..1000));
        let sender = sender.clone();
        timer.call_at(due, move || _ = sender.send(Instant::now().checked_duration_since(due)));
    }
    // To wait on the channel would have each action wake this thread.
    std::thread::sleep(due - Instant::now());
    let excuse = T::ON_WALL_CLOCK.then_some(Duration::ZERO);
    let late: Option<_> = fired.iter().take(setup.size).map(|late| late.or(excuse)).collect();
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
