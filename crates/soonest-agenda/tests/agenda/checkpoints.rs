//! A restored agenda goes on as the saved one would have, with the same handles.

use soonest_agenda::{Event, Handle};
use soonest_core::checkpoint::CheckpointError::{Damaged, OfAQueue, OfAnAgenda};
use soonest_core::checkpoint::{Checkpoint, CheckpointError, serialize_events};
use soonest_heap::HeapQueue;

use crate::{Agenda, drain};

fn restored<T: serde::Serialize + serde::de::DeserializeOwned>(agenda: &Agenda<T>) -> Agenda<T> {
    postcard::from_bytes(&postcard::to_allocvec(agenda).unwrap()).unwrap()
}

/// Another process wrote this file, from events a at 30, b and c at 20, and d at 10. It then
/// cancelled d, and moved b to 20 again.
#[test]
fn a_file_of_version_1_loads_and_honours_the_handles_saved_beside_it() {
    let (mut agenda, [a, b, c, d]): (Agenda<char>, [Handle; 4]) =
        serde_json::from_str(include_str!("version-1.json")).unwrap();
    let mut stranger = Agenda::new();
    stranger.add(30, 'a');
    assert!(!stranger.contains(a));

    assert_eq!(agenda.first_handle(), Some(c));
    assert_eq!(agenda.get(b), Some(Event::new(20, &'b')));
    agenda.add(10, 'e');
    assert_eq!(agenda.cancel(d), None);
    assert!(agenda.reschedule(a, 20));
    assert_eq!(drain(agenda), [(10, 'e'), (20, 'c'), (20, 'b'), (20, 'a')]);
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
    agenda.extend([3, 1, 1].map(|time| Event::new(time, time as u8)));
    let whole = postcard::to_allocvec(&agenda).unwrap();
    for bit in 0..whole.len() * 8 {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(postcard::from_bytes::<Agenda<u8>>(&damaged).is_err(), "bit {bit}");
    }
}

fn checkpoint(value: impl serde::Serialize) -> Checkpoint<()> {
    serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap()
}

#[test]
fn a_queue_and_an_agenda_refuse_each_others_checkpoints() {
    let of_agenda = checkpoint(Agenda::<()>::new());
    assert_eq!(of_agenda.restore(HeapQueue::<()>::new()).unwrap_err(), OfAnAgenda);
    let of_queue = checkpoint(HeapQueue::<()>::new());
    assert_eq!(Agenda::<()>::restore(of_queue, HeapQueue::new()).unwrap_err(), OfAQueue);
}

/// Restores two events that have these handles, and a checksum that is right.
fn restore_with(handles: &[(u64, u32, u32)]) -> Result<Agenda<()>, CheckpointError> {
    let events = [Event::new(1u64, ()); 2].into_iter();
    let json = serialize_events(events, Some((0, handles.to_vec())), serde_json::value::Serializer);
    Agenda::restore(checkpoint(json.unwrap()), HeapQueue::new())
}

#[test]
fn handles_are_checked_even_when_the_checksum_is_right() {
    let error = |handles| restore_with(handles).unwrap_err();
    assert_eq!(error(&[(1, 0, 0)]), Damaged("its handles do not match its events"));
    assert_eq!(error(&[(1, 0, 0), (0, 1, 1)]), Damaged("a handle is not valid"));
    assert_eq!(error(&[(1, 0, 0), (1, 0, 0)]), Damaged("two events have the same handle"));
    restore_with(&[(1, 0, u32::MAX), (u64::MAX, 0, u32::MAX)]).unwrap().check_invariants();
    restore_with(&[(1, 0, 7), (1, 1, 7)]).unwrap().check_invariants();
}
