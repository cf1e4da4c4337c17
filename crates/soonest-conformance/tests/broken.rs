//! The suite rejects queues that are wrong in the ways in which real ones have been.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use soonest_conformance::payload::Counted;
use soonest_conformance::{Recipe, Subject, cases, cliffs, exhaustive, random, swarm};
use soonest_core::backend::Entry;
use soonest_core::{AddError, Event, EventQueue, Priority};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    /// The newest of a tie comes first.
    UnstableTies,
    /// The same, but only for an event that is due at once, in a queue of thousands.
    ShufflesCrowdedTies,
    /// Ties are numbered in 16 bits.
    WrappingCounter,
    /// The hundredth event is dropped.
    LosesAnEvent,
    /// `retain` forgets what it rejects.
    Leaks,
    /// A time before the last that was removed becomes that one.
    ClampsThePast,
    /// The top bit of a priority is ignored.
    NarrowPriorities,
    /// A panic in `retain` loses the events that it has not yet seen.
    NotPanicSafe,
    /// An add shifts the ranks aside, as in a sorted `VecDeque`.
    LinearAdds,
}

struct Broken<T> {
    fault: Fault,
    events: BTreeMap<(u64, Priority, u64, u64), Entry<T>>,
    sorted: VecDeque<(u64, Priority)>,
    adds: u64,
    now: u64,
}

impl<T> EventQueue for Broken<T> {
    type Time = u64;
    type Payload = T;

    fn len(&self) -> usize {
        self.events.len()
    }

    fn try_add(&mut self, event: Event<T>) -> Result<(), AddError<T>> {
        let entry = Entry::from_event(event)?;
        self.adds += 1;
        let (mut key, mut priority, mut seq) = (entry.key, entry.priority, self.adds);
        match self.fault {
            Fault::UnstableTies => seq = !seq,
            Fault::ShufflesCrowdedTies if key == self.now && self.len() > 3_000 => seq = !seq,
            Fault::WrappingCounter => seq %= 1 << 16,
            Fault::LosesAnEvent if self.adds == 100 => return Ok(()),
            Fault::ClampsThePast => key = key.max(self.now),
            Fault::NarrowPriorities => priority &= Priority::MAX >> 1,
            Fault::LinearAdds => {
                let place = self.sorted.partition_point(|&rank| rank <= (key, priority));
                self.sorted.insert(place, (key, priority));
            }
            _ => {}
        }
        self.events.insert((key, priority, seq, self.adds), entry);
        Ok(())
    }

    fn remove_first(&mut self) -> Option<Event<T>> {
        let (_, entry) = self.events.pop_first()?;
        self.sorted.pop_front();
        self.now = entry.key;
        Some(entry.into_event())
    }

    fn peek(&self) -> Option<Event<&T>> {
        self.iter_in_order().next()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T>> {
        self.events.values().map(Entry::as_event)
    }

    fn retain(&mut self, mut keep: impl FnMut(Event<&T>) -> bool) {
        if self.fault == Fault::NotPanicSafe {
            let events = mem::take(&mut self.events).into_iter();
            return self.events.extend(events.filter(|(_, entry)| keep(entry.as_event())));
        }
        for place in Vec::from_iter(self.events.keys().copied()) {
            if !keep(self.events[&place].as_event()) {
                let rejected = self.events.remove(&place);
                if self.fault == Fault::Leaks {
                    mem::forget(rejected);
                }
            }
        }
    }

    fn shrink_to_fit(&mut self) {}

    fn allocated_bytes(&self) -> usize {
        self.len() * size_of::<Entry<T>>()
    }
}

fn with<T>(fault: Fault) -> Broken<T> {
    Broken { fault, events: BTreeMap::new(), sorted: VecDeque::new(), adds: 0, now: 0 }
}

/// What a case says as it rejects the queue. The same queue without its fault must pass.
fn verdict(new: fn() -> Broken<Counted>, case: fn(&Subject)) -> String {
    case(&Recipe::of::<Counted, u64>(|| with(Fault::None)).subject());
    let subject = Recipe::of(new).subject();
    let panic = catch_unwind(AssertUnwindSafe(|| case(&subject))).expect_err("the fault passed");
    panic
        .downcast_ref::<&str>()
        .map_or_else(|| panic.downcast_ref::<String>().unwrap().clone(), |&text| text.into())
}

fn every_sequence_of_three(subject: &Subject) {
    exhaustive::every_sequence_keeps_the_order(subject, 3);
}

macro_rules! rejects {
    ($($name:ident: $fault:ident, $case:path, $says:literal;)*) => {$(
        #[test]
        fn $name() {
            let said = verdict(|| with(Fault::$fault), $case);
            assert!(said.contains($says), "{said}");
        }
    )*};
}

rejects! {
    unstable_ties: UnstableTies, cases::ties_keep_their_order_around_another_event, "is wrong at index";
    a_counter_that_wraps: WrappingCounter, cliffs::ties_keep_their_order_over_many_adds, "lost their order";
    a_lost_event: LosesAnEvent, cases::order_is_time_then_priority_then_adding, "len is wrong";
    a_leak: Leaks, cases::retain_keeps_the_order, "leaked";
    a_clamped_time: ClampsThePast, cases::a_time_in_the_past_comes_first, "wrong event";
    a_truncated_priority: NarrowPriorities, cases::every_bit_of_a_priority_counts, "wrong event";
    a_loss_in_a_panic: NotPanicSafe, cases::a_panic_in_retains_closure_leaves_a_working_queue, "a panic lost";
    adds_that_take_linear_time: LinearAdds, cliffs::near_events_pass_far_ones_at_full_speed, "times as slow";
    unstable_ties_at_random: UnstableTies, random::random_steps_agree_with_the_model, "PROPTEST_RNG_SEED";
    unstable_ties_in_every_sequence: UnstableTies, every_sequence_of_three, "add early";
    a_crowd_of_ties_in_a_swarm: ShufflesCrowdedTies, swarm::swarms_agree_with_the_model, "wrong";
}
