//! Keep-alive: each packet moves its connection's timeout to 30 s from now, and a connection gets
//! one about every 10 s. So one timeout in twenty expires, and its connection is opened again.
//!
//! The clock counts whole milliseconds, which are the wheels' ticks, so that all expire the same
//! connections. It is looked at whenever it has moved.

use std::time::{Duration, Instant};

use nexus_timer::{BoundedTimeoutQueue, BoundedWheel, TimerHandle};
use rand::RngExt;
use soonest::Agenda;

use super::steady::{BATCH, Runner, Verifier};
use super::timeouts::{Expiring, Swept};
use super::{Rng, Setup};
use crate::Kind::{Exact, Loose, Ours};
use crate::checksum::Checksum;
use crate::queues::Id;
use crate::{Contender, Entrant};

/// In milliseconds, as are all times here.
const TIMEOUT: u64 = 30_000;
const PACKET_INTERVAL: u64 = 10_000;

pub(super) fn entrants(setup: Setup) -> Vec<Entrant> {
    let verifier = Verifier::new(setup.size, move || runner::<Ordered<Swept>>(setup));
    let enter =
        |contender, runner: fn(Setup) -> Runner| verifier.enter(contender, move || runner(setup));
    vec![
        enter(Contender::new("Agenda", Ours), runner::<Ordered<Agenda<Id>>>),
        enter(Contender::new("BinaryHeap+sweep", Exact), runner::<Ordered<Swept>>),
        enter(Contender::new("nexus-timer", Loose), runner::<Nexus<BoundedWheel<Id>>>),
        enter(Contender::new("nexus-timer+list", Loose), runner::<Nexus<BoundedTimeoutQueue<Id>>>),
    ]
}

fn runner<Q: Timeouts>(setup: Setup) -> Runner {
    let mut server = Server::<Q>::new(setup);
    // After one timeout's worth of packets, all are in their steady state.
    for _ in 0..server.packets_in_a_timeout() {
        server.step(&mut Checksum::default());
    }
    Box::new(move || {
        let mut sum = Checksum::default();
        (0..BATCH).for_each(|_| server.step(&mut sum));
        sum
    })
}

pub(super) struct Server<Q> {
    pub(super) timeouts: Q,
    size: u64,
    open: Id,
    now: u64,
    /// The time since `now`, in `size`ths of a millisecond.
    fraction: u64,
    expired: Vec<Id>,
    rng: Rng,
}

impl<Q: Timeouts> Server<Q> {
    pub(super) fn new(setup: Setup) -> Self {
        let (timeouts, size, rng) = (Q::new(setup.size), setup.size as u64, setup.rng());
        Self { timeouts, size, open: 0, now: 0, fraction: 0, expired: Vec::new(), rng }
    }

    /// With the steps that open the connections.
    pub(super) fn packets_in_a_timeout(&self) -> u64 {
        self.size * TIMEOUT / PACKET_INTERVAL + self.size
    }

    /// Handles a packet. Each of the first opens a connection.
    #[inline(always)]
    pub(super) fn step(&mut self, sum: &mut Checksum) {
        if u64::from(self.open) < self.size {
            self.timeouts.open(self.open);
            self.open += 1;
        } else {
            self.timeouts.renew(self.rng.random_range(0..self.open));
        }
        self.fraction += PACKET_INTERVAL;
        if self.fraction >= self.size {
            self.now += self.fraction / self.size;
            self.fraction %= self.size;
            self.timeouts.advance(self.now, &mut self.expired);
            while let Some(id) = self.expired.pop() {
                sum.note(self.now, id);
                self.timeouts.open(id);
            }
        }
    }
}

/// A timeout for each connection.
pub(super) trait Timeouts: 'static {
    fn new(connections: usize) -> Self;

    /// Sets the timeout of the next connection, or of one that has expired.
    fn open(&mut self, id: Id);

    fn renew(&mut self, id: Id);

    fn advance(&mut self, now: u64, expired: &mut Vec<Id>);
}

#[inline]
fn store<H>(handles: &mut Vec<H>, id: Id, handle: H) {
    match handles.get_mut(id as usize) {
        Some(old) => *old = handle,
        None => handles.push(handle),
    }
}

/// Any queue that can cancel.
pub(super) struct Ordered<Q: Expiring> {
    pub(super) queue: Q,
    handles: Vec<Q::Handle>,
    deadline: u64,
}

impl<Q: Expiring> Timeouts for Ordered<Q> {
    fn new(connections: usize) -> Self {
        Self { queue: Q::default(), handles: Vec::with_capacity(connections), deadline: TIMEOUT }
    }

    #[inline]
    fn open(&mut self, id: Id) {
        store(&mut self.handles, id, self.queue.set(self.deadline, id));
    }

    #[inline(always)]
    fn renew(&mut self, id: Id) {
        let handle = &mut self.handles[id as usize];
        *handle = self.queue.reschedule(*handle, self.deadline, id);
    }

    #[inline]
    fn advance(&mut self, now: u64, expired: &mut Vec<Id>) {
        self.deadline = now + TIMEOUT;
        while self.queue.is_due(now) {
            expired.push(self.queue.fire().1);
        }
    }
}

/// nexus-timer, with all its memory allocated at the start. Instants are made once for each tick.
struct Nexus<W: NexusQueue> {
    queue: W,
    handles: Vec<Option<TimerHandle<Id>>>,
    start: Instant,
    /// What the queue's `set` takes.
    when: Instant,
}

trait NexusQueue: 'static {
    /// How long after the present is the instant that `set` takes.
    const LEAD: u64;

    fn new(capacity: usize, start: Instant) -> Self;

    fn set(&mut self, when: Instant, id: Id) -> TimerHandle<Id>;

    fn renew(&mut self, handle: TimerHandle<Id>, when: Instant, id: Id) -> TimerHandle<Id>;

    fn expire(&mut self, now: Instant, expired: &mut Vec<Id>);

    fn free(&mut self, handle: TimerHandle<Id>);
}

/// The middle of a millisecond, which no rounding takes to another.
fn instant(start: Instant, time: u64) -> Instant {
    start + Duration::from_micros(1000 * time + 500)
}

impl<W: NexusQueue> Timeouts for Nexus<W> {
    fn new(connections: usize) -> Self {
        let (start, handles) = (Instant::now(), Vec::with_capacity(connections));
        Self { queue: W::new(connections, start), handles, start, when: instant(start, W::LEAD) }
    }

    #[inline]
    fn open(&mut self, id: Id) {
        if let Some(expired) = self.handles.get_mut(id as usize).and_then(Option::take) {
            self.queue.free(expired);
        }
        store(&mut self.handles, id, Some(self.queue.set(self.when, id)));
    }

    #[inline(always)]
    fn renew(&mut self, id: Id) {
        let handle = &mut self.handles[id as usize];
        *handle = handle.take().map(|handle| self.queue.renew(handle, self.when, id));
    }

    #[inline]
    fn advance(&mut self, now: u64, expired: &mut Vec<Id>) {
        let present = instant(self.start, now);
        self.when = if W::LEAD == 0 { present } else { instant(self.start, now + W::LEAD) };
        self.queue.expire(present, expired);
    }
}

/// Its handles must be given back.
impl<W: NexusQueue> Drop for Nexus<W> {
    fn drop(&mut self) {
        self.handles.drain(..).flatten().for_each(|handle| self.queue.free(handle));
    }
}

impl NexusQueue for BoundedWheel<Id> {
    const LEAD: u64 = TIMEOUT;

    fn new(capacity: usize, start: Instant) -> Self {
        Self::bounded(capacity, start)
    }

    #[inline]
    fn set(&mut self, deadline: Instant, id: Id) -> TimerHandle<Id> {
        self.schedule(deadline, id)
    }

    #[inline]
    fn renew(&mut self, handle: TimerHandle<Id>, deadline: Instant, _: Id) -> TimerHandle<Id> {
        self.reschedule(handle, deadline)
    }

    #[inline]
    fn expire(&mut self, now: Instant, expired: &mut Vec<Id>) {
        self.poll_and_rebalance(now, expired);
    }

    #[inline]
    fn free(&mut self, handle: TimerHandle<Id>) {
        self.free(handle);
    }
}

/// A linked list, which can do this job only because all timeouts have one length.
impl NexusQueue for BoundedTimeoutQueue<Id> {
    const LEAD: u64 = 0;

    fn new(capacity: usize, start: Instant) -> Self {
        Self::bounded(Duration::from_millis(TIMEOUT), capacity, start)
    }

    #[inline]
    fn set(&mut self, now: Instant, id: Id) -> TimerHandle<Id> {
        self.schedule(now, id)
    }

    #[inline]
    fn renew(&mut self, handle: TimerHandle<Id>, now: Instant, id: Id) -> TimerHandle<Id> {
        self.cancel(handle);
        self.schedule(now, id)
    }

    #[inline]
    fn expire(&mut self, now: Instant, expired: &mut Vec<Id>) {
        self.poll(now, expired);
    }

    #[inline]
    fn free(&mut self, handle: TimerHandle<Id>) {
        self.free(handle);
    }
}
