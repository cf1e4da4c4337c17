//! The agenda's tests, in one binary to keep the build short.

#[cfg(feature = "serde")]
mod checkpoints;
mod counted;
mod crowds;
mod handles;
mod patterns;
mod scenarios;

use soonest_agenda::Ticket;
use soonest_heap::HeapQueue;

type Agenda<T, K = u64> = soonest_agenda::Agenda<T, HeapQueue<Ticket, K>>;

fn drain<T, K: soonest_agenda::Time>(agenda: Agenda<T, K>) -> Vec<(K, T)> {
    agenda.check_invariants();
    agenda.into_iter().map(|event| (event.time, event.payload)).collect()
}

// An agenda serves wherever a queue does.
soonest_conformance::suite! {
    name: as_a_queue,
    queue: Agenda::new(),
    invariants: Agenda::check_invariants,
    traits: [Api, Clone, Debug, Default, Extend, FromIterator, IntoIterator, Send, Sync],
}
