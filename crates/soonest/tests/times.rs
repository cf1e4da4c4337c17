//! The clocks' times and reversed ones, through all that takes a time.

use std::cmp::Reverse;
use std::time::{Duration, Instant, SystemTime};

use soonest::checkpoint::{load, save};
use soonest::trace::{Recorder, Trace};
use soonest::{Agenda, EventQueue, HeapQueue, Queue, Refusal, SharedQueue, Time};
use soonest_conformance::payload::Counted;
use soonest_conformance::{Recipe, TestTime, swarm};

fn agrees_with_the_model<K: TestTime>() {
    let queue = Recipe::of::<u32, K>(Queue::new).subject();
    let agenda = Recipe::of::<Counted, K>(Agenda::new).with_handles().subject();
    for subject in [queue, agenda] {
        (0..100).for_each(|seed| _ = swarm::run(&subject, seed, 500));
    }
}

#[test]
fn queues_and_agendas_agree_with_the_model() {
    agrees_with_the_model::<Instant>();
    agrees_with_the_model::<Reverse<f64>>();
    agrees_with_the_model::<Reverse<Instant>>();
    #[cfg(not(windows))]
    agrees_with_the_model::<SystemTime>();
}

#[test]
fn a_shared_queue_takes_instants_and_refuses_one_out_of_range() {
    let (queue, now) = (SharedQueue::<&str, Instant>::new(), Instant::now());
    queue.add(now + Duration::from_secs(1), "later");
    queue.add(now, "now");
    let far = soonest::Event::new(now + Duration::from_secs(1 << 34), "never");
    assert_eq!(
        queue.try_add(far).unwrap_err().reason,
        Refusal::TimeTooLate { max: Instant::latest() }
    );
    assert_eq!(queue.remove_due(now).map(|event| (event.time, event.payload)), Some((now, "now")));
    assert_eq!(queue.remove_due(now), None);
}

#[test]
fn a_recording_replays_in_the_same_order() {
    fn record<K: Time>([first, second]: [K; 2]) {
        let mut file = Vec::new();
        let mut queue = Recorder::new(Queue::<u8, K>::new(), &mut file);
        queue.extend([second, first, first].map(|time| soonest::Event::new(time, 0)));
        while queue.remove_first().is_some() {}
        queue.finish().unwrap();
        let trace = Trace::read("recording", &file[..]).unwrap();
        assert_eq!((trace.removes(), trace.other_ties()), (3, 0));
        trace.replay(&mut HeapQueue::<u32>::new()).unwrap();
    }
    let (now, today, second) = (Instant::now(), SystemTime::now(), Duration::from_secs(1));
    record([now, now + second]);
    record([today, today + second]);
    record([0.5, -0.5].map(Reverse));
}

#[test]
fn dates_and_reversed_times_are_saved_and_load_as_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, today) = (folder.path().join("queue"), SystemTime::now());
    let mut agenda = Agenda::<u8, SystemTime>::new();
    let handle = agenda.add(today, 7);
    save(&path, &agenda).unwrap();
    assert_eq!(load::<Agenda<u8, SystemTime>>(&path).unwrap().get(handle).unwrap().time, today);
    assert!(load::<Agenda<u8, Instant>>(&path).is_err());
    assert!(load::<Agenda<u8, Reverse<SystemTime>>>(&path).is_err());

    let mut best = Queue::<u8, Reverse<f32>>::new();
    best.add(Reverse(1.0), 1);
    best.add(Reverse(2.0), 2);
    save(&path, &best).unwrap();
    assert_eq!(load::<Queue<u8, Reverse<f32>>>(&path).unwrap().first_time(), Some(Reverse(2.0)));
    assert!(load::<Queue<u8, f32>>(&path).is_err());
}

#[test]
fn instants_are_not_saved() {
    let errors = [
        serde_json::to_string(&Queue::<u8, Instant>::new()),
        serde_json::to_string(&Agenda::<u8, Reverse<Instant>>::new()),
    ];
    for error in errors.map(|outcome| outcome.unwrap_err().to_string()) {
        assert!(error.contains("mean nothing in another process"), "{error}");
    }
}

#[test]
fn a_checkpoint_that_calls_its_times_instants_is_not_loaded_as_such() {
    #[derive(Clone, Copy, Debug)]
    struct SinceStart(u64);

    impl Time for SinceStart {
        const MAX: Self = Self(u64::MAX);

        fn to_key(self) -> Result<u64, soonest::TimeError> {
            Ok(self.0)
        }

        fn from_key(key: u64) -> Self {
            Self(key)
        }

        fn kind() -> &'static str {
            "Instant"
        }
    }

    let json = serde_json::to_string(&Queue::<u8, SinceStart>::new()).unwrap();
    assert!(serde_json::from_str::<Queue<u8, SinceStart>>(&json).is_ok());
    assert!(serde_json::from_str::<Queue<u8, Instant>>(&json).is_err());
}
