//! Forked processes tell their agendas apart. A child has only one thread, so this file has one test.

#![cfg(all(unix, feature = "std"))]

use std::io::{self, Read, Write};
use std::process;

use fork::Fork;
use soonest_agenda::{Handle, Ticket};
use soonest_heap::HeapQueue;

type Agenda = soonest_agenda::Agenda<(), HeapQueue<Ticket>>;

fn handle_from_a_child(make: impl Fn() -> Agenda) -> Handle {
    let (mut reader, mut writer) = io::pipe().unwrap();
    let Fork::Parent(child) = fork::fork().unwrap() else {
        writer.write_all(&make().add(1, ()).to_bits().to_le_bytes()).unwrap();
        process::exit(0)
    };
    drop(writer);
    let mut bits = [0; 16];
    reader.read_exact(&mut bits).unwrap();
    fork::waitpid(child).unwrap();
    Handle::from_bits(u128::from_le_bytes(bits)).unwrap()
}

#[test]
fn agendas_that_are_made_or_cloned_after_a_fork_have_handles_of_their_own() {
    let earlier = Agenda::new();
    for make in [&Agenda::new as &dyn Fn() -> Agenda, &|| earlier.clone()] {
        let [first, second] = [(); 2].map(|()| handle_from_a_child(make));
        let mut ours = make();
        ours.add(1, ());
        assert!(first != second && !ours.contains(first));
    }
}
