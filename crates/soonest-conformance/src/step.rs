//! Operations as data, for proptest and fuzzers to make up and to shrink.
//!
//! Uniformly random times would never tie, nor fall near the front. So a step gives its time in
//! terms of what the queue holds, and any step makes sense on any queue at any moment.

use soonest_core::{Priority, TimeError};

use crate::rng::{Rng, noise};
use crate::{KeyOrError, PlantedPanic, Record, Trial};

/// Something to do to a queue.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Step {
    /// Adds an event by `add` or `try_add`, which may have to refuse it.
    Add(When, WhichPriority),
    /// Adds several events.
    Fill(Batch),
    /// Adds several events, and removes the first after each.
    Hold(Batch),
    /// Calls `append` with a queue of several events.
    Append(Batch),
    /// Calls `remove_first`.
    RemoveFirst,
    /// Calls `remove_first` this many times.
    Remove(#[cfg_attr(feature = "arbitrary", arbitrary(with = burst))] u16),
    /// Calls `remove_first_if` with a closure that gives this answer.
    RemoveFirstIf(bool, Option<PlantedPanic>),
    /// Calls `remove_due`.
    RemoveDue(When),
    /// Takes at most this many events from `drain_due`.
    DrainDue(When, #[cfg_attr(feature = "arbitrary", arbitrary(with = burst))] u16),
    /// Cancels this many events of an agenda, chosen among the latest adds. The second number
    /// (modulo 33) is the bits in how many adds back each may lie.
    Cancel(#[cfg_attr(feature = "arbitrary", arbitrary(with = burst))] u16, u8),
    /// Moves events of an agenda, chosen in the same way, to the times and priorities of a batch.
    Reschedule(Batch, u8),
    /// Calls `retain` to keep about this many in 256 of the events, from all over the queue.
    Thin(u8, Option<PlantedPanic>),
    /// Calls `retain` to keep the events up to a time or, if true, those after it.
    Cut(When, bool, Option<PlantedPanic>),
    /// Calls `clear`.
    Clear(Option<PlantedPanic>),
    /// Calls `reserve`.
    Reserve(#[cfg_attr(feature = "arbitrary", arbitrary(with = burst))] u16),
    /// Calls `shrink_to_fit`.
    ShrinkToFit,
    /// Goes on with a [clone](Trial::fork), and drops the original.
    Clone(Option<u8>, Option<PlantedPanic>),
    /// Calls `iter`, `iter_in_order` and `upcoming`.
    Inspect,
}

/// A time, in terms of the queue's state and limits.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum When {
    /// This many ticks after the last removed time.
    After(#[cfg_attr(feature = "arbitrary", arbitrary(with = magnitude))] u64),
    /// This many ticks before the last removed time.
    Before(#[cfg_attr(feature = "arbitrary", arbitrary(with = magnitude))] u64),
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
pub enum WhichPriority {
    /// None: the event goes in by `add`.
    Lowest,
    /// This one, or the lowest that the queue has.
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
    #[cfg_attr(feature = "arbitrary", arbitrary(with = burst))]
    pub count: u16,
    /// Where their times begin.
    pub from: When,
    /// How their times follow each other.
    pub shape: Shape,
    /// How many distinct offsets their times have. With one or none, all tie.
    #[cfg_attr(feature = "arbitrary", arbitrary(with = magnitude))]
    pub times: u64,
    /// The keys from one offset to the next.
    #[cfg_attr(feature = "arbitrary", arbitrary(with = magnitude))]
    pub tick: u64,
    /// Where their priorities begin. After the lowest priority they wrap round to zero.
    #[cfg_attr(feature = "arbitrary", arbitrary(with = priority))]
    pub first_priority: Priority,
    /// How many distinct priorities they have.
    #[cfg_attr(feature = "arbitrary", arbitrary(with = magnitude))]
    pub priorities: u64,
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

impl Shape {
    pub(crate) const ALL: [Self; 4] =
        [Self::Uniform, Self::Skewed, Self::Ascending, Self::Descending];
}

/// A count from one byte of a fuzzer's input: any up to 127, and some up to 8,192.
#[cfg(feature = "arbitrary")]
pub(crate) fn burst(input: &mut arbitrary::Unstructured<'_>) -> arbitrary::Result<u16> {
    let byte = u16::from(input.arbitrary::<u8>()?);
    Ok(match byte.checked_sub(128) {
        None => byte,
        Some(long) => 128 + long * long * (long / 32 + 1) / 8,
    })
}

/// A number of any order of magnitude from one byte, as a float would have it.
#[cfg(feature = "arbitrary")]
fn magnitude(input: &mut arbitrary::Unstructured<'_>) -> arbitrary::Result<u64> {
    let byte = u64::from(input.arbitrary::<u8>()?);
    Ok((byte % 4) << (byte / 4))
}

/// A priority from one byte. Zero gives the lowest, which most events have.
#[cfg(feature = "arbitrary")]
fn priority(input: &mut arbitrary::Unstructured<'_>) -> arbitrary::Result<Priority> {
    Ok((magnitude(input)? as Priority).wrapping_sub(1))
}

impl Trial<'_> {
    /// Takes a step, and then checks the queue's invariants.
    pub fn step(&mut self, step: Step) {
        self.act(step);
        self.check_invariants();
    }

    /// Takes a step. Each operation is checked, and the invariants only now and then.
    pub(crate) fn act(&mut self, step: Step) {
        match step {
            Step::Add(when, which) => self.add_at_priority(self.moment(when), which),
            Step::Fill(batch) => self.for_each_of(batch, Self::add_at),
            Step::Hold(batch) => self.for_each_of(batch, |trial, key, priority| {
                trial.add_at(key, priority);
                trial.remove_first();
            }),
            Step::Append(batch) => {
                let mut events = Vec::new();
                self.for_each_of(batch, |_, key, priority| events.push((key, priority)));
                self.append(&events);
            }
            Step::DrainDue(when, most) => self.drain_due(self.key(when), most.into()),
            Step::RemoveFirst => _ = self.remove_first(),
            Step::Remove(count) => _ = (0..count).map_while(|_| self.remove_first()).count(),
            Step::RemoveFirstIf(wanted, planted) => self.remove_first_if(wanted, planted),
            Step::RemoveDue(when) => _ = self.remove_due(self.moment(when)),
            Step::Cancel(count, bits) => {
                for _ in 0..count {
                    if let Some(record) = self.recent(bits) {
                        self.cancel(record);
                    }
                }
            }
            Step::Reschedule(batch, bits) => self.for_each_of(batch, |trial, key, priority| {
                if let Some(record) = trial.recent(bits) {
                    trial.reschedule(record, key, priority);
                }
            }),
            Step::Thin(share, planted) => {
                let salt = u64::from(self.adds());
                self.retain(&|record| noise(record.digest() ^ salt, 8) < share.into(), planted);
            }
            Step::Cut(when, later, planted) => {
                let cut = self.key(when);
                self.retain(&|record| (record.key > cut) == later, planted);
            }
            Step::Clear(planted) => self.clear(planted),
            Step::Reserve(additional) => self.reserve(additional.into()),
            Step::ShrinkToFit => self.shrink_to_fit(),
            Step::Clone(reusing, planted) => {
                if let Some(fork) = self.fork(reusing, planted) {
                    std::mem::replace(self, fork).abandon(planted);
                }
            }
            Step::Inspect => self.inspect(),
        }
    }

    fn add_at_priority(&mut self, time: KeyOrError, which: WhichPriority) {
        let limits = self.limits();
        let last = limits.max_priority;
        match (which, time) {
            (WhichPriority::Lowest, Ok(key)) if key <= limits.max_key => self.add(key, None),
            (WhichPriority::Lowest, _) => self.try_add(time, last),
            (WhichPriority::Low(priority), _) => self.try_add(time, last.min(priority.into())),
            (WhichPriority::Limit(more), _) => {
                self.try_add(time, last.saturating_add_signed(more.into()))
            }
            (WhichPriority::Exactly(priority), _) => self.try_add(time, priority),
        }
    }

    /// Calls `add` for the lowest priority, and `add_with_priority` for any other.
    fn add_at(&mut self, key: u64, priority: Priority) {
        self.add(key, Some(priority).filter(|&priority| priority != Priority::MAX));
    }

    /// Calls `act` with the key and the priority of each event of a batch.
    fn for_each_of(&mut self, batch: Batch, mut act: impl FnMut(&mut Self, u64, Priority)) {
        let mut rng = Rng::new(self.operations());
        let mut key = self.key(batch.from);
        for _ in 0..batch.count {
            let ticks = match batch.shape {
                Shape::Skewed => rng.magnitude(batch.times) - 1,
                _ => rng.below(batch.times),
            };
            let offset = ticks.saturating_mul(batch.tick);
            key = match batch.shape {
                Shape::Uniform | Shape::Skewed => self.key(batch.from).saturating_add(offset),
                Shape::Ascending => key.saturating_add(offset),
                Shape::Descending => key.saturating_sub(offset),
            };
            let above_first = rng.below(batch.priorities) as Priority;
            act(self, key, batch.first_priority.wrapping_add(above_first));
        }
    }

    /// A pending event, at or near one of the latest 2^`bits` that were added.
    fn recent(&self, bits: u8) -> Option<Record> {
        let back = noise(self.operations(), bits % 33) as u32;
        self.pending_near(self.adds().saturating_sub(back).saturating_sub(1))
    }

    /// The key within the limits that is nearest to `when`.
    fn key(&self, when: When) -> u64 {
        self.limits().clamp(self.moment(when).unwrap_or(self.now()))
    }

    fn moment(&self, when: When) -> KeyOrError {
        let (limits, now, model) = (self.limits(), self.now(), self.model());
        let last = || model.last().map_or(now, |last| last.key);
        let nudged = |key: u64, ticks: i8| key.saturating_add_signed(ticks.into());
        let key = match when {
            When::After(ticks) => now.saturating_add(ticks),
            When::Before(ticks) => now.saturating_sub(ticks),
            When::Beside(place, ticks) => {
                nudged(model.iter().nth(place.into()).map_or_else(last, |event| event.key), ticks)
            }
            When::BesideLast(ticks) => nudged(last(), ticks),
            When::PowerOfTwo(power, ticks) => nudged(1 << (power % 64), ticks),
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
