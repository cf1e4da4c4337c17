//! Patterns built to hurt. The first eight hurt queues in general; the rest aim at our own.

use rand::RngExt;

use super::script::{Pattern, Script, Writer};
use super::{Rng, Setup};
use crate::{Entrant, Kind};

pub(super) const ALL: [(&str, Pattern); 20] = [
    ("descending", descending),
    ("one-time", one_time),
    ("sentinel", sentinel),
    ("past", past),
    ("rescale", rescale),
    ("sawtooth", sawtooth),
    ("anywhere", anywhere),
    ("nearly-empty", nearly_empty),
    ("in-turn", in_turn),
    ("just-behind", just_behind),
    ("power-of-two", power_of_two),
    ("small-sawtooth", small_sawtooth),
    ("every-scale", every_scale),
    ("lone-then-crowd", lone_then_crowd),
    ("clusters", clusters),
    ("same-day", same_day),
    ("few-events", few_events),
    ("descending-bursts", descending_bursts),
    ("jittered-descent", jittered_descent),
    ("idle-crowd", idle_crowd),
];

/// Ours, and `BinaryHeap` to compare them with.
pub(super) fn entrants(setup: Setup, pattern: Pattern) -> Vec<Entrant> {
    let mut entrants = Script::of_pattern(setup, pattern, true).entrants(setup.payload);
    entrants.retain(|e| e.contender.kind == Kind::Ours || e.contender.name == "BinaryHeap");
    entrants
}

/// Each add is the new first, and is peeked at.
fn descending(writer: &mut Writer, size: usize, _: &mut Rng) {
    for place in (0..size as u64).rev() {
        writer.add(1000 * place);
        writer.peek();
    }
}

/// All at one time with random priorities, and more arrive as they drain.
pub(super) fn one_time(writer: &mut Writer, size: usize, rng: &mut Rng) {
    (0..size).for_each(|_| writer.add_with_priority(77, rng.random()));
    for _ in 0..size / 2 {
        writer.remove();
        writer.add_with_priority(77, rng.random());
        writer.remove();
    }
}

/// An event at the end of time, then a bulk load, then a hold.
fn sentinel(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.add(u64::MAX);
    writer.peek();
    writer.fill(size, 0, 1 << 30, rng);
    writer.hold(size, |now| now + rng.random_range(0..1 << 30));
}

/// A hold in which half of the adds are in the past, and each removal is followed by a burst.
fn past(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 1 << 40, 1 << 30, rng);
    let mut latest = 0;
    for _ in 0..size.div_ceil(100) {
        let burst = size.min(rng.random_range(1..200));
        (0..burst).for_each(|_| latest = writer.remove().max(latest));
        writer.fill(burst, latest - (1 << 30), 1 << 31, rng);
    }
}

/// The size stays while the delays grow a millionfold, and shrink again.
fn rescale(writer: &mut Writer, size: usize, rng: &mut Rng) {
    let span = 16 * size as u64;
    writer.fill(size, 0, span, rng);
    writer.hold(2 * size, |now| now + rng.random_range(0..span << 20));
    // Short delays alone would move only the first event, so all are brought to one place.
    let meeting = writer.now() + (span << 20);
    writer.hold(size, |_| meeting + rng.random_range(0..span));
    writer.hold(2 * size, |now| now + rng.random_range(0..span));
}

/// Swings `rounds` times between two sizes.
fn saw(writer: &mut Writer, (low, high): (usize, usize), rounds: usize, rng: &mut Rng) {
    writer.fill(low, 0, 1 << 30, rng);
    for _ in 0..rounds {
        writer.fill(high - low, writer.now(), 1 << 30, rng);
        writer.drain_to(low);
    }
}

/// The size swings tenfold, across any threshold for resizing.
fn sawtooth(writer: &mut Writer, size: usize, rng: &mut Rng) {
    saw(writer, (size / 10, size), 3, rng);
}

/// Times are uniform over all of `u64`, whatever was removed.
fn anywhere(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 0, u64::MAX, rng);
    writer.hold(2 * size, |_| rng.random());
}

/// One event or two, after the queue has been large.
fn nearly_empty(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size / 100, 0, 1 << 30, rng);
    for _ in 0..size {
        writer.drain_to(0);
        writer.fill(rng.random_range(1..=2), writer.now(), 1 << 30, rng);
    }
}

/// Every add is the new last: a binary heap's best case, and the deepest place in a sorted run.
fn in_turn(writer: &mut Writer, size: usize, _: &mut Rng) {
    (0..size as u64).for_each(|place| writer.add(1000 * place));
    writer.hold(2 * size, |now| now + 1000 * size as u64);
}

/// A crowd stands still, while a hundred events circle just before it and among its first.
fn just_behind(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 1 << 40, 1 << 30, rng);
    writer.remove();
    writer.fill(100, 0, 1 << 16, rng);
    writer.hold(2 * size, |now| now + rng.random_range(0..1 << 16));
}

/// A crowd lies just after a power of two, and bursts keep arriving just before it: radix's base
/// is tempted back and forth across its highest digit.
fn power_of_two(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 1 << 40, 1 << 30, rng);
    for _ in 0..size / 200 {
        writer.fill(100, (1 << 40) - 1000, 1000, rng);
        (0..200).for_each(|_| _ = writer.remove());
    }
}

/// The size swings across the point at which radix and the calendar change from one sorted run to
/// buckets.
fn small_sawtooth(writer: &mut Writer, size: usize, rng: &mut Rng) {
    saw(writer, (10, 80), size.div_ceil(70), rng);
}

/// Delays of every order of magnitude, so that each split of a bucket leaves most in the first.
fn every_scale(writer: &mut Writer, size: usize, rng: &mut Rng) {
    let mut delay = || rng.random::<u64>() >> rng.random_range(12..64);
    (0..size).for_each(|_| writer.add(delay()));
    writer.hold(2 * size, |now| now + delay());
}

/// A few scattered events are taken to the front, and then a crowd arrives between them.
fn lone_then_crowd(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(200, 0, 1 << 50, rng);
    let start = writer.remove();
    writer.fill(size, start, 1 << 24, rng);
    writer.hold(size, |now| now + rng.random_range(0..1 << 24));
}

/// Tight clusters far apart: no one width suits a calendar's days.
fn clusters(writer: &mut Writer, size: usize, rng: &mut Rng) {
    let count = size.isqrt() as u64;
    let mut after =
        |now: u64| ((now >> 40) + rng.random_range(1..=count)) << 40 | rng.random_range(0..1 << 12);
    (0..size).for_each(|_| writer.add(after(0)));
    writer.hold(2 * size, after);
}

/// Half of the events are dense, and half are multiples of 2^40: in a calendar's ring they share a
/// day.
fn same_day(writer: &mut Writer, size: usize, rng: &mut Rng) {
    (1..=size as u64 / 2).for_each(|year| writer.add(year << 40));
    writer.fill(size.div_ceil(2), 0, 1 << 24, rng);
    writer.hold(2 * size, |now| now + rng.random_range(0..1 << 24));
}

/// A hold among one to four events, after the queue has been large.
fn few_events(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size / 100 + 4, 0, 1 << 30, rng);
    for len in (1..=4).rev() {
        writer.drain_to(len);
        writer.hold(size / 4, |now| now + rng.random_range(0..1 << 30));
    }
}

/// Adds `count` events that start at `top` and descend, each up to sixteen places out of turn.
fn descend(writer: &mut Writer, count: usize, top: u64, rng: &mut Rng) {
    for place in 0..count as u64 {
        writer.add(top - 1000 * place - rng.random_range(0..16_000));
    }
}

/// A crowd stands still, while bursts in roughly descending order come and go before it. Each burst
/// is too long for radix's sorted run.
fn descending_bursts(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 1 << 55, 1 << 30, rng);
    for round in 1..=(size as u64 / 100).max(100) {
        descend(writer, 200, round << 18, rng);
        writer.drain_to(size);
    }
}

/// The queue fills in roughly descending order, so each add lands at the front or just behind it.
pub(super) fn jittered_descent(writer: &mut Writer, size: usize, rng: &mut Rng) {
    descend(writer, size, 1 << 50, rng);
}

/// A dense crowd waits far ahead, while batches with delays of every order of magnitude come and go
/// before it. A calendar that takes the width of its days from the crowd suits them badly.
fn idle_crowd(writer: &mut Writer, size: usize, rng: &mut Rng) {
    writer.fill(size, 1 << 50, 1 << 15, rng);
    let mut now = 0;
    for _ in 0..30 {
        for _ in 0..size.div_ceil(30) {
            writer.add(now + (rng.random::<u64>() >> rng.random_range(24..64)));
        }
        writer.drain_to(size);
        now = writer.now();
    }
}
