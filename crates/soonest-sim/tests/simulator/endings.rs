//! What ends a run, and what does not keep one alive.

use std::time::Duration;

use soonest_sim::{Error, Halt, Result, Reusable};

use crate::{Named, Scheduler, Simulator, last, rest, times_until, with};

const NEVER: f64 = f64::INFINITY;

fn stop(scheduler: &mut Scheduler, _: Named) -> Result {
    scheduler.stop();
    Ok(())
}

#[test]
fn a_stop_before_a_run_ends_that_run_only() {
    let mut sim = with(&[(1, last("a"))]);
    sim.stop();
    assert_eq!((sim.run_until(9, |_, _| Ok(())), sim.now()), (Ok(Halt::Stopped), 0));
    assert_eq!(rest(&mut sim), ["a"]);
}

#[test]
fn a_stop_under_step_ends_the_next_step_or_run() {
    let mut sim = with(&[(1, last("a")), (2, last("b")), (3, last("c"))]);
    while sim.step(stop).unwrap() {}
    assert_eq!((sim.now(), sim.is_stopping()), (1, false));
    assert_eq!((sim.step(stop), sim.is_stopping()), (Ok(true), true));
    assert_eq!(sim.run(|_, _| Ok(())), Ok(Halt::Stopped));
    assert_eq!(rest(&mut sim), ["c"]);
}

#[test]
fn a_stop_does_not_outlive_the_error_that_ended_its_run() {
    let mut sim = with(&[(1, last("a")), (2, last("b"))]);
    sim.run(|scheduler, event| stop(scheduler, event).and(Err(Error::other("")))).unwrap_err();
    assert_eq!(rest(&mut sim), ["b"]);
}

#[test]
fn an_event_at_infinity_never_happens() {
    let mut sim = Simulator::new();
    sim.schedule_in(3.0, last("soon")).unwrap();
    sim.schedule_in(NEVER, last("never")).unwrap();
    let mut bounded = sim.clone();
    assert_eq!((rest(&mut sim), sim.now()), (vec!["soon"], 3.0));
    assert_eq!((sim.step(|_, _| Ok(())), sim.agenda().len()), (Ok(false), 1));
    assert_eq!((times_until(&mut bounded, NEVER), bounded.now()), (vec![3.0], 3.0));
}

#[test]
fn an_event_can_be_moved_to_infinity_and_back() {
    let mut sim = Simulator::new();
    let handle = sim.schedule_at(1.0, last("a")).unwrap();
    sim.reschedule_in(handle, NEVER).unwrap();
    assert!(rest(&mut sim).is_empty());
    sim.reschedule_at(handle, 2.0).unwrap();
    assert_eq!(rest(&mut sim), ["a"]);
}

#[test]
fn periodic_reports_do_not_keep_a_run_alive() {
    let mut sim = with(&[(5, last("real"))]);
    sim.schedule_every(2, last("report a")).unwrap();
    sim.schedule_every(3, last("report b")).unwrap();
    assert_eq!((rest(&mut sim), sim.now()), (vec!["report a", "report b", "report a", "real"], 5));
    assert_eq!(sim.step(|_, _| Ok(())), Ok(false));

    // A bound moves the clock, so what lies before it happens.
    assert_eq!(times_until(&mut sim, 8), [6, 6, 8]);
    assert_eq!(sim.run_until(9, |_, _| Ok(())), Ok(Halt::Empty));
}

#[test]
fn however_background_events_leave_the_others_still_run() {
    type Way = fn(&mut Simulator<f64>, &mut Reusable<Named>);
    let ways: [Way; 5] = [
        |sim, report| report.cancel(sim).unwrap(),
        |sim, _| assert_eq!(sim.cancel_where(|event| event.payload.0 == "report").len(), 1),
        |sim, _| sim.clear(),
        |sim, _| assert_eq!(times_until(sim, 1.0), [1.0]),
        |sim, report| report.reschedule_at(sim, NEVER).unwrap(),
    ];
    for way in ways {
        let (mut sim, mut report) = (Simulator::new(), Reusable::new(last("report")));
        report.schedule_at(&mut sim, 1.0).unwrap();
        way(&mut sim, &mut report);
        sim.schedule_at(2.0, last("real")).unwrap();
        sim.schedule_at(3.0, last("report late")).unwrap();
        assert_eq!(rest(&mut sim), ["real"]);
    }
}

#[test]
fn a_resumed_agenda_keeps_its_background_events_in_the_background() {
    let agenda = with(&[(1, last("real")), (2, last("report"))]).agenda().clone();
    assert_eq!(rest(&mut Simulator::resume(0, agenda).unwrap()), ["real"]);
}

#[test]
fn a_handler_can_cancel_by_predicate_and_clear() {
    let mut sim = with(&[(1, last("a")), (4, last("x")), (3, last("b")), (2, last("x"))]);
    let stepped = sim.step(|scheduler, _| {
        let cancelled = scheduler.cancel_where(|event| event.payload.0 == "x");
        assert!(cancelled.iter().map(|event| event.time).eq([2, 4]));
        scheduler.schedule_every(5, last("tick")).map(drop)
    });
    assert_eq!(stepped, Ok(true));
    let halt = sim.run(|scheduler, _| {
        scheduler.clear();
        Ok(())
    });
    assert_eq!((halt, sim.now()), (Ok(Halt::Empty), 3));
}

#[test]
fn a_run_to_the_longest_duration_is_a_plain_run() {
    let second = Duration::from_secs(1);
    let mut sim = with(&[(second, last("work")), (2 * second, last("report"))]);
    assert_eq!(times_until(&mut sim, Duration::MAX), [second]);
    assert_eq!(sim.run_before(Duration::MAX, |_, _| Ok(())), Ok(Halt::Empty));
    assert_eq!((sim.now(), sim.agenda().len()), (second, 1));
}
