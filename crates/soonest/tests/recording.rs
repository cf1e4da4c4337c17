//! A simulator's trace tells what happened from what was cancelled.

use soonest::Queue;
use soonest::agenda::Listener;
use soonest::sim::{Result, Scheduler, SimEvent, Simulator};
use soonest::trace::{Recorder, Recording, Trace};

#[derive(Clone, Debug)]
struct Tick;

impl SimEvent for Tick {}

/// A handler that works whether or not the run is recorded.
fn clear_at_ten(scheduler: &mut Scheduler<Tick, u64, impl Listener<u64>>, _: Tick) -> Result {
    if scheduler.now() == 10 {
        scheduler.clear();
    }
    Ok(())
}

#[test]
fn a_cancel_is_a_cancel_and_each_tick_a_remove() {
    let mut file = Vec::new();
    let mut sim = Simulator::<Tick>::new().with_listener(Recording::new(&mut file));
    let [five, _] = [5, 7].map(|time| sim.schedule_at(time, Tick).unwrap());
    sim.cancel(five);
    sim.schedule_every(10, Tick).unwrap();
    sim.run(clear_at_ten).unwrap();
    sim.take_listener().1.finish().unwrap();

    let rows = "op,time,priority,id add,5,,0 add,7,,1 cancel,,,0 add,10,,2 \
                remove,7,,1 remove,10,,2 add,20,,3 cancel,,,3 ";
    assert_eq!(str::from_utf8(&file).unwrap().replace('\n', " "), rows);
    Trace::read("recorded", &file[..]).unwrap().replay(&mut Queue::<u32>::new()).unwrap();
}

#[test]
fn a_recorder_under_an_agenda_writes_a_trace_that_replays_after_many_cancels_and_moves() {
    let mut file = Vec::new();
    let mut agenda = soonest::agenda::Agenda::with_queue(Recorder::new(Queue::new(), &mut file));
    let handles: Vec<_> = (0..3000_u64).map(|time| agenda.add(time, ())).collect();
    for (turn, &handle) in (0..).zip(handles.iter().rev()) {
        match turn % 3 {
            0 => assert!(agenda.cancel(handle).is_some()),
            _ => assert!(agenda.reschedule(handle, 3000 + turn / 10)),
        }
    }
    let fired = agenda.drain().count();
    drop(agenda);

    let trace = Trace::read("recorded", &file[..]).unwrap();
    assert!(trace.removes() >= fired, "each event that fired has its row");
    trace.replay(&mut Queue::<u32>::new()).unwrap();
}
