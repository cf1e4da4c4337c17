//! Operations as data, for proptest and fuzzers to make up and to shrink.
//!
//! Uniformly random times would never tie, nor fall near the front. So a step gives its time in
//! terms of what the queue holds, and any step makes sense on any queue at any moment.

use soonest_core::{Priority, TimeError};

use crate::model::noise;
use crate::{Fuse, Moment, Trial};

/// Something to do to a queue.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Step {
    /// Adds an event by `add` or `try_add`, which may have to refuse it.
    Add(When, Level),
    /// Adds several events.
    Fill(Batch),
    /// Adds several events, and removes the first before each.
    Hold(Batch),
    /// Calls `remove_first`.
    RemoveFirst,
    /// Calls `remove_first` this many times.
    Remove(#[cfg_attr(feature = "arbitrary", arbitrary(with = few))] u16),
    /// Calls `remove_first_if` with a closure that gives this answer.
    RemoveFirstIf(bool, Option<Fuse>),
    /// Calls `remove_due`.
    RemoveDue(When),
    /// Calls `retain` to keep about this many in 256 of the events, from all over the queue.
    Thin(u8, Option<Fuse>),
    /// Calls `retain` to keep the events up to a time or, if true, those after it.
    Cut(When, bool, Option<Fuse>),
    /// Calls `clear`.
    Clear(Option<Fuse>),
    /// Calls `reserve`.
    Reserve(#[cfg_attr(feature = "arbitrary", arbitrary(with = few))] u16),
    /// Calls `shrink_to_fit`.
    ShrinkToFit,
    /// Goes on with a [clone](Trial::fork), and drops the original.
    Clone(Option<u8>, Option<Fuse>),
    /// Calls `iter` and `iter_in_order`.
    Inspect,
}

/// A time, in terms of the queue's state and limits.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum When {
    /// The last removed time, plus the first number shifted left by the second (modulo 64).
    After(u8, u8),
    /// The last removed time, less the first number shifted left by the second (modulo 64).
    Before(u8, u8),
    /// The time of the event at this place in the order, or of the last, plus a few ticks.
    Beside(u8, i8),
    /// The time of the last event, plus a few ticks.
    BesideLast(i8),
    /// The key that is this power of two (modulo 64), plus a few ticks.
    PowerOfTwo(u8, i8),
    /// This many ticks after the earliest time.
    Earliest(u8),
    /// The queue's `max_time` plus a few ticks, which may be past the limit.
    Limit(i8),
    /// This share of `u64::MAX` of the way through the queue's range.
    Anywhere(u64),
    /// NaN, if the type has it.
    NotANumber,
    /// A time too early to have a key, if the type has one.
    TooEarly,
    /// A time too late to have a key, if the type has one.
    TooLate,
}

/// A priority, in terms of the queue's limit.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Level {
    /// None: the event goes in by `add`.
    Last,
    /// This one, or the last if that is lower.
    Low(u8),
    /// The queue's `max_priority` plus a few, which may be past the limit.
    Limit(i8),
    /// This one, which may be past the limit.
    Exactly(Priority),
}

/// Several events, all within the queue's limits.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Batch {
    /// How many.
    #[cfg_attr(feature = "arbitrary", arbitrary(with = few))]
    pub count: u16,
    /// Where their times begin.
    pub from: When,
    /// How their times follow each other.
    pub shape: Shape,
    /// The random bits (modulo 65) in each time's offset. With none, all tie.
    pub time_bits: u8,
    /// The random bits (modulo 33) in each priority, if they have priorities.
    pub priority_bits: Option<u8>,
}

/// How the times of a [`Batch`] follow each other.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Shape {
    /// Each is an offset after the beginning, which moves on as events are removed.
    Uniform,
    /// The same, with offsets of every order of magnitude.
    Skewed,
    /// Each is an offset after the one before.
    Ascending,
    /// Each is an offset before the one before.
    Descending,
}

/// A count that one byte of a fuzzer's input decides. Under fuzzing, thresholds are small too.
#[cfg(feature = "arbitrary")]
pub(crate) fn few(input: &mut arbitrary::Unstructured<'_>) -> arbitrary::Result<u16> {
    input.int_in_range(0..=63)
}

impl Trial<'_> {
    /// Takes a step, and then checks the queue's invariants.
    pub fn step(&mut self, step: Step) {
        match step {
            Step::Add(when, level) => self.add_at_level(self.moment(when), level),
            Step::Fill(batch) => self.add_batch(batch, false),
            Step::Hold(batch) => self.add_batch(batch, true),
            Step::RemoveFirst => _ = self.remove_first(),
            Step::Remove(count) => _ = (0..count).map_while(|_| self.remove_first()).count(),
            Step::RemoveFirstIf(wanted, fuse) => self.remove_first_if(wanted, fuse),
            Step::RemoveDue(when) => _ = self.remove_due(self.moment(when)),
            Step::Thin(share, fuse) => {
                let salt = u64::from(self.adds());
                self.retain(&|record| noise(record.digest() ^ salt, 8) < share.into(), fuse);
            }
            Step::Cut(when, later, fuse) => {
                let cut = self.key(when);
                self.retain(&|record| (record.key > cut) == later, fuse);
            }
            Step::Clear(fuse) => self.clear(fuse),
            Step::Reserve(additional) => self.reserve(additional.into()),
            Step::ShrinkToFit => self.shrink_to_fit(),
            Step::Clone(reusing, fuse) => {
                if let Some(fork) = self.fork(reusing, fuse) {
                    std::mem::replace(self, fork).abandon(fuse);
                }
            }
            Step::Inspect => self.inspect(),
        }
        self.check_invariants();
    }

    fn add_at_level(&mut self, time: Moment, level: Level) {
        let limits = self.limits();
        let last = limits.max_priority;
        match (level, time) {
            (Level::Last, Ok(key)) if key <= limits.max_key => self.add(key, None),
            (Level::Last, _) => self.try_add(time, last),
            (Level::Low(priority), _) => self.try_add(time, last.min(priority.into())),
            (Level::Limit(more), _) => self.try_add(time, last.saturating_add_signed(more.into())),
            (Level::Exactly(priority), _) => self.try_add(time, priority),
        }
    }

    fn add_batch(&mut self, batch: Batch, remove_before_each: bool) {
        let bits = batch.time_bits % 65;
        let mut key = self.key(batch.from);
        for _ in 0..batch.count {
            if remove_before_each {
                self.remove_first();
            }
            let seed = u64::from(self.adds());
            let offset = noise(seed, bits);
            key = match batch.shape {
                Shape::Uniform => self.key(batch.from).saturating_add(offset),
                Shape::Skewed => {
                    let shift = noise(seed << 32, 16) as u32 % (u32::from(bits) + 1);
                    self.key(batch.from).saturating_add(offset.unbounded_shr(shift))
                }
                Shape::Ascending => key.saturating_add(offset),
                Shape::Descending => key.saturating_sub(offset),
            };
            self.add(key, batch.priority_bits.map(|bits| noise(!seed, bits % 33) as Priority));
        }
    }

    /// The key within the limits that is nearest to `when`.
    fn key(&self, when: When) -> u64 {
        self.limits().clamp(self.moment(when).unwrap_or(self.now()))
    }

    fn moment(&self, when: When) -> Moment {
        let (limits, now, model) = (self.limits(), self.now(), self.model());
        let last = || model.last().map_or(now, |last| last.key);
        let shifted = |ticks: u8, shift: u8| u64::from(ticks) << (shift % 64);
        let nudged = |key: u64, ticks: i8| key.saturating_add_signed(ticks.into());
        let key = match when {
            When::After(ticks, shift) => now.saturating_add(shifted(ticks, shift)),
            When::Before(ticks, shift) => now.saturating_sub(shifted(ticks, shift)),
            When::Beside(place, ticks) => {
                nudged(model.iter().nth(place.into()).map_or_else(last, |event| event.key), ticks)
            }
            When::BesideLast(ticks) => nudged(last(), ticks),
            When::PowerOfTwo(power, ticks) => nudged(shifted(1, power), ticks),
            When::Earliest(ticks) => limits.at(ticks.into()),
            When::Anywhere(part) => limits.between(part),
            When::Limit(ticks) => return Ok(nudged(limits.max_key, ticks).max(limits.min_key)),
            When::NotANumber => return Err(TimeError::NotANumber),
            When::TooEarly => return Err(TimeError::TooEarly),
            When::TooLate => return Err(TimeError::TooLate),
        };
        Ok(limits.clamp(key))
    }
}
