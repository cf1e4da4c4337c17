//! The most memory that a queue has allocated during exponential hold.

use anyhow::Result;

use super::Setup;
use super::delays::Shape;
use super::hold::{Hold, Model};
use super::steady::BATCH;
use crate::checksum::Checksum;
use crate::queues::{BenchQueue, Id, Job, main_entrants};
use crate::{Contender, Entrant};

/// How often each event is removed and added again, in a queue with amortized costs.
const TURNS: usize = 20;

pub(super) fn entrants(setup: Setup) -> Vec<Entrant> {
    main_entrants::<Id>(&Memory(Model::of(Shape::Exponential).at(setup)))
}

struct Memory(Hold);

impl Job for Memory {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let hold = self.0.clone();
        Entrant::new(contender, move || peak(&hold, contender, Q::default()))
    }
}

/// Runs `hold` on `queue`, and gives the most bytes that it had allocated for each event.
pub(super) fn peak(hold: &Hold, contender: Contender, mut queue: impl BenchQueue) -> Result<f64> {
    let size = hold.draws.keys.len();
    let batches = if contender.even { 1 } else { TURNS * size.div_ceil(BATCH) };
    // A queue may walk all its parts to add up its bytes, so a large one is asked less often.
    let interval = (size / 64).clamp(1, BATCH);
    let mut peak = 0;
    hold.draws.fill(&mut queue);
    for batch in 0..batches {
        let mut sum = Checksum::default();
        for step in batch * BATCH..(batch + 1) * BATCH {
            if step.is_multiple_of(interval) {
                peak = peak.max(queue.allocated().expect("only those who can tell take part"));
            }
            hold.draws.step(&mut queue, step, &mut sum);
        }
        sum.verify(hold.verifier.answer(batch), contender.kind)?;
    }
    Ok(peak as f64 / size as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PayloadSize;

    #[test]
    fn wrong_answers_give_no_figure() {
        let setup = Setup { size: 50, payload: PayloadSize::Small, seed: 1 };
        let [hold, other] =
            [Shape::Exponential, Shape::Uniform].map(|shape| Model::of(shape).at(setup));
        for mut entrant in main_entrants::<Id>(&Memory(Hold { draws: other.draws, ..hold })) {
            assert!(entrant.lap().is_err(), "{entrant:?}");
        }
    }
}
