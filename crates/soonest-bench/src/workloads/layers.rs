//! What each layer costs on exponential hold: the agenda over its queue, and the simulator over a
//! loop that checks nothing.

use std::rc::Rc;

use soonest::sim::{SimEvent, Simulator};
use soonest::{Agenda, Queue};

use super::Setup;
use super::delays::Shape;
use super::hold::{Draws, Model};
use super::steady::{BATCH, Lazy, Runner};
use crate::Kind::{Exact, Ours};
use crate::checksum::Checksum;
use crate::queues::{Id, Job};
use crate::{Contender, Entrant};

#[derive(Debug)]
struct Visit(Id);

impl SimEvent for Visit {}

pub(super) fn agenda_entrants(setup: Setup) -> Vec<Entrant> {
    let hold = Model::of(Shape::Exponential).at(setup);
    vec![
        hold.enter::<Agenda<Id>>(Contender::new("Agenda", Ours)),
        hold.enter::<Queue<Id>>(Contender::new("bare-queue", Exact)),
    ]
}

pub(super) fn simulator_entrants(setup: Setup) -> Vec<Entrant> {
    let hold = Model::of(Shape::Exponential).at(setup);
    let enter = |contender, runner: fn(Rc<Lazy<Draws>>) -> Runner| {
        let draws = Rc::clone(&hold.draws);
        hold.verifier.enter(contender, move || runner(Rc::clone(&draws)))
    };
    vec![
        enter(Contender::new("Simulator", Ours), simulator),
        enter(Contender::new("plain-loop", Exact), plain_loop),
    ]
}

fn filled(draws: &Draws) -> Agenda<Visit> {
    draws.keys.iter().zip(0..).map(|(&time, id)| soonest::Event::new(time, Visit(id))).collect()
}

fn simulator(draws: Rc<Lazy<Draws>>) -> Runner {
    let (mut sim, mut done) =
        (Simulator::resume(0, filled(&draws)).expect("no time is negative"), 0);
    Box::new(move || {
        let (mut sum, delays, mut step) = (Checksum::default(), &draws.delays, done);
        done += BATCH;
        let run = sim.run_until(u64::MAX, |scheduler, visit| {
            sum.note(scheduler.now(), visit.0);
            scheduler.schedule_in(delays.get(step), visit)?;
            step += 1;
            if step == done {
                scheduler.stop();
            }
            Ok(())
        });
        run.expect("no delay overflows");
        sum
    })
}

fn plain_loop(draws: Rc<Lazy<Draws>>) -> Runner {
    let (mut agenda, mut done) = (filled(&draws), 0);
    Box::new(move || {
        let (mut sum, delays) = (Checksum::default(), &draws.delays);
        for step in done..done + BATCH {
            let event = agenda.remove_first().expect("a hold never empties the agenda");
            sum.note(event.time, event.payload.0);
            agenda.add(event.time + delays.get(step), event.payload);
        }
        done += BATCH;
        sum
    })
}
