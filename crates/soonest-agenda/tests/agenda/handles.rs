//! A handle finds its own event, and never another.

use std::hash::{BuildHasher, RandomState};

use crate::{Agenda, drain};

/// Tries everything that a handle can do, and expects nothing of it.
fn assert_finds_nothing(agenda: &mut Agenda<&str>, handle: soonest_agenda::Handle) {
    let before = format!("{agenda:?}");
    assert!(!agenda.contains(handle));
    assert_eq!(agenda.get(handle), None);
    assert_eq!(agenda.get_mut(handle), None);
    assert!(!agenda.reschedule(handle, 0));
    assert_eq!(agenda.cancel(handle), None);
    assert_eq!(format!("{agenda:?}"), before);
}

#[test]
fn a_handle_whose_event_fired_finds_nothing_however_often_its_slot_is_reused() {
    let mut agenda = Agenda::new();
    let stale = agenda.add(1, "fired");
    for _ in 0..70_000 {
        agenda.remove_first();
        agenda.add(1, "successor");
        assert!(!agenda.contains(stale));
    }
    assert_finds_nothing(&mut agenda, stale);
}

#[test]
fn a_handle_finds_nothing_after_clear_or_shrink_start_the_slots_afresh() {
    let mut agenda = Agenda::new();
    let cleared = agenda.add(1, "cleared");
    agenda.clear();
    let cancelled = agenda.add(1, "cancelled");
    assert_finds_nothing(&mut agenda, cleared);

    agenda.cancel(cancelled);
    agenda.shrink_to_fit();
    agenda.add(1, "successor");
    assert_finds_nothing(&mut agenda, cleared);
    assert_finds_nothing(&mut agenda, cancelled);
}

#[test]
fn a_handle_finds_nothing_in_another_agenda_with_the_same_history() {
    let (mut ours, mut theirs) = (Agenda::new(), Agenda::new());
    ours.add(1, "ours");
    assert_finds_nothing(&mut ours, theirs.add(1, "theirs"));
}

#[test]
fn a_clone_honours_the_handles_from_before_it_and_none_from_after() {
    let mut original = Agenda::new();
    let shared = original.add(1, "shared");
    let mut clone = original.clone();
    let (in_original, in_clone) = (original.add(2, "original"), clone.add(2, "clone"));

    assert_finds_nothing(&mut clone, in_original);
    assert_finds_nothing(&mut original, in_clone);
    assert_eq!(clone.cancel(shared), Some("shared"));
    assert_eq!(drain(clone), [(2, "clone")]);
    assert_eq!(drain(original), [(1, "shared"), (2, "original")]);
}

#[test]
fn handles_survive_the_shrinking_that_moves_their_events() {
    let mut agenda = Agenda::new();
    let handles: Vec<_> = (0..10_000).map(|time| agenda.add(time, time)).collect();
    agenda.retain(|event| event.time >= 9_998);
    agenda.shrink_to_fit();

    assert!(agenda.allocated_bytes() < 2048, "{} bytes", agenda.allocated_bytes());
    assert_eq!(agenda.first_handle(), Some(handles[9_998]));
    assert!(!agenda.contains(handles[0]));
    assert!(agenda.reschedule(handles[9_999], 5));
    assert_eq!(agenda.cancel(handles[9_998]), Some(9_998));
    assert_eq!(drain(agenda), [(5, 9_999)]);
}

#[test]
fn handles_hash_and_print_alike_in_every_run_of_a_program() {
    let run = || {
        let mut agenda = Agenda::new();
        [agenda.add(1, ()), agenda.add(1, ())]
    };
    let hasher = RandomState::new();
    let hash = |handles: [_; 2]| handles.map(|handle| hasher.hash_one(handle));
    assert_eq!(hash(run()), hash(run()));
    assert_ne!(hash(run())[0], hash(run())[1]);
    assert_eq!(format!("{:?}", run()), "[Handle { serial: 0, .. }, Handle { serial: 1, .. }]");
    assert_eq!(run()[1].to_string(), "#1");
}

#[test]
fn an_optional_handle_is_sixteen_bytes() {
    assert_eq!(size_of::<Option<soonest_agenda::Handle>>(), 16);
}

#[test]
fn handles_sort_in_the_order_of_adding_whatever_their_slots_and_across_clones() {
    let mut agenda = Agenda::new();
    let mut handles = Vec::new();
    for _ in 0..20 {
        handles.extend([3, 1, 2].map(|time| agenda.add(time, ())));
        agenda.remove_where(|event| event.time < 3);
        agenda = agenda.clone();
    }
    assert!(handles.is_sorted_by(|a, b| a < b));
    for handle in handles {
        assert_eq!(soonest_agenda::Handle::from_bits(handle.to_bits()), Some(handle));
    }
}

#[test]
fn other_identities_and_a_clone_are_told_apart() {
    let mut original = Agenda::new().with_identity(0);
    let mut others = [original.clone(), Agenda::new().with_identity(1), Agenda::new()];
    let handle = original.add(1, "original");
    for other in &mut others {
        assert_finds_nothing(&mut original, other.add(1, "other"));
        assert_finds_nothing(other, handle);
    }
}

#[test]
#[should_panic(expected = "only an empty agenda can be given an identity")]
fn an_agenda_with_events_takes_no_identity() {
    let mut agenda = Agenda::new();
    agenda.add(1, ());
    let _ = agenda.with_identity(1);
}
