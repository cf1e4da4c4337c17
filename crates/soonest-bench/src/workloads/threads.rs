//! Workloads in which several threads share a queue. A sample is wall time, over the work of all.

use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;
use std::{hint, iter, thread};

use anyhow::ensure;
use crossbeam_skiplist::SkipMap;
use soonest::{Priority, Queue, SharedQueue};

use super::Setup;
use super::delays::Shape;
use super::hold::{Draws, Model};
use super::steady::Lazy;
use crate::Kind::{Exact, Ours};
use crate::entrant::nanoseconds_each;
use crate::queues::{BenchQueue, BinaryPeer, Id};
use crate::{Contender, Entrant};

/// The removals in a lap, by all threads together.
const LAP: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(super) enum Roles {
    /// Each thread removes and adds in turn.
    Hold,
    /// Half of the threads add, and half remove.
    Relay,
}

pub(super) fn entrants(setup: Setup, threads: usize, roles: Roles) -> Vec<Entrant> {
    let workers = Workers { draws: Model::of(Shape::Exponential).at(setup).draws, threads, roles };
    vec![
        workers.enter::<SharedQueue<Id>>(Contender::new("SharedQueue", Ours)),
        workers.enter::<parking_lot::Mutex<Queue<Id>>>(Contender::new("parking_lot<Queue>", Exact)),
        workers.enter::<Mutex<Queue<Id>>>(Contender::new("Mutex<Queue>", Exact)),
        workers.enter::<Mutex<BinaryPeer<Id>>>(Contender::new("Mutex<BinaryHeap>", Exact)),
        workers.enter::<Crossbeam>(Contender::new("crossbeam-skiplist", Exact)),
    ]
}

#[derive(Clone)]
struct Workers {
    draws: Rc<Lazy<Draws>>,
    threads: usize,
    roles: Roles,
}

/// The order differs from run to run, so the checksum is a sum: of the events put in, less those
/// taken out.
fn weight((time, id): (u64, Id)) -> u64 {
    (time ^ u64::from(id) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

impl Workers {
    fn enter<Q: Shared>(&self, contender: Contender) -> Entrant {
        let (workers, mut state) = (self.clone(), None);
        Entrant::new(contender, move || {
            let (queue, balance) = state.get_or_insert_with(|| {
                let (queue, events) = (Q::default(), workers.draws.keys.iter().copied().zip(0..));
                events.clone().for_each(|event| queue.put(event));
                (queue, events.map(weight).fold(0, u64::wrapping_add))
            });
            let clock = Instant::now();
            let change = workers.lap(queue);
            let elapsed = clock.elapsed();

            *balance = balance.wrapping_add(change);
            let events: Vec<_> = iter::from_fn(|| queue.take()).collect();
            let whole = events.iter().copied().map(weight).fold(0, u64::wrapping_add) == *balance;
            ensure!(
                whole && events.is_sorted_by_key(|event| event.0),
                "wrong checksum: other events"
            );
            // In an order unlike that of time, so that neighbours are as scattered as they were.
            const STRIDE: usize = 1009;
            (0..STRIDE)
                .flat_map(|start| events.iter().skip(start).step_by(STRIDE))
                .for_each(|&event| queue.put(event));
            Ok(nanoseconds_each(elapsed, LAP))
        })
    }

    fn lap<Q: Shared>(&self, queue: &Q) -> u64 {
        let (draws, threads, roles): (&Draws, _, _) = (&self.draws, self.threads, self.roles);
        let first = queue.take().expect("the queue is full");
        queue.put(first);
        let work = |thread: usize| {
            let (adds, removes, steps) = match roles {
                Roles::Hold => (true, true, LAP / threads),
                Roles::Relay => {
                    (thread.is_multiple_of(2), !thread.is_multiple_of(2), 2 * LAP / threads)
                }
            };
            let (mut now, mut id, mut balance) = (first.0, 0, 0_u64);
            for step in thread * steps..(thread + 1) * steps {
                let delay = draws.delays.get(step);
                if removes {
                    (now, id) = take_when_there(queue);
                    balance = balance.wrapping_sub(weight((now, id)));
                } else {
                    now += delay / draws.keys.len() as u64;
                }
                if adds {
                    queue.put((now + delay, id));
                    balance = balance.wrapping_add(weight((now + delay, id)));
                }
            }
            balance
        };
        thread::scope(|scope| {
            let handles: Vec<_> =
                (0..threads).map(|thread| scope.spawn(move || work(thread))).collect();
            let balances =
                handles.into_iter().map(|handle| handle.join().expect("no worker panics"));
            balances.fold(0, u64::wrapping_add)
        })
    }
}

fn take_when_there(queue: &impl Shared) -> (u64, Id) {
    loop {
        match queue.take() {
            Some(event) => return event,
            None => hint::spin_loop(),
        }
    }
}

trait Shared: Default + Sync + 'static {
    fn put(&self, event: (u64, Id));

    fn take(&self) -> Option<(u64, Id)>;
}

impl Shared for SharedQueue<Id> {
    fn put(&self, (time, id): (u64, Id)) {
        self.add(time, id);
    }

    fn take(&self) -> Option<(u64, Id)> {
        self.remove_first().map(|event| (event.time, event.payload))
    }
}

impl<Q: BenchQueue<Payload = Id> + Default + Send> Shared for Mutex<Q> {
    fn put(&self, (time, id): (u64, Id)) {
        self.lock().expect("no worker panics").push(time, Priority::MAX, id);
    }

    fn take(&self) -> Option<(u64, Id)> {
        self.lock().expect("no worker panics").pop()
    }
}

impl Shared for parking_lot::Mutex<Queue<Id>> {
    fn put(&self, (time, id): (u64, Id)) {
        self.lock().add(time, id);
    }

    fn take(&self) -> Option<(u64, Id)> {
        self.lock().pop()
    }
}

/// A map needs distinct keys, so each add gets a sequence number.
#[derive(Default)]
struct Crossbeam(SkipMap<(u64, u64), Id>, AtomicU64);

impl Shared for Crossbeam {
    fn put(&self, (time, id): (u64, Id)) {
        self.0.insert((time, self.1.fetch_add(1, Ordering::Relaxed)), id);
    }

    fn take(&self) -> Option<(u64, Id)> {
        self.0.pop_front().map(|entry| (entry.key().0, *entry.value()))
    }
}
