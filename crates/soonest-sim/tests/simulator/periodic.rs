//! Tick k of a periodic event is at its start plus k periods.

use std::fmt::Debug;
use std::iter;
use std::str::FromStr;
use std::time::Duration;

use soonest_sim::ErrorKind::{InThePast, Overflow, Refused, Stalled};
use soonest_sim::{Error, Halt, SimTime};

use crate::{Simulator, assert_fails, last, rest, starting_at, times_until};

fn ticks<K: SimTime>(start: K, period: K, bound: K) -> Vec<K> {
    let mut sim = starting_at(start);
    sim.schedule_every(period, last("tick")).unwrap();
    times_until(&mut sim, bound)
}

#[test]
fn a_hundred_periods_of_a_hundredth_reach_one() {
    let expected: Vec<_> = (1..=100).map(|k| f64::from(k) / 100.0).collect();
    assert_eq!(ticks(0.0, 0.01, 1.0), expected);
    assert_eq!(ticks(0.0, 0.01_f32, 1.0).len(), 100);
    let ms = Duration::from_millis;
    assert!(ticks(ms(5), ms(10), ms(1005)).into_iter().eq((1..=100).map(|k| ms(5 + 10 * k))));
}

#[test]
fn no_bound_that_is_a_multiple_of_a_tenth_loses_its_last_tick() {
    for count in 1..=1000_u16 {
        assert_eq!(ticks(0.0, 0.1, f64::from(count) / 10.0).len(), usize::from(count));
        assert_eq!(ticks(0.0, 0.1, f32::from(count) / 10.0).len(), usize::from(count));
    }
}

/// Rust's parser gives the float that is nearest to a decimal.
fn ticks_at_decimals<K: SimTime + FromStr<Err: Debug> + PartialEq>(
    starts: &[i64],
    periods: &[i64],
) {
    for exponent in -12..=0 {
        let decimal = |units: i64| format!("{units}e{exponent}").parse::<K>().unwrap();
        for (&start, &period) in starts.iter().flat_map(|it| iter::repeat(it).zip(periods)) {
            let expected: Vec<_> = (1..=300).map(|k| decimal(start + k * period)).collect();
            assert_eq!(ticks(decimal(start), decimal(period), expected[299]), expected);
        }
    }
}

#[test]
fn a_start_and_a_period_that_are_short_decimals_tick_at_the_floats_nearest_to_the_decimals() {
    ticks_at_decimals::<f32>(&[0, -3, 17, 999_999, 1_000_100], &[1, 7, 25, 3_000, 999_999]);
    ticks_at_decimals::<f64>(&[0, -3, 17, 17_000_000_000_001], &[1, 7, 25, 3_000, 123_456_789_012]);
}

#[test]
fn other_floats_tick_at_the_plain_sums() {
    let (start, period) = (std::f64::consts::PI, 1.0 / 3.0);
    assert!(
        ticks(start, period, 100.0)
            .into_iter()
            .eq((1..=290).map(|k| start + f64::from(k) * period))
    );
}

#[test]
fn the_ticks_end_where_the_type_of_time_does() {
    assert_eq!(ticks(-128_i8, 85, 127), [-43, 42, 127]);
    assert_eq!(ticks(0.0, 2e38_f32, f32::INFINITY), [2e38]);
    let (ages, end) = (Duration::from_nanos(1 << 63), Duration::from_nanos(u64::MAX));
    assert_eq!(ticks(Duration::ZERO, ages, end), [ages]);
}

#[test]
fn an_infinite_period_never_comes_round() {
    let mut sim = Simulator::new();
    sim.schedule_every(f64::INFINITY, last("never")).unwrap();
    sim.schedule_every_from(1.0, f64::INFINITY, last("once")).unwrap();
    assert_eq!(rest(&mut sim), ["once"]);
}

#[test]
fn a_period_must_be_positive() {
    let every = |period| Simulator::new().schedule_every(period, last("x"));
    let zero = "cannot schedule x: steps of 0.0 do not move the clock from 0.0";
    assert_fails(every(0.0), Stalled, zero);
    assert_fails(every(-1.0), InThePast, "cannot schedule x: the delay -1.0 is negative");
    let nan = "cannot schedule x: as a period of NaN, the time is not a number";
    assert_fails(every(f64::NAN), Refused, nan);
    let late = starting_at(200_u8).schedule_every(56, last("x"));
    assert_fails(late, Overflow, "cannot schedule x: 200 plus 56 overflows");
}

#[test]
fn one_handle_moves_and_ends_the_ticks_also_from_their_own_handler() {
    let mut sim = Simulator::new();
    let tick = sim.schedule_every_from(0, 10, last("tick")).unwrap();
    assert_eq!(times_until(&mut sim, 25), [0, 10, 20]);
    sim.reschedule_at(tick, 27).unwrap();
    assert_eq!(times_until(&mut sim, 50), [27, 37, 47]);
    let halt = sim.run(|scheduler, _| {
        assert_eq!(scheduler.cancel(tick), Some(last("tick")));
        Ok(())
    });
    assert_eq!((halt, sim.now()), (Ok(Halt::Empty), 57));
}

#[test]
fn the_ticks_go_on_after_an_error_and_in_a_clone() {
    let mut sim = Simulator::new();
    sim.schedule_every(10, last("tick")).unwrap();
    sim.run(|_, _| Err(Error::other("no seats"))).unwrap_err();
    assert_eq!(times_until(&mut sim.clone(), 30), [20, 30]);
}
