//! The agenda's slowest call and its memory, with cancels and moves, on radix and on the heap.

use std::rc::Rc;

use anyhow::Result;
use rand::RngExt;
use soonest::agenda::{Agenda, Ticket};
use soonest::{HeapQueue, RadixQueue};

use super::Setup;
use super::keep_alive::{Ordered, Server};
use super::steady::lazy;
use super::stopwatch::Stopwatch;
use super::timeouts::{Connections, Expiring, Mix, Swept};
use crate::Kind::{Exact, Ours};
use crate::checksum::Checksum;
use crate::queues::Id;
use crate::{Contender, Entrant};

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Timeouts,
    KeepAlive,
    /// All but the first and the last are cancelled or moved far off, and then the first fires.
    StaleRun,
}

pub(super) fn pauses(setup: Setup, pattern: Pattern) -> Vec<Entrant> {
    entrants(setup, pattern, |run, answer| {
        Stopwatch::slowest(|stopwatch| {
            run(&mut |step| _ = stopwatch.time(|| step(false))).verify(answer, Exact)
        })
    })
}

pub(super) fn memory(setup: Setup, pattern: Pattern) -> Vec<Entrant> {
    entrants(setup, pattern, move |run, answer| {
        // An agenda walks its chunks to add up its bytes, so a large one is asked less often.
        let (mut peak, mut steps) = (0, 0_usize);
        let sum = run(&mut |step| {
            peak = peak.max(step(steps.is_multiple_of(setup.size.div_ceil(64))));
            steps += 1;
        });
        sum.verify(answer, Exact).map(|()| peak as f64 / setup.size as f64)
    })
}

/// Is given each step to take. If asked to, a step tells the bytes that are then allocated.
type Watch<'a> = &'a mut dyn FnMut(&mut dyn FnMut(bool) -> usize);

fn entrants(
    setup: Setup,
    pattern: Pattern,
    measure: impl Fn(&dyn Fn(Watch<'_>) -> Checksum, Checksum) -> Result<f64> + Copy + 'static,
) -> Vec<Entrant> {
    let answer = Rc::new(lazy(move || run::<Swept>(setup, pattern, &mut |step| _ = step(false))));
    let enter = |contender, run: fn(Setup, Pattern, Watch<'_>) -> Checksum| {
        let answer = Rc::clone(&answer);
        Entrant::new(contender, move || measure(&|watch| run(setup, pattern, watch), **answer))
    };
    vec![
        enter(Contender::new("Agenda", Ours), run::<Agenda<Id, RadixQueue<Ticket>>>),
        enter(Contender::new("Agenda+heap", Ours), run::<Agenda<Id, HeapQueue<Ticket>>>),
        enter(Contender::new("BinaryHeap+sweep", Exact), run::<Swept>),
    ]
}

fn run<Q: Expiring>(setup: Setup, pattern: Pattern, watch: Watch<'_>) -> Checksum {
    let bytes = |queue: &Q, is_asked| if is_asked { queue.allocated() } else { 0 };
    let (mut sum, size) = (Checksum::default(), setup.size);
    let mut repeat = |steps, step: &mut dyn FnMut(usize, bool) -> usize| {
        (0..steps).for_each(|number| watch(&mut |is_asked| step(number, is_asked)));
    };
    match pattern {
        Pattern::Timeouts => {
            let mut connections = Connections::<Q>::new(setup, Mix::Timeouts);
            repeat(3 * size, &mut |number, is_asked| {
                match number.checked_sub(size) {
                    None => connections.open(),
                    Some(number) => connections.step(number, &mut sum),
                }
                bytes(&connections.queue, is_asked)
            });
        }
        Pattern::KeepAlive => {
            let mut server = Server::<Ordered<Q>>::new(setup);
            repeat(server.packets_in_a_timeout() as usize, &mut |_, is_asked| {
                server.step(&mut sum);
                bytes(&server.timeouts.queue, is_asked)
            });
        }
        Pattern::StaleRun => {
            let (mut queue, mut rng) = (Q::default(), setup.rng());
            let mut handles = Vec::with_capacity(size + 2);
            repeat(size + 2, &mut |id, is_asked| {
                handles.push(queue.set(1000 * id as u64, id as Id));
                bytes(&queue, is_asked)
            });
            repeat(size, &mut |number, is_asked| {
                let (id, far) = (size - number, rng.random_range(1 << 40..1 << 41));
                match id % 2 {
                    0 => queue.cancel(handles[id]),
                    _ => _ = queue.reschedule(handles[id], far, id as Id),
                }
                bytes(&queue, is_asked)
            });
            repeat(2 + size / 100, &mut |_, is_asked| {
                let (time, id) = queue.fire();
                sum.note(time, id);
                bytes(&queue, is_asked)
            });
        }
    }
    sum
}
