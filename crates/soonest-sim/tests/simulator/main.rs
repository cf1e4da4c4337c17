//! The clock, the order, the bounds and the errors.

#[cfg(feature = "serde")]
mod checkpoints;
mod endings;
mod float_clocks;
mod periodic;

use std::time::Duration;

use soonest_agenda::{Agenda, Ticket};
use soonest_heap::HeapQueue;
use soonest_sim::{Error, ErrorKind, Halt, Result, Reusable, SimEvent, SimTime};

type Simulator<K = u64> = soonest_sim::Simulator<Named, HeapQueue<Ticket, K>>;
type Scheduler<K = u64> = soonest_sim::Scheduler<Named, HeapQueue<Ticket, K>>;

/// A name and an ordinal. Reports are background events.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Named(&'static str, u32);

impl SimEvent for Named {
    fn ordinal(&self) -> u32 {
        self.1
    }

    fn is_background(&self) -> bool {
        self.0.starts_with("report")
    }

    fn name(&self) -> impl std::fmt::Display {
        self.0
    }
}

const fn last(name: &'static str) -> Named {
    Named(name, u32::MAX)
}

fn with<K: SimTime>(events: &[(K, Named)]) -> Simulator<K> {
    let mut sim = Simulator::new();
    events.iter().for_each(|&(time, event)| _ = sim.schedule_at(time, event).unwrap());
    sim
}

/// The names of the events that are left, as a run handles them.
fn rest<K: SimTime>(sim: &mut Simulator<K>) -> Vec<&'static str> {
    let mut names = Vec::new();
    let halt = sim.run(|_, event| {
        names.push(event.0);
        Ok(())
    });
    assert_eq!(halt, Ok(Halt::Empty));
    names
}

/// The times of the events that a run to `bound` handles.
fn times_until<K: SimTime>(sim: &mut Simulator<K>, bound: K) -> Vec<K> {
    let mut times = Vec::new();
    let halt = sim.run_until(bound, |scheduler, _| {
        times.push(scheduler.now());
        Ok(())
    });
    halt.unwrap();
    times
}

fn starting_at<K: SimTime>(now: K) -> Simulator<K> {
    Simulator::resume(now, Agenda::new()).unwrap()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, message: &str) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (kind, message));
}

#[test]
fn simultaneous_events_go_by_ordinal_then_by_scheduling() {
    let mut sim = with(&[(5, last("d")), (5, Named("b", 1)), (5, Named("c", 1)), (4, last("a"))]);
    assert_eq!(rest(&mut sim), ["a", "b", "c", "d"]);
    assert_eq!(sim.now(), 5);
}

#[test]
fn run_until_runs_all_at_the_bound_and_leaves_the_clock_there() {
    let mut sim = with(&[(7, last("a")), (7, last("b")), (8, last("after"))]);
    let mut count = 0;
    let halt = sim.run_until(7, |scheduler, event| {
        count += 1;
        if event.0 == "b" {
            scheduler.schedule_in(0, last("at once"))?;
        }
        Ok(())
    });
    assert_eq!((halt, count, sim.now()), (Ok(Halt::Bound), 3, 7));
    assert_eq!((sim.run_until(20, |_, _| Ok(())), sim.now()), (Ok(Halt::Empty), 20));
}

#[test]
fn run_before_leaves_those_at_the_bound() {
    let mut sim = with(&[(6.5, last("before")), (7.0, last("at"))]);
    assert_eq!((sim.run_before(7.0, |_, _| Ok(())), sim.now()), (Ok(Halt::Bound), 7.0));
    assert_eq!(rest(&mut sim), ["at"]);
}

#[test]
fn a_bound_in_the_past_or_at_nan_runs_nothing() {
    let mut sim = with(&[(3.0, last("a")), (4.0, last("b"))]);
    assert_eq!(sim.step(|_, _| Ok(())), Ok(true));
    let past = "cannot run to the bound: 2.0 is before the clock, 3.0";
    assert_fails(sim.run_until(2.0, |_, _| Ok(())), ErrorKind::InThePast, past);
    let nan = "cannot run to NaN: the time is not a number";
    assert_fails(sim.run_before(f64::NAN, |_, _| Ok(())), ErrorKind::Refused, nan);
    assert_eq!(rest(&mut sim), ["b"]);
    assert_eq!(sim.step(|_, _| Ok(())), Ok(false));
}

#[test]
fn the_clock_does_not_move_to_a_cancelled_event() {
    let mut sim = with(&[(3, last("a"))]);
    let handle = sim.schedule_at(9, last("cancelled")).unwrap();
    assert_eq!(sim.cancel(handle), Some(last("cancelled")));
    assert_eq!((rest(&mut sim), sim.now()), (vec!["a"], 3));
}

#[test]
fn a_handler_can_cancel_or_move_an_event_of_its_own_time() {
    let mut sim = with(&[(3, last("first"))]);
    let [cancelled, moved, _] = ["b", "c", "d"].map(|name| sim.schedule_at(3, last(name)).unwrap());
    let stepped = sim.step(|scheduler, _| {
        scheduler.cancel(cancelled);
        scheduler.reschedule_in(moved, 0)
    });
    assert_eq!((stepped, rest(&mut sim)), (Ok(true), vec!["d", "c"]));
}

#[test]
fn a_stopped_run_keeps_the_clock_at_its_event_and_can_go_on() {
    let mut sim = with(&[(1, last("a")), (1, last("b"))]);
    let halt = sim.run_until(9, |scheduler, _| {
        scheduler.stop();
        Ok(())
    });
    assert_eq!((halt, sim.now()), (Ok(Halt::Stopped), 1));
    assert_eq!(rest(&mut sim), ["b"]);
}

#[test]
fn scheduling_in_the_past_ends_the_run_and_names_the_event_and_both_times() {
    let mut sim = with(&[(10, last("a"))]);
    let later = sim.schedule_at(20, last("b")).unwrap();
    let halt = sim.run(|scheduler, _| scheduler.schedule_at(9, last("echo")).map(drop));
    assert_fails(halt, ErrorKind::InThePast, "cannot schedule echo: 9 is before the clock, 10");
    let moved = sim.reschedule_at(later, 9);
    assert_fails(moved, ErrorKind::InThePast, "cannot move b: 9 is before the clock, 10");
    assert_eq!((rest(&mut sim), sim.now()), (vec!["b"], 20));
    let gone = "cannot move event #1: it is not scheduled";
    assert_fails(sim.reschedule_at(later, 30), ErrorKind::NotScheduled, gone);
    assert_fails(sim.reschedule_in(later, 30), ErrorKind::NotScheduled, gone);
}

fn schedule_from<K: SimTime>(now: K, delay: K) -> Result {
    starting_at(now).schedule_in(delay, last("x")).map(drop)
}

#[test]
fn a_delay_is_never_wrapped_or_clamped() {
    use ErrorKind::{InThePast, Overflow, Refused};
    assert_fails(schedule_from(200u8, 56), Overflow, "cannot schedule x: 200 plus 56 overflows");
    assert_eq!(schedule_from(200u8, 55), Ok(()));
    assert_eq!(schedule_from(1.0, f64::INFINITY), Ok(()));
    assert_eq!(schedule_from(f64::INFINITY, 1.0), Ok(()));
    let kind = |result: Result| result.unwrap_err().kind();
    assert_eq!(kind(schedule_from(f64::MAX, f64::MAX)), Overflow);
    assert_eq!(kind(schedule_from(-5, -1)), InThePast);
    assert_eq!(kind(schedule_from(Duration::from_secs(1), Duration::MAX)), Overflow);
    assert_eq!(kind(schedule_from(Duration::ZERO, Duration::MAX)), Refused);
    let nan = "cannot schedule x: time NaN is not a number";
    assert_fails(schedule_from(1.0, f64::NAN), Refused, nan);
}

#[test]
fn a_reusable_event_is_scheduled_at_most_once_at_a_time() {
    use ErrorKind::{AlreadyScheduled, NotScheduled};
    let mut sim = Simulator::<u64>::new();
    let mut budget = Reusable::new(last("budget"));
    let unscheduled = "cannot cancel budget: it is not scheduled";
    assert_fails(budget.cancel(&mut sim), NotScheduled, unscheduled);

    budget.schedule_in(&mut sim, 4).unwrap();
    let twice = "cannot schedule budget: it is already scheduled, at 4";
    assert_fails(budget.schedule_at(&mut sim, 5), AlreadyScheduled, twice);
    budget.reschedule_at(&mut sim, 6).unwrap();
    sim.step(|scheduler, _| budget.schedule_in(scheduler, 2)).unwrap();
    assert_eq!(budget.time(&sim), Some(8));

    budget.cancel(&mut sim).unwrap();
    assert_fails(budget.cancel(&mut sim), NotScheduled, unscheduled);
    let moved = budget.reschedule_at(&mut sim, 9);
    assert_fails(moved, NotScheduled, "cannot move budget: it is not scheduled");
}

#[test]
fn an_observer_sees_time_ordinal_and_name() {
    let mut seen = Vec::new();
    let mut sim = with(&[(2, Named("b", 7)), (1, last("a"))])
        .observe(|event| seen.push((event.time, event.ordinal, event.name().to_string())));
    sim.run(|_, _| Ok(())).unwrap();
    assert_eq!(seen, [(1, u32::MAX, "a".into()), (2, 7, "b".into())]);
}

#[test]
fn a_handlers_own_error_ends_the_run() {
    let mut sim = with(&[(1, last("a")), (2, last("b"))]);
    assert_fails(sim.run(|_, _| Err(Error::other("no seats"))), ErrorKind::Other, "no seats");
    assert_eq!(rest(&mut sim), ["b"]);
}

#[test]
fn a_simulator_resumes_only_with_its_events_ahead_of_the_clock() {
    let agenda = with(&[(5, last("a"))]).agenda().clone();
    let late = "cannot resume with a: 5 is before the clock, 6";
    assert_fails(Simulator::resume(6, agenda.clone()), ErrorKind::InThePast, late);
    assert_eq!(rest(&mut Simulator::resume(5, agenda).unwrap()), ["a"]);
}

#[test]
fn a_handlers_own_type_of_error_carries_its_failures_and_the_simulators() {
    #[derive(Debug, PartialEq)]
    enum Failure {
        NoSeats,
        Simulator(ErrorKind),
    }

    impl From<Error> for Failure {
        fn from(error: Error) -> Self {
            Self::Simulator(error.kind())
        }
    }

    fn handle(scheduler: &mut Scheduler, event: Named) -> Result<(), Failure> {
        match event.0 {
            "full" => Err(Failure::NoSeats),
            _ => Ok(scheduler.schedule_at(0, event).map(drop)?),
        }
    }

    let mut sim = with(&[(1, last("full")), (2, last("echo")), (3, last("full"))]);
    assert_eq!(sim.try_run(handle), Err(Failure::NoSeats));
    assert_eq!(sim.try_step(handle), Err(Failure::Simulator(ErrorKind::InThePast)));
    assert_eq!(sim.try_run_until(0, handle), Err(Failure::Simulator(ErrorKind::InThePast)));
    assert_eq!(sim.try_run_before(3, handle), Ok(Halt::Bound));
    assert_eq!(sim.try_run_until(3, handle), Err(Failure::NoSeats));
}

#[test]
fn a_move_that_overflows_is_called_a_move() {
    let mut sim = starting_at(200u8);
    let handle = sim.schedule_in(1, last("x")).unwrap();
    let message = "cannot move x: 200 plus 56 overflows";
    assert_fails(sim.reschedule_in(handle, 56), ErrorKind::Overflow, message);
}
