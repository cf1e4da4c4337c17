//! Long random runs, each of which has a character of its own.
//!
//! Runs that all draw their steps from one mix are all alike: removals keep the queue from growing,
//! and scattered times keep ties from piling up. So here each seed first draws a profile (a
//! size, a longest burst, how many times and priorities there are, and which kinds of step are
//! off), and only then its steps. This is swarm testing, after Groce and others (ISSTA 2012).
//!
//! Every quantity is drawn from all orders of magnitude, so the runs cross whatever thresholds a
//! queue has without knowing of any.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::rng::Rng;
use crate::{Batch, Shape, Step, Subject, Trial, When};

/// The largest size that a run of the suite draws.
pub const SUITE_SIZE: u64 = 20_000;

/// The queue does what the model does, over millions of operations. A failure prints its seed.
pub fn swarms_agree_with_the_model(subject: &Subject) {
    // Other payloads and times take the same paths, so they get fewer runs.
    let is_plain = !subject.counts_drops || subject.has_handles;
    let mut left: u64 = if is_plain { 3_000_000 } else { 200_000 };
    let mut seeds = (subject.payload_size as u64) << 32..;
    while left > 0
        && let Some(seed) = seeds.next()
    {
        match catch_unwind(AssertUnwindSafe(|| run(subject, seed, SUITE_SIZE.min(left)))) {
            Ok(operations) => left = left.saturating_sub(operations),
            Err(panic) => {
                println!("swarm::run failed with seed {seed} and size {}", SUITE_SIZE.min(left));
                resume_unwind(panic);
            }
        }
    }
}

/// Does one run, in which the queue's size hovers around some number up to `largest_size`. Returns
/// the number of operations, each of which was checked. A seed gives the same run on any machine.
///
/// # Panics
///
/// If the queue and the model differ.
pub fn run(subject: &Subject, seed: u64, largest_size: u64) -> u64 {
    let mut rng = Rng::new(seed);
    let profile = Profile::draw(&mut rng, largest_size);
    let mut trial = Trial::new(subject);

    // The first removal sets the clock, which most steps go by.
    trial.act(Step::Fill(Batch { count: 1, from: profile.origin, ..profile.batch(&mut rng) }));
    trial.remove_first();

    let mut effort = 0;
    while effort < profile.effort {
        let len = trial.model().len() as u64;
        let step = profile.step(&mut rng, len);
        effort += 1 + cost(step, len);
        trial.act(step);
    }
    trial.inspect();
    trial.drain();
    let operations = trial.operations();
    trial.abandon(None);
    operations
}

/// About how many single operations a step is worth, on a queue of `len` events.
fn cost(step: Step, len: u64) -> u64 {
    match step {
        Step::Fill(batch)
        | Step::Hold(batch)
        | Step::Append(batch)
        | Step::Reschedule(batch, _) => batch.count.into(),
        Step::Remove(count) | Step::Cancel(count, _) | Step::DrainDue(_, count) => {
            len.min(count.into())
        }
        _ => len / 2,
    }
}

/// A kind of step, of which a run leaves out about half.
#[derive(Clone, Copy)]
enum Kind {
    Fill,
    Hold,
    Append,
    Remove,
    DrainDue,
    Cancel,
    Reschedule,
    Thin,
    Cut,
    Clear,
    Reserve,
    ShrinkToFit,
    Clone,
    Inspect,
}

/// Each kind, with the most weight that a run may give it.
const KINDS: [(Kind, u64); 14] = [
    (Kind::Fill, 256),
    (Kind::Hold, 256),
    (Kind::Append, 8),
    (Kind::Remove, 256),
    (Kind::DrainDue, 32),
    (Kind::Cancel, 128),
    (Kind::Reschedule, 128),
    (Kind::Thin, 8),
    (Kind::Cut, 4),
    (Kind::Clear, 1),
    (Kind::Reserve, 2),
    (Kind::ShrinkToFit, 4),
    (Kind::Clone, 4),
    (Kind::Inspect, 4),
];

/// Where the times of a burst begin.
#[derive(Clone, Copy)]
enum Start {
    Now,
    Ahead,
    Past,
    NearTheFront,
    AtTheBack,
}

/// What one run is like.
struct Profile {
    /// The queue is kept between an eighth of this many events and twice as many.
    size: u64,
    /// The run ends once the [`cost`] of its steps has come to this.
    effort: u64,
    longest_burst: u64,
    origin: When,
    /// The most distinct times in a burst, and the keys from one to the next.
    times: u64,
    tick: u64,
    /// The number of distinct priorities. They begin at the lowest, and wrap round to 0, 1, 2.
    priorities: u64,
    /// Each kind is here as often as its weight.
    kinds: Vec<Kind>,
    starts: Vec<Start>,
    shapes: Vec<Shape>,
}

impl Profile {
    fn draw(rng: &mut Rng, largest_size: u64) -> Self {
        // The larger of two, since tiny queues have few states and the named cases cover them.
        let size = rng.magnitude(largest_size).max(rng.magnitude(largest_size));
        let mut kinds = vec![Kind::Fill, Kind::Remove];
        for (kind, most) in KINDS {
            if rng.flip() {
                kinds.extend((0..rng.magnitude(most)).map(|_| kind));
            }
        }
        let origins = [When::Earliest(0), When::Anywhere(rng.next()), When::Limit(0)];
        let (few, many) = (8, 1 << 32);
        Self {
            size,
            effort: 2_000 + size * rng.magnitude(12),
            longest_burst: rng.magnitude(2 * size).max(rng.magnitude(2 * size)),
            origin: origins[rng.magnitude(3) as usize - 1],
            times: rng.magnitude_of_either(few, many),
            tick: rng.magnitude_of_either(1, 1 << 40),
            priorities: rng.magnitude_of_either(few, many),
            kinds,
            starts: rng.some_of(&[
                Start::Now,
                Start::Ahead,
                Start::Past,
                Start::NearTheFront,
                Start::AtTheBack,
            ]),
            shapes: rng.some_of(&Shape::ALL),
        }
    }

    fn step(&self, rng: &mut Rng, len: u64) -> Step {
        let kind = match len {
            _ if len > 2 * self.size => Kind::Remove,
            // Not every time, so that the queue also runs empty.
            _ if len < self.size / 8 && rng.below(8) > 0 => Kind::Fill,
            _ => rng.one_of(&self.kinds),
        };
        match kind {
            Kind::Fill => Step::Fill(self.batch(rng)),
            Kind::Hold => Step::Hold(self.batch(rng)),
            Kind::Append => Step::Append(self.batch(rng)),
            Kind::Remove => Step::Remove(self.burst(rng)),
            Kind::DrainDue => Step::DrainDue(self.start(rng), self.burst(rng)),
            Kind::Cancel => Step::Cancel(self.burst(rng), rng.below(20) as u8),
            Kind::Reschedule => Step::Reschedule(self.batch(rng), rng.below(20) as u8),
            Kind::Thin => Step::Thin(!(rng.magnitude(255) as u8), None),
            Kind::Cut => Step::Cut(self.start(rng), rng.flip(), None),
            Kind::Clear => Step::Clear(None),
            Kind::Reserve => Step::Reserve(self.burst(rng)),
            Kind::ShrinkToFit => Step::ShrinkToFit,
            Kind::Clone => Step::Clone(rng.flip().then(|| rng.next() as u8), None),
            Kind::Inspect => Step::Inspect,
        }
    }

    fn burst(&self, rng: &mut Rng) -> u16 {
        let length = match rng.flip() {
            true => rng.magnitude(self.longest_burst),
            false => 1 + rng.below(self.longest_burst),
        };
        length.try_into().unwrap_or(u16::MAX)
    }

    fn start(&self, rng: &mut Rng) -> When {
        let distance = rng.below(self.times).saturating_mul(self.tick);
        match rng.one_of(&self.starts) {
            Start::Now => When::After(0),
            Start::Ahead => When::After(distance),
            Start::Past => When::Before(distance),
            Start::NearTheFront => When::Beside((rng.magnitude(256) - 1) as u8, 0),
            Start::AtTheBack => When::BesideLast(0),
        }
    }

    /// Half of the bursts have one time, and half have one priority, so a quarter are all ties.
    fn batch(&self, rng: &mut Rng) -> Batch {
        let priorities = if rng.flip() { 1 } else { self.priorities };
        let skipped = rng.below(self.priorities - priorities + 1);
        Batch {
            count: self.burst(rng),
            from: self.start(rng),
            shape: rng.one_of(&self.shapes),
            times: if rng.flip() { 1 } else { self.times },
            tick: self.tick,
            first_priority: (skipped as u32).wrapping_sub(1),
            priorities,
        }
    }
}
