//! The keys of `Instant` and `SystemTime`.

use std::cmp::Reverse;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use soonest_core::backend::is_due;
use soonest_core::{Reversible, Time, TimeError};

const YEAR: Duration = Duration::from_secs(31_557_600);

/// The finest step that every system's dates have.
const TICK: Duration = Duration::from_nanos(100);

fn assert_keys_ascend<K: Time + PartialEq>(times: &[K]) {
    let keys: Vec<u64> = times.iter().map(|time| time.to_key().unwrap()).collect();
    assert!(keys.is_sorted_by(|a, b| a < b), "{times:?} have keys {keys:?}");
    assert_eq!(keys.into_iter().map(K::from_key).collect::<Vec<_>>(), times);
}

#[test]
fn instants_come_back_exactly_also_from_before_the_first_use() {
    let (before, nanosecond) = (Instant::now(), Duration::from_nanos(1));
    let (earliest, latest) = (Instant::earliest(), Instant::latest());
    let now = Instant::now() + TICK;
    let ahead = [now, now + nanosecond, now + 292 * YEAR, latest - nanosecond, latest];
    assert_keys_ascend(&[earliest, earliest + nanosecond, before - nanosecond, before]);
    assert_keys_ascend(&[&[before][..], &ahead].concat());
    assert_eq!((latest + nanosecond).to_key(), Err(TimeError::TooLate));
    assert_eq!((now + 1000 * YEAR).to_key(), Err(TimeError::TooLate));
    assert!(is_due(latest, now + 1000 * YEAR));
    // Where the system can express an earlier one, the range reaches as far back as ahead.
    if let Some(earlier) = earliest.checked_sub(nanosecond) {
        assert_eq!(earlier.to_key(), Err(TimeError::TooEarly));
        assert!(now - earliest > 292 * YEAR);
    }
}

#[test]
fn dates_come_back_exactly_from_1677_to_2262() {
    let (earliest, latest) = (SystemTime::earliest(), SystemTime::latest());
    let [before, after] = [UNIX_EPOCH - TICK, UNIX_EPOCH + TICK];
    assert_keys_ascend(&[earliest, UNIX_EPOCH - 292 * YEAR, before, UNIX_EPOCH, after]);
    assert_keys_ascend(&[after, SystemTime::now(), UNIX_EPOCH + 292 * YEAR, latest]);
    assert_eq!((earliest - TICK).to_key(), Err(TimeError::TooEarly));
    assert_eq!((latest + TICK).to_key(), Err(TimeError::TooLate));
    assert_eq!((latest + 1000 * YEAR).to_key(), Err(TimeError::TooLate));
    assert_eq!(Reverse(latest + TICK).to_key(), Err(TimeError::TooEarly));
    assert_eq!(Reverse(earliest - TICK).to_key(), Err(TimeError::TooLate));
}

/// Checkpoints store keys and kinds, so neither may ever change.
#[test]
fn the_keys_and_kinds_of_dates_are_stable() {
    assert_eq!((UNIX_EPOCH + TICK).to_key(), Ok((1 << 63) + 100));
    assert_eq!(Reverse(UNIX_EPOCH).to_key(), Ok((1 << 63) - 1));
    assert_eq!(SystemTime::kind(), "SystemTime");
    assert_eq!(Reverse::<SystemTime>::kind(), "Reverse<SystemTime>");
}
