//! Every call of an agenda over your queue, beside a sorted list. The two must agree at each step.

#[cfg(not(target_os = "unknown"))]
mod random;

use soonest_agenda::{Agenda, Event, EventQueue, Handle, Priority, Ticket};

#[cfg(not(target_os = "unknown"))]
pub use random::random_steps_agree_with_the_model;

/// Chooses among all the handles that were ever given out, or among the pending ones.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct Pick {
    /// Which one, modulo their number.
    pub index: u16,
    /// Whether to choose among the pending ones.
    pub pending: bool,
}

/// A call of an agenda's.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Step {
    /// Adds an event at this time.
    Add(u64, Priority),
    /// Cancels an event.
    Cancel(Pick),
    /// Moves an event to this time, and perhaps gives it another priority.
    Reschedule(Pick, u64, Option<Priority>),
    /// Moves each of several events later by so much. So many moves bring about a horizon.
    Postpone(Pick, u8, u8),
    /// Moves the first event to this time.
    RepeatFirst(u64),
    /// Changes a payload.
    Change(Pick),
    /// Removes the first event.
    RemoveFirst,
    /// Removes the first event, if it is due at this time.
    RemoveDue(u64),
    /// Takes out the events whose payloads are multiples of this.
    RemoveWhere(u8),
    /// Drops the events whose payloads are multiples of this.
    Retain(u8),
    /// Goes on with a clone.
    Clone,
    /// Gives memory back.
    Shrink,
    /// Drops every event.
    Clear,
}

#[derive(Default)]
struct Model {
    pending: Vec<(Handle, Event<usize>)>,
    handles: Vec<Handle>,
}

impl Model {
    fn insert(&mut self, handle: Handle, event: Event<usize>) {
        let rank = |event: &Event<usize>| (event.time, event.priority);
        let at = self.pending.partition_point(|(_, other)| rank(other) <= rank(&event));
        self.pending.insert(at, (handle, event));
    }

    fn remove(&mut self, handle: Handle) -> Option<Event<usize>> {
        let at = self.pending.iter().position(|&(other, _)| other == handle)?;
        Some(self.pending.remove(at).1)
    }

    fn pick(&self, Pick { index, pending }: Pick) -> Handle {
        let index = usize::from(index);
        if pending && !self.pending.is_empty() {
            self.pending[index % self.pending.len()].0
        } else {
            self.handles[index % self.handles.len()]
        }
    }
}

/// Takes the steps on an agenda over a `Q`, and panics if it differs from the list.
pub fn run<Q: EventQueue<Payload = Ticket, Time = u64> + Default + Clone>(steps: &[Step]) {
    let mut agenda = Agenda::<usize, Q>::new();
    let foreign = Agenda::<usize, Q>::new().add(0, 0);
    let mut model = Model { handles: vec![foreign], ..Model::default() };

    for (payload, step) in steps.iter().cloned().enumerate() {
        match step {
            Step::Add(time, priority) => {
                let handle = agenda.add_with_priority(time, priority, payload);
                assert!(!model.handles.contains(&handle));
                model.handles.push(handle);
                model.insert(handle, Event { time, priority, payload });
            }
            Step::Cancel(pick) => {
                let handle = model.pick(pick);
                assert_eq!(agenda.remove(handle), model.remove(handle));
                assert!(!agenda.contains(handle));
            }
            Step::Reschedule(pick, time, priority) => {
                let handle = model.pick(pick);
                let event = model.remove(handle);
                assert_eq!(agenda.try_reschedule(handle, time, priority), Ok(event.is_some()));
                if let Some(event) = event {
                    let priority = priority.unwrap_or(event.priority);
                    model.insert(handle, Event { time, priority, ..event });
                }
            }
            Step::Postpone(pick, count, delay) => {
                for turn in 0..u16::from(count % 16) {
                    let handle = model.pick(Pick { index: pick.index.wrapping_mul(turn), ..pick });
                    let Some(event) = model.remove(handle) else { continue };
                    let time = event.time.saturating_add(delay.into());
                    assert!(agenda.reschedule(handle, time));
                    model.insert(handle, Event { time, ..event });
                }
            }
            Step::RepeatFirst(time) => {
                assert_eq!(agenda.try_repeat_first(time), Ok(!model.pending.is_empty()));
                if !model.pending.is_empty() {
                    let (handle, event) = model.pending.remove(0);
                    model.insert(handle, Event { time, ..event });
                }
            }
            Step::Change(pick) => {
                let handle = model.pick(pick);
                let expected = model.pending.iter_mut().find(|(other, _)| *other == handle);
                let replace = |old: &mut usize| std::mem::replace(old, payload);
                assert_eq!(
                    agenda.get_mut(handle).map(|event| event.map(replace)),
                    expected
                        .map(|(_, event)| Event { payload: replace(&mut event.payload), ..*event })
                );
            }
            Step::RemoveFirst => {
                let expected = (!model.pending.is_empty()).then(|| model.pending.remove(0));
                assert_eq!(agenda.remove_first_entry(), expected);
            }
            Step::RemoveDue(now) => {
                let due = model.pending.first().is_some_and(|(_, event)| event.time <= now);
                assert_eq!(agenda.remove_due(now), due.then(|| model.pending.remove(0).1));
            }
            Step::RemoveWhere(every) => {
                let expected = model
                    .pending
                    .extract_if(.., |(_, event)| event.payload.is_multiple_of(every.into()));
                let expected: Vec<_> = expected.map(|(_, event)| event).collect();
                assert_eq!(
                    agenda.remove_where(|event| event.payload.is_multiple_of(every.into())),
                    expected
                );
            }
            Step::Retain(every) => {
                agenda.retain(|event| !event.payload.is_multiple_of(every.into()));
                model.pending.retain(|(_, event)| !event.payload.is_multiple_of(every.into()));
            }
            Step::Clone => {
                let mut original = agenda;
                agenda = original.clone();
                model.handles.push(original.add(0, payload));
            }
            Step::Shrink => agenda.shrink_to_fit(),
            Step::Clear => {
                agenda.clear();
                model.pending.clear();
            }
        }
        assert_agree(&agenda, &model);
    }
}

fn assert_agree<Q: EventQueue<Payload = Ticket, Time = u64>>(
    agenda: &Agenda<usize, Q>,
    model: &Model,
) {
    agenda.check_invariants();
    let expected: Vec<_> =
        model.pending.iter().map(|(handle, event)| (*handle, event.as_ref())).collect();
    assert_eq!(agenda.entries_in_order().collect::<Vec<_>>(), expected);
    assert_eq!((agenda.len(), agenda.is_empty()), (expected.len(), expected.is_empty()));
    assert_eq!(agenda.first_handle().zip(agenda.peek()), expected.first().copied());
    assert_eq!(agenda.first_time(), expected.first().map(|(_, event)| event.time));
    let upcoming: Vec<_> = agenda.upcoming().collect();
    assert_eq!(upcoming.is_empty(), expected.is_empty());
    assert!(expected.iter().map(|&(_, event)| event).take(upcoming.len()).eq(upcoming));
    assert_eq!(agenda.entries().count(), expected.len());
    for (handle, event) in agenda.entries() {
        assert!(agenda.contains(handle));
        assert_eq!(agenda.get(handle), Some(event));
    }
}
