//! Short random runs of [`Step`]s against the model, with planted panics and refused events.
//!
//! They are the same every time. Set `PROPTEST_RNG_SEED` to a number for others, and
//! `PROPTEST_CASES` for more.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use proptest::{collection, option};

use crate::{Batch, PlantedPanic, Shape, Step, Subject, Trial, UserCode, When, WhichPriority};

/// Runs for each subject, unless `PROPTEST_CASES` says otherwise.
const RUNS: u32 = 96;

/// The queue does what the model does. A failure is shrunk, and printed with its seed.
pub fn random_steps_agree_with_the_model(subject: &Subject) {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = RUNS;
    }
    config.max_shrink_iters = 2_000;
    let seed = match config.rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random => 0,
    };
    // Pairs of types get different runs, which covers more for the same time.
    config.rng_seed = RngSeed::Fixed(seed ^ (subject.payload_size as u64) << 32);

    let outcome = TestRunner::new(config).run(&collection::vec(step(), 0..80), |steps| {
        let mut trial = Trial::new(subject);
        steps.into_iter().for_each(|step| trial.step(step));
        trial.finish();
        Ok(())
    });
    if let Err(error) = outcome {
        panic!("with PROPTEST_RNG_SEED={seed}: {error}");
    }
}

fn step() -> impl Strategy<Value = Step> {
    let rare = prop_oneof![
        Just(Step::Inspect),
        Just(Step::ShrinkToFit),
        batch().prop_map(Step::Append),
        (when(), count()).prop_map(|(now, most)| Step::DrainDue(now, most)),
        count().prop_map(Step::Reserve),
        (any::<bool>(), planted())
            .prop_map(|(wanted, planted)| Step::RemoveFirstIf(wanted, planted)),
        (any::<u8>(), planted()).prop_map(|(share, planted)| Step::Thin(share, planted)),
        (when(), any::<bool>(), planted())
            .prop_map(|(at, later, planted)| Step::Cut(at, later, planted)),
        (any::<Option<u8>>(), planted())
            .prop_map(|(reusing, planted)| Step::Clone(reusing, planted)),
    ];
    prop_oneof![
        12 => Just(Step::RemoveFirst),
        30 => (when(), priority()).prop_map(|(when, which)| Step::Add(when, which)),
        6 => when().prop_map(Step::RemoveDue),
        8 => count().prop_map(Step::Remove),
        12 => batch().prop_map(Step::Fill),
        8 => batch().prop_map(Step::Hold),
        4 => (count(), bits()).prop_map(|(count, bits)| Step::Cancel(count, bits)),
        4 => (batch(), bits()).prop_map(|(batch, bits)| Step::Reschedule(batch, bits)),
        14 => rare.boxed(),
        1 => planted().prop_map(Step::Clear),
    ]
}

fn when() -> BoxedStrategy<When> {
    let nudge = || -2..=2i8;
    prop_oneof![
        4 => Just(When::After(0)),
        8 => magnitude().prop_map(When::After),
        4 => magnitude().prop_map(When::Before),
        6 => (bits(), nudge()).prop_map(|(place, ticks)| When::Beside(place, ticks)),
        2 => nudge().prop_map(When::BesideLast),
        2 => (0..64u8, nudge()).prop_map(|(power, ticks)| When::PowerOfTwo(power, ticks)),
        1 => (0..4u8).prop_map(When::Earliest),
        1 => nudge().prop_map(When::Limit),
        1 => any::<u64>().prop_map(When::Anywhere),
        1 => prop_oneof![Just(When::NotANumber), Just(When::TooEarly), Just(When::TooLate)],
    ]
    .boxed()
}

fn priority() -> impl Strategy<Value = WhichPriority> {
    prop_oneof![
        4 => Just(WhichPriority::Lowest),
        4 => (0..4u8).prop_map(WhichPriority::Low),
        1 => (-2..=2i8).prop_map(WhichPriority::Limit),
        1 => any::<u32>().prop_map(WhichPriority::Exactly),
    ]
}

fn batch() -> BoxedStrategy<Batch> {
    let times = (magnitude(), prop_oneof![Just(1), magnitude()]);
    let priorities = (prop_oneof![Just(u32::MAX), 0..4u32], prop_oneof![Just(1), magnitude()]);
    (count(), when(), prop::sample::select(&Shape::ALL), times, priorities)
        .prop_map(|(count, from, shape, (times, tick), (first_priority, priorities))| Batch {
            count,
            from,
            shape,
            times,
            tick,
            first_priority,
            priorities,
        })
        .boxed()
}

fn planted() -> impl Strategy<Value = Option<PlantedPanic>> {
    let code = prop::sample::select(&[UserCode::Closure, UserCode::Drop, UserCode::Clone]);
    option::of((code, count()).prop_map(|(code, after)| PlantedPanic { code, after }))
}

/// Mostly a few, and now and then enough to cross a backend's larger thresholds.
fn count() -> impl Strategy<Value = u16> {
    prop_oneof![12 => 0..12u16, 8 => 0..100u16, 1 => 0..1_500u16]
}

/// A number of any order of magnitude, and mostly a small one.
fn magnitude() -> impl Strategy<Value = u64> {
    (0..4u64, bits()).prop_map(|(number, shift)| number << (shift % 64))
}

/// Mostly a small number, so that times crowd and tie.
fn bits() -> impl Strategy<Value = u8> {
    prop_oneof![2 => 0..4u8, 2 => 0..20u8, 1 => 0..=64u8]
}
