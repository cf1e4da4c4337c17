//! Delays that are too small for a float clock.

use soonest_core::{Time, TimeError};
use soonest_sim::ErrorKind::{InThePast, Stalled};
use soonest_sim::{Halt, Reusable, SimTime};

use crate::{assert_fails, last, starting_at, times_until};

/// From here on, an `f32` moves in steps of 1/32.
const COARSE: f32 = 262_144.0;
const STUCK: &str = "cannot schedule tick: steps of 0.01 do not move the clock from 262144.0";

#[test]
fn a_negative_delay_is_in_the_past_however_small() {
    let mut sim = starting_at(COARSE);
    let message = "cannot schedule x: the delay -0.005 is negative";
    assert_fails(sim.schedule_in(-0.005, last("x")), InThePast, message);
    let mut reusable = Reusable::new(last("x"));
    assert_fails(reusable.schedule_in(&mut sim, -0.005), InThePast, message);

    reusable.schedule_in(&mut sim, -0.0).unwrap();
    let handle = sim.agenda().first_handle().unwrap();
    let message = "cannot move x: the delay -0.005 is negative";
    assert_fails(sim.reschedule_in(handle, -0.005), InThePast, message);
    assert_fails(reusable.reschedule_in(&mut sim, -0.005), InThePast, message);
}

#[test]
fn a_tick_that_no_longer_moves_the_clock_is_an_error_also_while_the_agenda_grows() {
    for others in [0, 2] {
        let (mut sim, mut ticks) = (starting_at(COARSE), 0);
        sim.schedule_in(0.01, last("tick")).unwrap();
        let halt = sim.run(|scheduler, tick| {
            ticks += 1;
            assert!(ticks < 10_000, "the loop goes on");
            (0..others).try_for_each(|_| scheduler.schedule_in(5.0, last("later")).map(drop))?;
            scheduler.schedule_in(0.01, tick).map(drop)
        });
        assert_fails(halt, Stalled, STUCK);
    }
}

#[test]
fn a_tiny_delay_now_and_then_is_no_error_and_nor_are_delays_of_zero() {
    for delays in [[0.01, 1.0], [0.0, 0.0]] {
        let (mut sim, mut delays) = (starting_at(COARSE), delays.into_iter().cycle().take(10_000));
        sim.schedule_in(0.0, last("tick")).unwrap();
        let halt = sim.run(|scheduler, tick| {
            delays.next().map_or(Ok(()), |delay| scheduler.schedule_in(delay, tick).map(drop))
        });
        assert_eq!((halt, delays.next()), (Ok(Halt::Empty), None));
    }
}

#[test]
fn a_crowd_of_events_may_each_lose_a_delay() {
    let (mut sim, mut replies) = (starting_at(COARSE), 0);
    (0..5_000).for_each(|_| _ = sim.schedule_in(0.01, last("call")).unwrap());
    let halt = sim.run(|scheduler, event| {
        match event.0 {
            "call" => _ = scheduler.schedule_in(0.01, last("reply"))?,
            _ => replies += 1,
        }
        Ok(())
    });
    assert_eq!((halt, replies), (Ok(Halt::Empty), 5_000));
}

#[test]
fn a_period_that_the_clock_cannot_keep_is_an_error_at_once_or_when_it_gets_there() {
    assert_eq!(starting_at(COARSE).schedule_every(0.01, last("tick")).unwrap_err().kind(), Stalled);

    let mut sim = starting_at(131_000_f32);
    let tick = sim.schedule_every(0.01, last("tick")).unwrap();
    assert_eq!(sim.run_until(COARSE, |_, _| Ok(())).unwrap_err().kind(), Stalled);
    assert!((131_071.0..131_073.0).contains(&sim.now()), "{}", sim.now());
    assert_eq!(sim.cancel(tick), Some(last("tick")));
}

/// A type that has only the methods that a clock must have.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Seconds(f64);

impl Time for Seconds {
    const MAX: Self = Self(f64::INFINITY);

    fn to_key(self) -> Result<u64, TimeError> {
        self.0.to_key()
    }

    fn from_key(key: u64) -> Self {
        Self(f64::from_key(key))
    }
}

impl SimTime for Seconds {
    const ZERO: Self = Self(0.0);

    fn after(self, delay: Self) -> Option<Self> {
        Some(Self(self.0 + delay.0))
    }
}

#[test]
fn a_wrapper_of_a_float_is_treated_as_the_float_is() {
    let mut sim = starting_at(Seconds(0.0));
    let tick = sim.schedule_every(Seconds(0.01), last("tick")).unwrap();
    assert_eq!(times_until(&mut sim, Seconds(1.0)).len(), 100);
    assert_eq!(sim.schedule_in(Seconds(-1e-30), last("x")).unwrap_err().kind(), InThePast);
    sim.reschedule_at(tick, Seconds::MAX).unwrap();
    assert_eq!((sim.step(|_, _| Ok(())), sim.now()), (Ok(false), Seconds(1.0)));
}
