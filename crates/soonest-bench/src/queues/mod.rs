//! The list of single-threaded queues, and the trait through which workloads use them.

mod bulk;
mod oracle;
mod peers;

use soonest::{CalendarQueue, EventQueue, HeapQueue, Priority, RadixQueue, SkiplistQueue};

pub(crate) use self::bulk::{BulkJob, BulkQueue};
pub(crate) use self::oracle::Oracle;
pub(crate) use self::peers::{BinaryPeer, Fifo, PlainPeer, Sequence};
use self::peers::{DaryPeer, PairingPeer, PriorityQueuePeer, RadixPeer, Slabbed};
use crate::Kind::{Exact, Floor, Loose, Ours};
use crate::{Contender, Entrant};

/// Whether this build has quickheap, which needs AVX2 or NEON at compile time.
pub(crate) const HAS_QUICKHEAP: bool = cfg!(any(target_feature = "avx2", target_feature = "neon"));

/// Enters our backends and `BinaryHeap`. This is the one place to add a backend.
pub(crate) fn backends<P: Payload>(job: &impl BulkJob) -> Vec<Entrant> {
    let new = Contender::new;
    vec![
        job.enter_bulk::<RadixQueue<P>>(new("radix", Ours)),
        job.enter_bulk::<CalendarQueue<P>>(new("calendar", Ours)),
        job.enter_bulk::<HeapQueue<P>>(new("heap", Ours).even()),
        job.enter_bulk::<SkiplistQueue<P>>(new("skiplist", Ours).slow()),
        job.enter_bulk::<BinaryPeer<P>>(new("BinaryHeap", Exact).even()),
    ]
}

/// Enters those, and quickheap if the build has it. All of them can tell what they have allocated.
pub(crate) fn main_entrants<P: Payload>(job: &impl Job) -> Vec<Entrant> {
    let quickheap = [
        #[cfg(any(target_feature = "avx2", target_feature = "neon"))]
        job.enter::<P::Beside<peers::QuickPeer>>(Contender::new("quickheap", Loose)),
    ];
    backends::<P>(job).into_iter().chain(quickheap).collect()
}

/// Enters every queue. This is the one place to add a peer.
pub(crate) fn entrants<P: Payload>(job: &impl Job) -> Vec<Entrant> {
    let new = Contender::new;
    let mut all = main_entrants::<P>(job);
    all.extend([
        job.enter::<DaryPeer<P>>(new("dary_heap", Exact).even()),
        job.enter::<DaryPeer<P, u128>>(new("dary_heap+aligned", Exact).even()),
        job.enter::<PriorityQueuePeer<P>>(new("priority-queue", Exact).slow()),
        job.enter::<PairingPeer<P>>(new("pairing-heap", Exact).slow()),
        job.enter::<RadixPeer<P>>(new("radix-heap", Loose).monotone()),
        job.enter::<Fifo<P>>(new("VecDeque", Floor).even()),
    ]);
    if const { size_of::<P>() > size_of::<u32>() } {
        all.push(job.enter::<Slabbed<DaryPeer<Id>, P>>(new("dary_heap+slab", Exact).even()));
        all.push(job.enter::<Slabbed<RadixPeer<Id>, P>>(new("radix-heap+slab", Loose).monotone()));
    }
    all
}

/// The same, with a payload chosen at run time.
pub(crate) fn entrants_with(payload: PayloadSize, job: &impl Job) -> Vec<Entrant> {
    match payload {
        PayloadSize::Small => entrants::<Id>(job),
        PayloadSize::Medium => entrants::<[u64; 3]>(job),
        PayloadSize::Large => entrants::<[u64; 7]>(job),
    }
}

/// Something that any queue can be set to do.
pub(crate) trait Job {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant;
}

/// A queue of keys, as the workloads use one. Other types of time are keys to every contender.
pub(crate) trait BenchQueue: 'static {
    type Payload: Payload;

    fn push(&mut self, key: u64, priority: Priority, payload: Self::Payload);

    fn pop(&mut self) -> Option<(u64, Self::Payload)>;

    /// Empties the queue, and keeps its memory if it has a way to.
    fn reset(&mut self)
    where
        Self: Default,
    {
        *self = Self::default();
    }

    /// The first key, if the queue can peek.
    fn first_key(&self) -> Option<u64> {
        None
    }

    /// The bytes that it has allocated, if it can tell.
    fn allocated(&self) -> Option<usize> {
        None
    }
}

impl<Q: EventQueue<Time = u64, Payload: Payload> + 'static> BenchQueue for Q {
    type Payload = Q::Payload;

    #[inline(always)]
    fn push(&mut self, key: u64, priority: Priority, payload: Q::Payload) {
        self.add_with_priority(key, priority, payload);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(u64, Q::Payload)> {
        self.remove_first().map(|event| (event.time, event.payload))
    }

    #[inline]
    fn reset(&mut self) {
        self.clear();
    }

    #[inline]
    fn first_key(&self) -> Option<u64> {
        self.first_time()
    }

    fn allocated(&self) -> Option<usize> {
        Some(self.allocated_bytes())
    }
}

/// The size of what an event carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum PayloadSize {
    /// An index.
    #[value(name = "4")]
    Small = 4,
    /// A pointer and a few words.
    #[value(name = "24")]
    Medium = 24,
    /// A small message.
    #[value(name = "56")]
    Large = 56,
}

/// The smallest payload. Ids are distinct among the pending events.
pub(crate) type Id = u32;

pub(crate) trait Payload: Copy + 'static {
    /// A queue that can only hold ids, made to hold this payload.
    #[allow(dead_code, reason = "only quickheap needs it")]
    type Beside<Q: BenchQueue<Payload = Id> + Default>: BenchQueue<Payload = Self> + Default;

    fn new(id: Id) -> Self;

    fn id(&self) -> Id;
}

impl Payload for Id {
    type Beside<Q: BenchQueue<Payload = Id> + Default> = Q;

    #[inline]
    fn new(id: Id) -> Self {
        id
    }

    #[inline]
    fn id(&self) -> Id {
        *self
    }
}

impl<const WORDS: usize> Payload for [u64; WORDS] {
    type Beside<Q: BenchQueue<Payload = Id> + Default> = Slabbed<Q, Self>;

    #[inline]
    fn new(id: Id) -> Self {
        [id.into(); WORDS]
    }

    /// Reads both ends, as a program would read all of it.
    #[inline]
    fn id(&self) -> Id {
        (self[0] & self[WORDS - 1]) as Id
    }
}
