//! Workloads whose every operation is written down beforehand. Each lap starts on a new queue.

use std::hint::black_box;
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use rand::RngExt;
use soonest::Priority;
use soonest::trace::{Action, Trace};

use super::delays::tick_scale;
use super::steady::{Lazy, lazy};
use super::{Rng, Setup};
use crate::checksum::Checksum;
use crate::queues::{BenchQueue, Id, Job, Oracle, Payload, entrants_with};
use crate::{Contender, Entrant, Kind, PayloadSize};

/// A pattern is repeated until it has made this many adds.
const FEWEST_ADDS: Id = 100_000;

/// An add, unless `id` is [`REMOVE`] or [`PEEK`].
#[derive(Clone, Copy)]
pub(super) struct Op {
    key: u64,
    priority: Priority,
    id: Id,
}

const REMOVE: Id = Id::MAX;
const PEEK: Id = Id::MAX - 1;

impl Op {
    #[inline]
    pub(super) fn is_add(self) -> bool {
        self.id < PEEK
    }

    /// Does the operation, and notes in `sum` the event that it removes.
    #[inline(always)]
    pub(super) fn apply(self, queue: &mut impl BenchQueue, sum: &mut Checksum) {
        if self.is_add() {
            queue.push(self.key, self.priority, Payload::new(self.id));
        } else if self.id == PEEK {
            black_box(queue.first_key());
        } else if let Some((key, payload)) = queue.pop() {
            sum.note(key, payload.id());
        }
    }
}

/// Operations, and what they must give.
#[derive(Default)]
struct Ops {
    ops: Vec<Op>,
    adds: Id,
    removes: usize,
    expected: Checksum,
}

/// Writes a script as it runs it on the oracle.
#[derive(Default)]
pub(super) struct Writer {
    written: Ops,
    oracle: Oracle,
    /// The key of the last removal.
    now: u64,
    goes_back: bool,
}

impl Writer {
    /// A queue cannot cancel, so a cancelled event stays until it comes out before a live one.
    fn of_trace(trace: &Trace) -> Self {
        let mut writer = Self::default();
        for op in trace.ops() {
            match op.action() {
                Action::Add => writer.add_with_priority(op.key(), op.priority()),
                Action::Remove => while writer.remove_id() != op.id() {},
                Action::Cancel => {}
            }
        }
        writer
    }

    pub(super) fn now(&self) -> u64 {
        self.now
    }

    pub(super) fn add(&mut self, key: u64) {
        self.add_with_priority(key, Priority::MAX);
    }

    pub(super) fn add_with_priority(&mut self, key: u64, priority: Priority) {
        let id = self.written.adds;
        self.written.adds += 1;
        self.written.ops.push(Op { key, priority, id });
        self.goes_back |= key < self.now;
        self.oracle.push(key, priority, id);
    }

    /// Removes the first event, and gives its key.
    pub(super) fn remove(&mut self) -> u64 {
        self.remove_id();
        self.now
    }

    fn remove_id(&mut self) -> Id {
        let (key, id) = self.oracle.pop().expect("a script removes only what it has added");
        self.now = key;
        self.written.removes += 1;
        self.written.expected.note(key, id);
        self.written.ops.push(Op { key, priority: 0, id: REMOVE });
        id
    }

    pub(super) fn peek(&mut self) {
        self.written.ops.push(Op { key: 0, priority: 0, id: PEEK });
    }

    /// Adds `count` events at random within `span` ticks of `start`.
    pub(super) fn fill(&mut self, count: usize, start: u64, span: u64, rng: &mut Rng) {
        (0..count).for_each(|_| self.add(start + rng.random_range(0..span)));
    }

    /// In each step, removes the first event and adds one at the time that follows from its time.
    pub(super) fn hold(&mut self, steps: usize, mut time_after: impl FnMut(u64) -> u64) {
        for _ in 0..steps {
            let now = self.remove();
            self.add(time_after(now));
        }
    }

    pub(super) fn drain_to(&mut self, len: usize) {
        while self.oracle.len() > len {
            self.remove();
        }
    }
}

/// Writes one round of a pattern at a size.
pub(super) type Pattern = fn(&mut Writer, usize, &mut Rng);

/// Operations that are written when they are first needed.
#[derive(Clone)]
pub(super) struct Script {
    ops: Rc<Lazy<Ops>>,
    /// Whether it may add a time before the last that was removed.
    goes_back: bool,
}

impl Script {
    /// Repeats the pattern until a lap is long enough, and drains the queue after each round.
    pub(super) fn of_pattern(setup: Setup, pattern: Pattern, goes_back: bool) -> Self {
        let write = move || {
            let (mut writer, mut rng) = (Writer::default(), setup.rng());
            while writer.written.adds < FEWEST_ADDS {
                pattern(&mut writer, setup.size, &mut rng);
                writer.drain_to(0);
            }
            writer.written
        };
        Self { ops: Rc::new(lazy(write)), goes_back }
    }

    /// Runs the pattern once, and leaves in the queue what it leaves.
    pub(super) fn of_one_round(setup: Setup, pattern: Pattern) -> Self {
        let write = move || {
            let mut writer = Writer::default();
            pattern(&mut writer, setup.size, &mut setup.rng());
            writer.written
        };
        Self { ops: Rc::new(lazy(write)), goes_back: true }
    }

    pub(super) fn of_trace(trace: &Trace) -> Self {
        let Writer { written, goes_back, .. } = Writer::of_trace(trace);
        Self { ops: Rc::new(lazy(|| written)), goes_back }
    }

    /// For a trace that is known never to add in the past. It is not read before its first lap.
    pub(super) fn of_monotone_trace(read: impl FnOnce() -> Trace + 'static) -> Self {
        Self { ops: Rc::new(lazy(|| Writer::of_trace(&read()).written)), goes_back: false }
    }

    /// The removes and adds in a lap, in pairs. A sample is the time for one pair.
    pub(super) fn steps(&self) -> f64 {
        (f64::from(self.ops.adds) + self.ops.removes as f64) / 2.0
    }

    pub(super) fn ops(&self) -> &[Op] {
        &self.ops.ops
    }

    /// Fails unless `sum` is what a run of all the operations should give.
    pub(super) fn verify(&self, sum: Checksum, kind: Kind) -> Result<()> {
        sum.verify(self.ops.expected, kind)
    }

    pub(super) fn entrants(&self, payload: PayloadSize) -> Vec<Entrant> {
        let mut entrants = entrants_with(payload, self);
        entrants.retain(|entrant| !(self.goes_back && entrant.contender.monotone));
        entrants
    }
}

impl Job for Script {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let script = self.clone();
        Entrant::new(contender, move || {
            let (ops, mut queue) = (script.ops(), Q::default());
            let clock = Instant::now();
            let sum = run(ops, &mut queue);
            let elapsed = clock.elapsed();
            script.verify(sum, contender.kind)?;
            Ok(elapsed.as_secs_f64() * 1e9 / script.steps())
        })
    }
}

#[inline(never)]
fn run<Q: BenchQueue>(ops: &[Op], queue: &mut Q) -> Checksum {
    let mut sum = Checksum::default();
    for op in ops {
        op.apply(queue, &mut sum);
    }
    sum
}

/// Adds events at uniformly random times, and then removes them all.
pub(super) fn fill_then_drain(setup: Setup) -> Vec<Entrant> {
    let fill: Pattern = |writer, size, rng| {
        writer.fill(size, writer.now(), tick_scale(size, rng) as u64, rng);
    };
    Script::of_pattern(setup, fill, false).entrants(setup.payload)
}
