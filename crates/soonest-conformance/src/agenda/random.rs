//! Random steps for an agenda. They are the same every time.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use soonest_agenda::{EventQueue, Priority, Ticket};

use super::{Pick, Step, run};

fn step() -> impl Strategy<Value = Step> {
    let time = || prop_oneof![4 => 0..8u64, 4 => 0..5000u64, 1 => any::<u64>()];
    let priority = || prop_oneof![Just(Priority::MAX), 0..3u32];
    let pick = || {
        (any::<u16>(), prop::bool::weighted(0.8))
            .prop_map(|(index, pending)| Pick { index, pending })
    };
    prop_oneof![
        120 => (time(), priority()).prop_map(|(time, priority)| Step::Add(time, priority)),
        50 => pick().prop_map(Step::Cancel),
        100 => (pick(), time(), prop::option::of(priority()))
            .prop_map(|(pick, time, priority)| Step::Reschedule(pick, time, priority)),
        40 => (pick(), any::<u8>(), prop_oneof![0..3u8, any::<u8>()])
            .prop_map(|(pick, count, delay)| Step::Postpone(pick, count, delay)),
        10 => time().prop_map(Step::RepeatFirst),
        10 => pick().prop_map(Step::Change),
        25 => Just(Step::RemoveFirst),
        10 => time().prop_map(Step::RemoveDue),
        2 => (1..6u8).prop_map(Step::RemoveWhere),
        2 => (1..6u8).prop_map(Step::Retain),
        2 => Just(Step::Clone),
        4 => Just(Step::Shrink),
        1 => Just(Step::Clear),
    ]
}

/// An agenda over a `Q` does what the sorted list does. A failure is shrunk.
pub fn random_steps_agree_with_the_model<Q>()
where
    Q: EventQueue<Payload = Ticket, Time = u64> + Default + Clone,
{
    let seed = RngSeed::Fixed(4);
    let config =
        Config { cases: 32, rng_seed: seed, failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(step(), 0..800), |steps| {
        run::<Q>(&steps);
        Ok(())
    });
    outcome.unwrap();
}
