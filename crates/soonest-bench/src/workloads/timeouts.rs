//! The agenda's workloads, in which each connection has a timeout that may fire, move or be replaced.

use std::cmp::Reverse;

use priority_queue::PriorityQueue;
use rand::RngExt;
use rustc_hash::FxBuildHasher;
use slab::Slab;
use soonest::agenda::{self, Ticket};
use soonest::{Agenda, EventQueue, Handle, Priority};

use super::delays::{Table, tick_scale};
use super::steady::{BATCH, Runner, Verifier};
use super::{Rng, Setup};
use crate::Kind::{Exact, Ours};
use crate::checksum::Checksum;
use crate::queues::{BenchQueue, BinaryPeer, BulkQueue, Id, Oracle, Sequence};
use crate::{Contender, Entrant};

/// How the steps follow each other.
#[derive(Clone, Copy)]
pub(super) enum Mix {
    /// At random. Nine in ten timeouts are cancelled or moved before they fire.
    Timeouts,
    /// The first fires and is set again, and then another is moved.
    FireAndMove,
    /// The same, but the other is cancelled and set again.
    FireAndCancel,
}

impl Mix {
    pub(super) const ALL: [(&str, Self); 3] = [
        ("timeouts", Self::Timeouts),
        ("fire-and-move", Self::FireAndMove),
        ("fire-and-cancel", Self::FireAndCancel),
    ];

    fn step(self, number: usize, rng: &mut Rng) -> Step {
        match self {
            Self::Timeouts => match rng.random_range(0..20) {
                0..2 => Step::Fire,
                2..11 => Step::Replace,
                _ => Step::Move,
            },
            _ if number.is_multiple_of(2) => Step::Fire,
            Self::FireAndMove => Step::Move,
            Self::FireAndCancel => Step::Replace,
        }
    }
}

pub(super) fn entrants(setup: Setup, mix: Mix) -> Vec<Entrant> {
    let verifier = Verifier::new(setup.size, move || runner::<Unswept<Oracle>>(setup, mix));
    let enter = |contender, runner: fn(Setup, Mix) -> Runner| {
        verifier.enter(contender, move || runner(setup, mix))
    };
    vec![
        enter(Contender::new("Agenda", Ours), runner::<Agenda<Id>>),
        enter(Contender::new("priority-queue", Exact), runner::<Indexed>),
        enter(Contender::new("BinaryHeap+slab", Exact), runner::<Unswept<BinaryPeer<Id>>>),
        enter(Contender::new("BinaryHeap+sweep", Exact), runner::<Swept>),
    ]
}

#[derive(Clone, Copy)]
enum Step {
    Fire,
    Replace,
    Move,
}

fn runner<Q: Cancelling>(setup: Setup, mix: Mix) -> Runner {
    let (mut connections, mut done) = (Connections::<Q>::new(setup, mix), 0);
    (0..setup.size).for_each(|_| connections.open());
    Box::new(move || {
        let mut sum = Checksum::default();
        (done..done + BATCH).for_each(|number| connections.step(number, &mut sum));
        done += BATCH;
        sum
    })
}

pub(super) struct Connections<Q: Cancelling> {
    pub(super) queue: Q,
    handles: Vec<Q::Handle>,
    steps: Table<(Step, u64)>,
    scale: u64,
    now: u64,
    rng: Rng,
}

impl<Q: Cancelling> Connections<Q> {
    pub(super) fn new(setup: Setup, mix: Mix) -> Self {
        let mut rng = setup.rng();
        let scale = tick_scale(setup.size, &mut rng) as u64;
        let mut number = 0;
        let steps = Table::new(|| {
            number += 1;
            (mix.step(number, &mut rng), rng.random_range(0..2 * scale))
        });
        let handles = Vec::with_capacity(setup.size);
        Self { queue: Q::default(), handles, steps, scale, now: 0, rng }
    }

    pub(super) fn open(&mut self) {
        let time = self.rng.random_range(0..self.scale);
        self.handles.push(self.queue.set(time, self.handles.len() as Id));
    }

    #[inline(always)]
    pub(super) fn step(&mut self, number: usize, sum: &mut Checksum) {
        let Self { queue, handles, now, .. } = self;
        let (step, delay) = self.steps.get(number);
        // A table would only ever pick a few thousand of the connections.
        let mut id = self.rng.random_range(0..handles.len() as Id);
        let handle = handles[id as usize];
        handles[id as usize] = match step {
            Step::Fire => {
                (*now, id) = queue.fire();
                sum.note(*now, id);
                handles[id as usize] = queue.set(*now + delay, id);
                return;
            }
            Step::Replace => {
                queue.cancel(handle);
                queue.set(*now + delay, id)
            }
            Step::Move => queue.reschedule(handle, *now + delay, id),
        };
    }
}

pub(super) trait Cancelling: Default + 'static {
    type Handle: Copy;

    fn set(&mut self, time: u64, id: Id) -> Self::Handle;

    fn cancel(&mut self, handle: Self::Handle);

    fn fire(&mut self) -> (u64, Id);

    #[inline(always)]
    fn reschedule(&mut self, handle: Self::Handle, time: u64, id: Id) -> Self::Handle {
        self.cancel(handle);
        self.set(time, id)
    }
}

/// What the workloads with a clock, and those that measure memory, need too.
pub(super) trait Expiring: Cancelling {
    fn is_due(&mut self, now: u64) -> bool;

    fn allocated(&self) -> usize;
}

const PENDING: &str = "each connection has a timeout";

pub(super) trait Backend:
    EventQueue<Payload = Ticket, Time = u64> + Default + 'static
{
}

impl<Q: EventQueue<Payload = Ticket, Time = u64> + Default + 'static> Backend for Q {}

impl<Q: Backend> Expiring for agenda::Agenda<Id, Q> {
    #[inline]
    fn is_due(&mut self, now: u64) -> bool {
        self.first_time().is_some_and(|first| first <= now)
    }

    fn allocated(&self) -> usize {
        self.allocated_bytes()
    }
}

impl<Q: Backend> Cancelling for agenda::Agenda<Id, Q> {
    type Handle = Handle;

    #[inline(always)]
    fn set(&mut self, time: u64, id: Id) -> Handle {
        self.add(time, id)
    }

    #[inline]
    fn cancel(&mut self, handle: Handle) {
        self.cancel(handle);
    }

    #[inline]
    fn fire(&mut self) -> (u64, Id) {
        self.remove_first().map(|event| (event.time, event.payload)).expect(PENDING)
    }

    #[inline(always)]
    fn reschedule(&mut self, handle: Handle, time: u64, _: Id) -> Handle {
        self.reschedule(handle, time);
        handle
    }
}

/// A heap that knows where each item is. The connection is its own handle.
#[derive(Default)]
struct Indexed(PriorityQueue<Id, Reverse<u128>, FxBuildHasher>, Sequence);

impl Cancelling for Indexed {
    type Handle = Id;

    #[inline(always)]
    fn set(&mut self, time: u64, id: Id) -> Id {
        self.0.push(id, Reverse(self.1.pack(time, Priority::MAX)));
        id
    }

    #[inline]
    fn cancel(&mut self, id: Id) {
        self.0.remove(&id);
    }

    #[inline]
    fn fire(&mut self) -> (u64, Id) {
        self.0.pop().map(|(id, Reverse(rank))| ((rank >> 64) as u64, id)).expect(PENDING)
    }

    #[inline]
    fn reschedule(&mut self, id: Id, time: u64, _: Id) -> Id {
        self.0.change_priority(&id, Reverse(self.1.pack(time, Priority::MAX)));
        id
    }
}

/// A queue of slots in a slab. A cancelled slot is passed over when it comes out.
#[derive(Default)]
struct Unswept<Q> {
    queue: Q,
    slots: Slab<Option<Id>>,
}

impl<Q: BenchQueue<Payload = Id> + Default> Cancelling for Unswept<Q> {
    type Handle = Id;

    #[inline(always)]
    fn set(&mut self, time: u64, id: Id) -> Id {
        let slot = self.slots.insert(Some(id)) as Id;
        self.queue.push(time, Priority::MAX, slot);
        slot
    }

    #[inline]
    fn cancel(&mut self, slot: Id) {
        self.slots[slot as usize] = None;
    }

    #[inline]
    fn fire(&mut self) -> (u64, Id) {
        loop {
            let (time, slot) = self.queue.pop().expect(PENDING);
            if let Some(id) = self.slots.remove(slot as usize) {
                return (time, id);
            }
        }
    }
}

/// The same, and the cancelled are swept out once they outnumber the live.
#[derive(Default)]
pub(super) struct Swept {
    unswept: Unswept<BinaryPeer<Id>>,
    live: usize,
}

impl Expiring for Swept {
    #[inline]
    fn is_due(&mut self, now: u64) -> bool {
        let Unswept { queue, slots } = &mut self.unswept;
        while let Some((_, slot)) = queue.first().filter(|&(time, _)| time <= now) {
            if slots[slot as usize].is_some() {
                return true;
            }
            queue.pop();
            slots.remove(slot as usize);
        }
        false
    }

    /// A slab's entry is at least as large as the `usize` that links it while it is vacant.
    fn allocated(&self) -> usize {
        let Unswept { queue, slots } = &self.unswept;
        queue.allocated().unwrap_or(0) + slots.capacity() * size_of::<Result<Option<Id>, usize>>()
    }
}

impl Cancelling for Swept {
    type Handle = Id;

    #[inline(always)]
    fn set(&mut self, time: u64, id: Id) -> Id {
        self.live += 1;
        self.unswept.set(time, id)
    }

    #[inline]
    fn cancel(&mut self, slot: Id) {
        self.live -= 1;
        self.unswept.cancel(slot);
        let Unswept { queue, slots } = &mut self.unswept;
        if queue.len() > 2 * self.live {
            queue.keep(|slot| {
                slots[slot as usize].is_some() || slots.remove(slot as usize).is_some()
            });
        }
    }

    #[inline]
    fn fire(&mut self) -> (u64, Id) {
        self.live -= 1;
        self.unswept.fire()
    }
}
