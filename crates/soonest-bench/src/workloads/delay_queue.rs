//! Our `DelayQueue` and tokio-util's, through the same calls, on the real clock.

use std::future::poll_fn;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Result, ensure};
use rand::RngExt;
use soonest::delay_queue as ours;
use tokio::runtime::{Builder, Runtime};
use tokio::time::Instant;
use tokio_util::time::delay_queue as theirs;

use super::delays::Table;
use super::stopwatch::Stopwatch;
use super::{Rng, Setup};
use crate::Kind::{Loose, Ours};
use crate::entrant::nanoseconds_each;
use crate::queues::Id;
use crate::{Contender, Entrant};

/// So long that nothing expires during a run.
const TIMEOUT: Duration = Duration::from_secs(600);
/// The calls between two polls.
const POLL_INTERVAL: usize = 64;
/// The steps in the shortest lap.
const SHORT_LAP: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    /// A random entry is reset to the one timeout.
    Reset,
    /// A random entry is removed, and another inserted with a random timeout.
    Replace,
    /// The queue is filled, and emptied once all have expired.
    Expire,
    /// The slowest call in filling, resetting and emptying.
    Pause,
    /// The most bytes for an entry during resets.
    Memory,
}

pub(super) fn entrants(setup: Setup, task: Task) -> Vec<Entrant> {
    vec![
        enter::<ours::DelayQueue<Id>>(Contender::new("DelayQueue", Ours), setup, task),
        // It rounds to milliseconds, and keeps no order within one.
        enter::<theirs::DelayQueue<Id>>(Contender::new("tokio-util", Loose), setup, task),
    ]
}

fn enter<Q: Delays>(contender: Contender, setup: Setup, task: Task) -> Entrant {
    let (mut table, mut runtime) = (None, None);
    Entrant::new(contender, move || {
        let runtime: &Runtime = runtime.get_or_insert_with(|| {
            Builder::new_current_thread().enable_time().build().expect("a runtime starts")
        });
        let _entered = runtime.enter();
        match task {
            Task::Reset | Task::Replace => {
                let table = table.get_or_insert_with(|| Leases::<Q>::new(setup, task));
                let (steps, clock) = (SHORT_LAP.max(setup.size), Instant::now());
                table.run(steps)?;
                Ok(nanoseconds_each(clock.elapsed(), steps))
            }
            Task::Expire => runtime.block_on(expire::<Q>(setup)),
            Task::Pause => Stopwatch::slowest(|watch| runtime.block_on(pauses::<Q>(setup, watch))),
            Task::Memory => {
                let (mut table, mut peak) = (Leases::<Q>::new(setup, Task::Reset), 0);
                for _ in 0..64 {
                    table.run(setup.size.div_ceil(16))?;
                    peak = peak.max(table.queue.allocated());
                }
                Ok(peak as f64 / setup.size as f64)
            }
        }
    })
}

/// Entries that are kept from expiring.
struct Leases<Q: Delays> {
    queue: Q,
    keys: Vec<Q::Key>,
    timeouts: Table<Duration>,
    task: Task,
    rng: Rng,
}

impl<Q: Delays> Leases<Q> {
    /// It has been run to its steady state.
    fn new(setup: Setup, task: Task) -> Self {
        let (mut queue, mut rng) = (Q::default(), setup.rng());
        let spread = if task == Task::Replace { 1.0 } else { 0.0 };
        let timeouts = Table::new(|| TIMEOUT.mul_f64(1.0 + spread * rng.random::<f64>()));
        let keys = (0..setup.size).map(|id| queue.insert(id as Id, timeouts.get(id))).collect();
        let mut leases = Self { queue, keys, timeouts, task, rng };
        // A fault would show again in the timed laps.
        _ = leases.run(2 * setup.size);
        leases
    }

    fn run(&mut self, steps: usize) -> Result<()> {
        let mut cx = Context::from_waker(Waker::noop());
        for step in 0..steps {
            let id = self.rng.random_range(0..self.keys.len() as Id);
            let key = &mut self.keys[id as usize];
            if self.task == Task::Replace {
                ensure!(self.queue.remove(key) == id, "wrong checksum: another entry was removed");
                *key = self.queue.insert(id, self.timeouts.get(step));
            } else {
                self.queue.reset(key, TIMEOUT);
            }
            if step.is_multiple_of(POLL_INTERVAL) {
                ensure!(self.queue.poll(&mut cx).is_pending(), "an entry expired early");
            }
        }
        Ok(())
    }
}

/// Deadlines lie within this span from the start, which is soon over.
fn span(setup: Setup) -> Duration {
    Duration::from_nanos(100 * setup.size as u64).max(Duration::from_millis(2))
}

/// The wait between filling and emptying is not timed.
async fn expire<Q: Delays>(setup: Setup) -> Result<f64> {
    let (mut rng, mut queue, mut elapsed) = (setup.rng(), Q::default(), Duration::ZERO);
    let delays: Vec<_> = (0..setup.size).map(|_| span(setup).mul_f64(rng.random())).collect();
    let rounds = SHORT_LAP.div_ceil(setup.size).min(20);
    for _ in 0..rounds {
        let start = Instant::now();
        (0..).zip(&delays).for_each(|(id, &delay)| _ = queue.insert_at(id, start + delay));
        elapsed += start.elapsed();
        tokio::time::sleep_until(start + span(setup) + Duration::from_millis(2)).await;
        let (start, mut ids) = (Instant::now(), 0);
        while let Some(id) = poll_fn(|cx| queue.poll(cx)).await {
            ids += id as usize + 1;
        }
        elapsed += start.elapsed();
        ensure!(2 * ids == setup.size * (setup.size + 1), "wrong checksum: an entry was lost");
    }
    Ok(nanoseconds_each(elapsed, rounds * setup.size))
}

async fn pauses<Q: Delays>(setup: Setup, stopwatch: &mut Stopwatch) -> Result<()> {
    let (mut rng, mut queue, start) = (setup.rng(), Q::default(), Instant::now());
    let mut keys = Vec::with_capacity(setup.size);
    for id in 0..setup.size as Id {
        let deadline = start + span(setup).mul_f64(rng.random());
        keys.push(stopwatch.time(|| queue.insert_at(id, deadline)));
    }
    for _ in 0..setup.size {
        let key = &keys[rng.random_range(0..setup.size)];
        let deadline = start + span(setup).mul_f64(1.0 + rng.random::<f64>());
        stopwatch.time(|| queue.reset_at(key, deadline));
    }
    tokio::time::sleep_until(start + 2 * span(setup) + Duration::from_millis(2)).await;
    for _ in 0..setup.size {
        // Outside tokio's budget no poll is pending, so each run makes the same calls.
        let poll = poll_fn(|cx| stopwatch.time(|| queue.poll(cx)));
        let expired = tokio::task::unconstrained(poll).await;
        ensure!(expired.is_some(), "wrong checksum: an entry was lost");
    }
    Ok(())
}

trait Delays: Default + 'static {
    type Key;

    fn insert(&mut self, id: Id, timeout: Duration) -> Self::Key;

    fn insert_at(&mut self, id: Id, deadline: Instant) -> Self::Key;

    fn reset(&mut self, key: &Self::Key, timeout: Duration);

    fn reset_at(&mut self, key: &Self::Key, deadline: Instant);

    fn remove(&mut self, key: &Self::Key) -> Id;

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Option<Id>>;

    fn allocated(&self) -> usize;
}

macro_rules! delays {
    ($module:ident, $allocated:expr) => {
        impl Delays for $module::DelayQueue<Id> {
            type Key = $module::Key;

            #[inline]
            fn insert(&mut self, id: Id, timeout: Duration) -> Self::Key {
                self.insert(id, timeout)
            }

            #[inline]
            fn insert_at(&mut self, id: Id, deadline: Instant) -> Self::Key {
                self.insert_at(id, deadline)
            }

            #[inline]
            fn reset(&mut self, key: &Self::Key, timeout: Duration) {
                self.reset(key, timeout);
            }

            #[inline]
            fn reset_at(&mut self, key: &Self::Key, deadline: Instant) {
                self.reset_at(key, deadline);
            }

            #[inline]
            fn remove(&mut self, key: &Self::Key) -> Id {
                self.remove(key).into_inner()
            }

            #[inline]
            fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Option<Id>> {
                self.poll_expired(cx).map(|expired| expired.map($module::Expired::into_inner))
            }

            fn allocated(&self) -> usize {
                $allocated(self)
            }
        }
    };
}

/// The fields of an entry of tokio-util's: the value, its time, a flag and two links.
type TheirEntry = (Id, u64, bool, [Option<theirs::Key>; 2]);

delays!(ours, Self::allocated_bytes);
// It does not tell its bytes. This leaves out its wheel, which is a few kilobytes.
delays!(theirs, |queue: &Self| queue.capacity() * size_of::<TheirEntry>());
