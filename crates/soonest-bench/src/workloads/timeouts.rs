//! The agenda's workload, in which each connection has a timeout.
//! Nine in ten are cancelled or moved before they fire.

use std::cmp::Reverse;

use priority_queue::PriorityQueue;
use rand::RngExt;
use rustc_hash::FxBuildHasher;
use slab::Slab;
use soonest::{Agenda, Handle, Priority};

use super::Setup;
use super::delays::{Table, tick_scale};
use super::steady::{BATCH, Runner, Verifier};
use crate::Kind::{Exact, Ours};
use crate::checksum::Checksum;
use crate::queues::{BenchQueue, BinaryPeer, BulkQueue, Id, Oracle, Sequence};
use crate::{Contender, Entrant};

pub(super) fn entrants(setup: Setup) -> Vec<Entrant> {
    let verifier = Verifier::new(setup.size, move || runner::<Lazy<Oracle>>(setup));
    let enter =
        |contender, runner: fn(Setup) -> Runner| verifier.enter(contender, move || runner(setup));
    vec![
        enter(Contender::new("Agenda", Ours), runner::<Agenda<Id>>),
        enter(Contender::new("priority-queue", Exact), runner::<Indexed>),
        enter(Contender::new("BinaryHeap+slab", Exact), runner::<Lazy<BinaryPeer<Id>>>),
        enter(Contender::new("BinaryHeap+sweep", Exact), runner::<Swept>),
    ]
}

#[derive(Clone, Copy)]
enum Step {
    Fire,
    Replace,
    Move,
}

fn runner<Q: Cancelling>(setup: Setup) -> Runner {
    let mut rng = setup.rng();
    let scale = tick_scale(setup.size, &mut rng) as u64;
    let steps = Table::new(|| {
        let step = match rng.random_range(0..20) {
            0..2 => Step::Fire,
            2..11 => Step::Replace,
            _ => Step::Move,
        };
        (step, rng.random_range(0..2 * scale))
    });
    let mut queue = Q::default();
    let mut handles: Vec<_> =
        (0..setup.size as Id).map(|id| queue.set(rng.random_range(0..scale), id)).collect();
    let (mut now, mut done) = (0, 0);
    Box::new(move || {
        let mut sum = Checksum::default();
        for (step, delay) in (done..done + BATCH).map(|step| steps.get(step)) {
            // A table would only ever pick a few thousand of the connections.
            let mut id = rng.random_range(0..handles.len() as Id);
            let handle = handles[id as usize];
            handles[id as usize] = match step {
                Step::Fire => {
                    (now, id) = queue.fire();
                    sum.note(now, id);
                    handles[id as usize] = queue.set(now + delay, id);
                    continue;
                }
                Step::Replace => {
                    queue.cancel(handle);
                    queue.set(now + delay, id)
                }
                Step::Move => queue.reschedule(handle, now + delay, id),
            };
        }
        done += BATCH;
        sum
    })
}

trait Cancelling: Default + 'static {
    type Handle: Copy;

    fn set(&mut self, time: u64, id: Id) -> Self::Handle;

    fn cancel(&mut self, handle: Self::Handle);

    fn fire(&mut self) -> (u64, Id);

    #[inline]
    fn reschedule(&mut self, handle: Self::Handle, time: u64, id: Id) -> Self::Handle {
        self.cancel(handle);
        self.set(time, id)
    }
}

const PENDING: &str = "each connection has a timeout";

impl Cancelling for Agenda<Id> {
    type Handle = Handle;

    #[inline]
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

    #[inline]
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

    #[inline]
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
struct Lazy<Q> {
    queue: Q,
    slots: Slab<Option<Id>>,
}

impl<Q: BenchQueue<Payload = Id> + Default> Cancelling for Lazy<Q> {
    type Handle = Id;

    #[inline]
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

/// The same, and the cancelled are swept out once they outnumber the live, as ours are.
#[derive(Default)]
struct Swept {
    lazy: Lazy<BinaryPeer<Id>>,
    live: usize,
}

impl Cancelling for Swept {
    type Handle = Id;

    #[inline]
    fn set(&mut self, time: u64, id: Id) -> Id {
        self.live += 1;
        self.lazy.set(time, id)
    }

    #[inline]
    fn cancel(&mut self, slot: Id) {
        self.live -= 1;
        self.lazy.cancel(slot);
        let Lazy { queue, slots } = &mut self.lazy;
        if queue.len() > 2 * self.live {
            queue.keep(|slot| {
                slots[slot as usize].is_some() || slots.remove(slot as usize).is_some()
            });
        }
    }

    #[inline]
    fn fire(&mut self) -> (u64, Id) {
        self.live -= 1;
        self.lazy.fire()
    }
}
