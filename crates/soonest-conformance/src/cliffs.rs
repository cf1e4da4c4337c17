//! Workloads at full size, on which other queues have turned quadratic or hoarded memory.
//!
//! A queue that takes O(log n) an operation is done in about a second, and one that takes O(n) has some
//! 10¹¹ steps ahead of it. So a cliff fails once its queue has long been over fifty times as slow as
//! a `BTreeMap`, which is timed in turn with it. A slow or a busy machine fails nothing.

use soonest_core::Priority;

use crate::erased::ErasedQueue;
use crate::race::Race;
use crate::rng::noise;
use crate::{Limits, Record, Subject};

/// The events in the queue, where a cliff names no other number.
const CROWD: u64 = 300_000;

/// Checks the order of removals in O(1) each, where the model would take longer than the queue.
///
/// A removal was wrong if an event that was pending then, and sorts before it, comes out later.
struct OrderChecker {
    queue: Box<dyn ErasedQueue>,
    limits: Limits,
    adds: u32,
    len: usize,
    /// The sum of the digests of the pending events.
    digest: u64,
    /// The removals that no later one sorts after, each with the number of adds before it.
    peaks: Vec<(Record, u32)>,
    race: Race,
}

impl OrderChecker {
    fn new(subject: &Subject) -> Self {
        let (queue, race) = ((subject.new)(), Race::new((subject.new_reference)()));
        Self { limits: queue.limits(), queue, adds: 0, len: 0, digest: 0, peaks: Vec::new(), race }
    }

    /// Adds an event this many ticks after the earliest time, or as near as the limits allow.
    fn add(&mut self, ticks: u64, priority: Priority) {
        let key = self.limits.at(ticks);
        let key = self.queue.canonical(Ok(key)).and_then(Result::ok).unwrap_or(key);
        let record =
            Record { key, priority: priority.min(self.limits.max_priority), id: self.adds };
        self.queue.add(Ok(key), Some(record.priority), record.id);
        self.race.count_operation();
        self.adds += 1;
        self.len += 1;
        self.digest = self.digest.wrapping_add(record.digest());
        // These two must be O(1) as well.
        assert_eq!(self.queue.len(), self.len, "len is wrong");
        assert!(
            self.queue.peek().is_some_and(|first| first <= record),
            "peek shows the wrong event"
        );
    }

    /// Removes the first event, and gives its ticks.
    fn remove(&mut self) -> u64 {
        let record = self.queue.remove_first().expect("an event was lost");
        self.race.count_operation();
        while self.peaks.pop_if(|(peak, _)| *peak < record).is_some() {}
        if let Some(&(peak, adds)) = self.peaks.last() {
            assert!(record.id >= adds, "the wrong event was removed: {peak:?} before {record:?}");
        }
        self.peaks.push((record, self.adds));
        self.len -= 1;
        self.digest = self.digest.wrapping_sub(record.digest());
        record.key - self.limits.min_key
    }

    /// Adds `count` events at random among the first 2^`bits` ticks.
    fn fill(&mut self, count: u64, bits: u8) {
        (0..count).for_each(|_| self.add(self.noise(bits), Priority::MAX));
    }

    /// Moves the first event on by a random delay of `bits` bits, `count` times.
    fn hold(&mut self, count: u64, bits: u8) {
        for _ in 0..count {
            let now = self.remove();
            self.add(now.saturating_add(self.noise(bits)), Priority::MAX);
        }
    }

    fn noise(&self, bits: u8) -> u64 {
        noise(self.adds.into(), bits)
    }

    fn drain_to(&mut self, len: usize) {
        self.queue.check_invariants();
        while self.len > len {
            self.remove();
        }
    }

    fn finish(mut self) {
        self.drain_to(0);
        assert_eq!(self.queue.remove_first(), None, "an event came from nowhere");
        assert_eq!(self.digest, 0, "other events came out than went in");
    }
}

/// One event lies 2^30 ahead, another at the end of time, and near ones are added after them.
pub fn near_events_pass_far_ones_at_full_speed(subject: &Subject) {
    let mut checker = OrderChecker::new(subject);
    checker.add(1 << 30, Priority::MAX);
    checker.add(u64::MAX, Priority::MAX);
    checker.fill(1_000_000, 20);
    checker.hold(CROWD, 20);
    checker.finish();
}

/// The size stays the same while the gaps between events grow a millionfold, and shrink again.
pub fn speed_recovers_when_the_gaps_change_scale(subject: &Subject) {
    let mut checker = OrderChecker::new(subject);
    checker.fill(CROWD, 20);
    checker.hold(CROWD + CROWD / 2, 40);
    // Short delays alone would only ever move the first event, so the crowd is moved as one.
    let now = checker.remove();
    checker.drain_to(1);
    (0..CROWD).for_each(|_| checker.add(now.saturating_add(checker.noise(20)), Priority::MAX));
    checker.hold(CROWD, 20);
    checker.finish();
}

/// A million events share one time, with random priorities, and more arrive as they drain.
pub fn a_million_ties_drain_by_priority(subject: &Subject) {
    let mut checker = OrderChecker::new(subject);
    let levels = u64::from(checker.limits.max_priority) + 1;
    let add =
        |checker: &mut OrderChecker| checker.add(77, (checker.noise(32) % levels) as Priority);
    (0..1_000_000).for_each(|_| add(&mut checker));
    for _ in 0..CROWD {
        checker.remove();
        checker.remove();
        add(&mut checker);
    }
    checker.finish();
}

/// Each event is earlier than all before it; then they are added in the past, between removals.
pub fn adds_at_the_front_and_in_the_past_stay_fast(subject: &Subject) {
    let mut checker = OrderChecker::new(subject);
    (0..CROWD).rev().for_each(|place| checker.add((1 << 20) + place, Priority::MAX));
    for _ in 0..CROWD {
        checker.remove();
        checker.fill(2, 20);
    }
    checker.finish();
}

/// A burst of ten million events drains, and `shrink_to_fit` returns the memory.
pub fn memory_is_returned_after_a_burst(subject: &Subject) {
    const BURST: usize = 10_000_000;
    let mut checker = OrderChecker::new(subject);
    let new = checker.queue.allocated_bytes();
    (0..BURST).for_each(|ticks| checker.add(ticks as u64, Priority::MAX));
    let peak = checker.queue.allocated_bytes();
    assert!(peak >= BURST * subject.payload_size, "allocated_bytes is too small: {peak}");

    for (left, allowance) in [(100, peak / 100), (0, 4096)] {
        while checker.len > left {
            checker.remove();
        }
        checker.queue.shrink_to_fit();
        let kept = checker.queue.allocated_bytes();
        assert!(kept <= new + allowance, "shrink_to_fit kept {kept} bytes for {left} events");
    }
    checker.finish();
}

/// Ties that were added 2^17 adds apart keep their order.
pub fn ties_keep_their_order_over_many_adds(subject: &Subject) {
    ties_keep_their_order_over(subject, 1 << 17);
}

/// The same over more adds than 32 bits can count. This takes minutes, so it is `#[ignore]`d.
pub fn ties_keep_their_order_over_billions_of_adds(subject: &Subject) {
    ties_keep_their_order_over(subject, (1 << 32) + (1 << 30));
}

fn ties_keep_their_order_over(subject: &Subject, adds: u64) {
    const TIES: u32 = 100;
    let mut queue = (subject.new)();
    let Limits { min_key, max_key, .. } = queue.limits();
    for id in 0..TIES {
        queue.add(Ok(max_key), None, id);
        for _ in 0..adds / u64::from(TIES) {
            queue.add(Ok(min_key), None, TIES);
            assert_eq!(queue.remove_first().map(|first| first.id), Some(TIES));
        }
    }
    let ids = std::iter::from_fn(|| queue.remove_first()).map(|first| first.id);
    assert!(ids.eq(0..TIES), "ties lost their order");
}
