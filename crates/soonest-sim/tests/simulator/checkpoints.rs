//! A simulator that is saved and loaded goes on exactly as it would have.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use soonest_agenda::Ticket;
use soonest_core::checkpoint::CheckpointError::Damaged;
use soonest_heap::HeapQueue;
use soonest_sim::{ErrorKind, Halt, Reusable, SimEvent};

type Simulator = soonest_sim::Simulator<Job, HeapQueue<Ticket, f64>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Job {
    Report,
    Done,
}

impl SimEvent for Job {
    fn is_background(&self) -> bool {
        matches!(self, Self::Report)
    }
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

fn rest(sim: Simulator) -> Vec<String> {
    let mut seen = Vec::new();
    let halt = sim.observe(|event| seen.push(event.to_string())).run(|_, _| Ok(()));
    assert_eq!(halt, Ok(Halt::Empty));
    seen
}

/// The model whose checkpoints are kept in this folder.
fn sample() -> (Simulator, Reusable<Job>) {
    let (mut sim, mut done) = (Simulator::new().with_identity(1), Reusable::new(Job::Done));
    sim.schedule_every(0.1, Job::Report).unwrap();
    sim.schedule_in(f64::INFINITY, Job::Done).unwrap();
    done.schedule_at(&mut sim, 0.85).unwrap();
    sim.run_until(0.65, |_, _| Ok(())).unwrap();
    (sim, done)
}

/// Release 0.2.0 wrote these. Its pending tick is at the plain sum, and stays there.
#[test]
fn files_of_version_2_load_with_their_periodic_and_reusable_events() {
    for (mut sim, mut done) in [
        serde_json::from_str::<(Simulator, Reusable<Job>)>(include_str!("version-2.json")).unwrap(),
        postcard::from_bytes(include_bytes!("version-2.postcard")).unwrap(),
    ] {
        assert_eq!(sim.now(), 0.65);
        let twice = done.schedule_in(&mut sim, 1.0).unwrap_err();
        assert_eq!(twice.kind(), ErrorKind::AlreadyScheduled);
        assert_eq!(rest(sim), ["0.7000000000000001 Report", "0.8 Report", "0.85 Done"]);
    }
}

#[test]
fn a_simulator_with_an_identity_saves_what_another_process_saved() {
    let saved = include_bytes!("version-2-decimal-ticks.postcard");
    assert_eq!(postcard::to_allocvec(&sample()).unwrap(), saved);
}

#[test]
fn a_float_clock_comes_through_json_exactly() {
    let times = (1..10_000).map(|n| f64::from(n).sqrt() + 100.0);
    for time in times.chain([100.24899223431983]) {
        let mut sim = Simulator::new();
        sim.schedule_at(time, Job::Done).unwrap();
        sim.run_before(time, |_, _| Ok(())).unwrap();
        let loaded = through_json(&sim);
        assert_eq!((loaded.now(), loaded.agenda().first_time()), (time, Some(time)));
    }
}

#[test]
fn a_stop_that_waits_is_saved() {
    let mut sim = sample().0;
    sim.stop();
    assert_eq!(through_json(&sim).run(|_, _| Ok(())), Ok(Halt::Stopped));
}

#[test]
fn periodic_events_that_were_cancelled_leave_nothing_in_a_checkpoint() {
    let ways: [fn(&mut Simulator); 3] = [
        |sim| _ = sim.agenda().first_handle().map(|report| sim.cancel(report)),
        |sim| drop(sim.cancel_where(|event| event.payload.is_background())),
        |sim| sim.clear(),
    ];
    for way in ways {
        let mut sim = sample().0;
        way(&mut sim);
        assert_eq!(serde_json::to_value(sim).unwrap()["periodic"], json!([]));
    }
}

fn sample_with(pointer: &str, value: Value) -> Value {
    let mut json = serde_json::to_value(sample().0).unwrap();
    *json.pointer_mut(pointer).unwrap() = value;
    json
}

#[test]
fn a_clock_or_a_period_that_does_not_fit_the_agenda_is_refused() {
    let error = |pointer, value| {
        let checkpoint = serde_json::from_value(sample_with(pointer, value)).unwrap();
        Simulator::restore(checkpoint, HeapQueue::new()).unwrap_err()
    };
    let nine = soonest_core::Time::to_key(9.0).unwrap();
    assert_eq!(error("/clock", json!(0)), Damaged("a key stands for no time"));
    assert_eq!(error("/clock", json!(nine)), Damaged("an event is before the clock"));
    let astray = Damaged("a periodic event is not at its next tick");
    assert_eq!(error("/periodic/0/0", json!("1-1-1")), astray);
    assert_eq!(error("/periodic/0/2", json!(nine)), astray);
}

#[test]
fn an_unknown_version_is_named() {
    let error = serde_json::from_value::<Simulator>(sample_with("/version", json!(3))).unwrap_err();
    assert!(error.to_string().contains("unknown version 3"), "{error}");
}
