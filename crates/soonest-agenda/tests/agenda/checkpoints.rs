//! A restored agenda goes on as the saved one would have, with the same handles.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use soonest_agenda::{Event, Handle, Time, TimeError};
use soonest_core::backend::Entry;
use soonest_core::checkpoint::CheckpointError::{Damaged, OtherCollection};
use soonest_core::checkpoint::layer::{self, Label, Layer};
use soonest_core::checkpoint::{Checkpoint, CheckpointError};
use soonest_heap::HeapQueue;

use crate::{Agenda, drain};

fn restored<T: serde::Serialize + DeserializeOwned>(agenda: &Agenda<T>) -> Agenda<T> {
    postcard::from_bytes(&postcard::to_allocvec(agenda).unwrap()).unwrap()
}

type Sample<K> = (Agenda<char, K>, [Handle; 4]);

/// The JSON file and the postcard file of this name.
macro_rules! files {
    ($name:literal) => {
        [
            serde_json::from_str(include_str!(concat!($name, ".json"))).unwrap(),
            postcard::from_bytes(include_bytes!(concat!($name, ".postcard"))).unwrap(),
        ]
    };
}

/// Another process wrote each file, from events a at 30, b and c at 20, and d at 10. It then
/// cancelled d, and moved b to 20 again.
fn assert_goes_on<K: Time + PartialEq>((mut agenda, [a, b, c, d]): Sample<K>) {
    let at = K::from_key;
    let mut stranger = Agenda::new();
    stranger.add(30, 'a');
    assert!(!stranger.contains(a));

    assert_eq!(agenda.first_handle(), Some(c));
    assert_eq!(agenda.get(b), Some(Event::new(at(20), &'b')));
    agenda.add(at(10), 'e');
    assert_eq!(agenda.cancel(d), None);
    assert!(agenda.reschedule(a, at(20)));
    assert_eq!(drain(agenda), [(at(10), 'e'), (at(20), 'c'), (at(20), 'b'), (at(20), 'a')]);
}

#[test]
fn files_of_every_version_load_and_honour_the_handles_saved_beside_them() {
    files!("version-1").into_iter().chain(files!("version-2")).for_each(assert_goes_on::<u64>);
}

#[test]
fn files_of_version_1_load_with_a_custom_type_of_time() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Time(u64);

    impl soonest_agenda::Time for Time {
        const MAX: Self = Self(u64::MAX);

        fn to_key(self) -> Result<u64, TimeError> {
            Ok(self.0)
        }

        fn from_key(key: u64) -> Self {
            Self(key)
        }
    }
    files!("version-1-custom-time").into_iter().for_each(assert_goes_on::<Time>);
}

fn sample() -> Sample<u64> {
    let mut agenda = Agenda::new().with_identity(1);
    let handles @ [_, b, _, d] =
        [(30, 'a'), (20, 'b'), (20, 'c'), (10, 'd')].map(|(time, name)| agenda.add(time, name));
    agenda.cancel(d);
    agenda.reschedule(b, 20);
    (agenda, handles)
}

#[test]
fn an_agenda_with_an_identity_saves_what_another_process_saved() {
    let json = serde_json::to_string(&sample()).unwrap();
    assert_eq!(json, include_str!("version-2.json").trim_end());
    assert_eq!(postcard::to_allocvec(&sample()).unwrap(), include_bytes!("version-2.postcard"));
}

#[test]
fn a_resumed_run_has_the_events_of_a_straight_one_but_other_handles() {
    let mut straight = sample().0;
    let mut resumed = restored(&straight);
    assert_ne!(straight.add(25, 'e'), resumed.add(25, 'e'));
    assert!(straight.iter_in_order().eq(resumed.iter_in_order()));
}

#[test]
fn equal_runs_save_equal_bytes_through_clones_shrinking_and_checkpoints() {
    let run = |identity| {
        let mut agenda = Agenda::new().with_identity(identity);
        let mut kept = Vec::new();
        for round in 0..9 {
            agenda.extend([Event::new(0, ()); 50]);
            kept.push(agenda.add(1, ()));
            agenda.retain(|event| event.time == 1);
            match round % 3 {
                0 => agenda = agenda.clone(),
                1 => agenda.shrink_to_fit(),
                _ => agenda = restored(&agenda),
            }
            assert!(kept.iter().all(|&handle| agenda.contains(handle)));
        }
        postcard::to_allocvec(&(agenda, kept)).unwrap()
    };
    assert_eq!(run(0), run(0));
    assert_ne!(run(0), run(1));
}

#[test]
fn handles_are_keys_of_a_json_map() {
    let names: BTreeMap<_, _> = sample().1.into_iter().zip('a'..).collect();
    let json = serde_json::to_string(&names).unwrap();
    assert_eq!(serde_json::from_str::<BTreeMap<Handle, char>>(&json).unwrap(), names);
}

#[test]
fn what_is_no_handle_is_refused() {
    for json in [r#""1-2""#, r#""1-2-3-4""#, r#""0-0-0""#, "[0,0,0]", "[1,2]", "[1,2,3,4]", "7"] {
        assert!(serde_json::from_str::<Handle>(json).is_err(), "{json}");
    }
}

#[test]
fn agendas_restored_from_one_checkpoint_do_not_share_their_later_handles() {
    let mut original = Agenda::new();
    original.add(1, ());
    let (one, other) = (restored(&original), restored(&original));
    let mut agendas = [original, one, other];
    let handles = agendas.each_mut().map(|agenda| agenda.add(2, ()));
    for (at, agenda) in agendas.iter().enumerate() {
        assert_eq!(handles.map(|handle| agenda.contains(handle)), [0, 1, 2].map(|own| own == at));
        assert_eq!(format!("{:?}", handles[at]), "Handle { serial: 1, .. }");
    }
}

#[test]
fn a_restored_agenda_takes_memory_for_its_events_and_not_for_its_past() {
    let mut agenda = Agenda::new();
    let last = (0..10_000).map(|time| agenda.add(time, ())).last().unwrap();
    agenda.retain(|event| event.time == 9_999);
    let agenda = restored(&agenda);
    assert!(agenda.contains(last));
    assert!(agenda.allocated_bytes() < 2048, "{} bytes", agenda.allocated_bytes());
}

#[test]
fn no_flipped_bit_gives_a_wrong_agenda() {
    let mut agenda = Agenda::new();
    agenda.extend([3, 1, 1].map(|time| Event::new(time, ())));
    let whole = postcard::to_allocvec(&agenda).unwrap();
    for bit in 0..whole.len() * 8 {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(postcard::from_bytes::<Agenda<()>>(&damaged).is_err(), "bit {bit}");
    }
}

fn checkpoint(value: impl serde::Serialize) -> Checkpoint<()> {
    serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap()
}

#[test]
fn a_queue_and_an_agenda_refuse_each_others_checkpoints() {
    let of_agenda = checkpoint(Agenda::<()>::new());
    assert_eq!(
        of_agenda.restore(HeapQueue::<()>::new()).unwrap_err(),
        OtherCollection { saved: "agenda".into(), wanted: "queue" }
    );
    let of_queue = checkpoint(HeapQueue::<()>::new());
    assert_eq!(
        Agenda::<()>::restore(of_queue, HeapQueue::new()).unwrap_err(),
        OtherCollection { saved: "queue".into(), wanted: "agenda" }
    );
}

/// Restores two events that have these handles, and a checksum that is right.
fn restore_with(state: &[u64], handles: &[Label]) -> Result<Agenda<()>, CheckpointError> {
    let entries = || [Entry { key: 1, priority: 0, payload: () }; 2].into_iter();
    let labels = || handles.iter().copied();
    let layer = Layer { name: "agenda".into(), state: state.into(), labels };
    let json = layer::write::<u64, _, _, _, _>(entries, layer, serde_json::value::Serializer);
    Agenda::restore(checkpoint(json.unwrap()), HeapQueue::new())
}

#[test]
fn handles_are_checked_even_when_the_checksum_is_right() {
    let error = |handles| restore_with(&[0], handles).unwrap_err();
    assert_eq!(error(&[(1, 0, 0)]), Damaged("its handles do not match its events"));
    assert_eq!(error(&[(1, 0, 0), (0, 1, 1)]), Damaged("a handle is not valid"));
    assert_eq!(error(&[(1, 0, 0), (1, 0, 0)]), Damaged("two events have the same handle"));
    restore_with(&[0], &[(1, 0, u32::MAX), (u64::MAX, 0, u32::MAX)]).unwrap().check_invariants();
    restore_with(&[0], &[(1, 0, 7), (1, 1, 7)]).unwrap().check_invariants();
}

#[test]
fn the_next_handle_is_checked_even_when_the_checksum_is_right() {
    for state in [&[][..], &[1 << 32], &[0, 0], &[0, 1, 2]] {
        let error = restore_with(state, &[(1, 0, 0), (1, 1, 1)]).unwrap_err();
        assert_eq!(error, Damaged("its next handle is not valid"));
    }
}
