//! Long random runs, each of which has a character of its own.
//!
//! Runs that all draw their steps from one mix are all alike: removals keep the queue from growing,
//! and scattered times keep ties from piling up. So here each seed first draws a [`Profile`] (a
//! size, a longest burst, how many times and priorities there are, and which kinds of step are
//! off), and only then its steps. This is swarm testing, after Groce and others (ISSTA 2012).
//!
//! Every quantity is drawn from all orders of magnitude, so the runs cross whatever thresholds a
//! queue has without knowing of any.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::dice::Dice;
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
    let mut dice = Dice::new(seed);
    let profile = Profile::draw(&mut dice, largest_size);
    let mut trial = Trial::new(subject);

    // The first removal sets the clock, which most steps go by.
    trial.act(Step::Fill(Batch { count: 1, from: profile.origin, ..profile.batch(&mut dice) }));
    trial.remove_first();

    let mut effort = 0;
    while effort < profile.effort {
        let len = trial.model().len() as u64;
        let step = profile.step(&mut dice, len);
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
        Step::Fill(batch) | Step::Hold(batch) | Step::Reschedule(batch, _) => batch.count.into(),
        Step::Remove(count) | Step::Cancel(count, _) => len.min(count.into()),
        Step::Add(..) | Step::RemoveFirst | Step::RemoveFirstIf(..) | Step::RemoveDue(_) => 0,
        _ => len / 2,
    }
}

/// A kind of step, of which a run leaves out about half.
#[derive(Clone, Copy)]
enum Kind {
    Fill,
    Hold,
    Remove,
    RemoveDue,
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
const KINDS: [(Kind, u64); 13] = [
    (Kind::Fill, 256),
    (Kind::Hold, 256),
    (Kind::Remove, 256),
    (Kind::RemoveDue, 32),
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
    fn draw(dice: &mut Dice, largest_size: u64) -> Self {
        // The larger of two, since tiny queues have few states and the named cases cover them.
        let size = dice.magnitude(largest_size).max(dice.magnitude(largest_size));
        let mut kinds = vec![Kind::Fill, Kind::Remove];
        for (kind, most) in KINDS {
            if dice.flip() {
                kinds.extend((0..dice.magnitude(most)).map(|_| kind));
            }
        }
        let origins = [When::Earliest(0), When::Anywhere(dice.next()), When::Limit(0)];
        let (few, many) = (8, 1 << 32);
        Self {
            size,
            effort: 2_000 + size * dice.magnitude(12),
            longest_burst: dice.magnitude(2 * size).max(dice.magnitude(2 * size)),
            origin: origins[dice.magnitude(3) as usize - 1],
            times: dice.magnitude_of_either(few, many),
            tick: dice.magnitude_of_either(1, 1 << 40),
            priorities: dice.magnitude_of_either(few, many),
            kinds,
            starts: dice.some_of(&[
                Start::Now,
                Start::Ahead,
                Start::Past,
                Start::NearTheFront,
                Start::AtTheBack,
            ]),
            shapes: dice.some_of(&Shape::ALL),
        }
    }

    fn step(&self, dice: &mut Dice, len: u64) -> Step {
        let kind = match len {
            _ if len > 2 * self.size => Kind::Remove,
            // Not every time, so that the queue also runs empty.
            _ if len < self.size / 8 && dice.below(8) > 0 => Kind::Fill,
            _ => dice.one_of(&self.kinds),
        };
        match kind {
            Kind::Fill => Step::Fill(self.batch(dice)),
            Kind::Hold => Step::Hold(self.batch(dice)),
            Kind::Remove => Step::Remove(self.burst(dice)),
            Kind::RemoveDue => Step::RemoveDue(self.start(dice)),
            Kind::Cancel => Step::Cancel(self.burst(dice), dice.below(20) as u8),
            Kind::Reschedule => Step::Reschedule(self.batch(dice), dice.below(20) as u8),
            Kind::Thin => Step::Thin(!(dice.magnitude(255) as u8), None),
            Kind::Cut => Step::Cut(self.start(dice), dice.flip(), None),
            Kind::Clear => Step::Clear(None),
            Kind::Reserve => Step::Reserve(self.burst(dice)),
            Kind::ShrinkToFit => Step::ShrinkToFit,
            Kind::Clone => Step::Clone(dice.flip().then(|| dice.next() as u8), None),
            Kind::Inspect => Step::Inspect,
        }
    }

    fn burst(&self, dice: &mut Dice) -> u16 {
        let length = match dice.flip() {
            true => dice.magnitude(self.longest_burst),
            false => 1 + dice.below(self.longest_burst),
        };
        length.try_into().unwrap_or(u16::MAX)
    }

    fn start(&self, dice: &mut Dice) -> When {
        let distance = dice.below(self.times).saturating_mul(self.tick);
        match dice.one_of(&self.starts) {
            Start::Now => When::After(0),
            Start::Ahead => When::After(distance),
            Start::Past => When::Before(distance),
            Start::NearTheFront => When::Beside((dice.magnitude(256) - 1) as u8, 0),
            Start::AtTheBack => When::BesideLast(0),
        }
    }

    /// Half of the bursts have one time, and half have one priority, so a quarter are all ties.
    fn batch(&self, dice: &mut Dice) -> Batch {
        let priorities = if dice.flip() { 1 } else { self.priorities };
        let skipped = dice.below(self.priorities - priorities + 1);
        Batch {
            count: self.burst(dice),
            from: self.start(dice),
            shape: dice.one_of(&self.shapes),
            times: if dice.flip() { 1 } else { self.times },
            tick: self.tick,
            first_priority: (skipped as u32).wrapping_sub(1),
            priorities,
        }
    }
}
