//! Keys sort as times do, and give the times back.

use std::cmp::Reverse;
use std::time::Duration;

use soonest_core::backend::is_due;
use soonest_core::{Time, TimeError};

/// `times` must ascend and end at the latest time.
fn assert_keys_ascend<K: Time + PartialEq>(times: &[K]) {
    let keys: Vec<u64> = times.iter().map(|time| time.to_key().unwrap()).collect();
    assert!(keys.is_sorted_by(|a, b| a < b), "{times:?} have keys {keys:?}");
    assert_eq!(keys.into_iter().map(K::from_key).collect::<Vec<_>>(), times);
    assert_eq!(times.last(), Some(&K::MAX));
}

#[test]
fn integer_keys_ascend() {
    macro_rules! check {
        (unsigned $($unsigned:ident)*; signed $($signed:ident)*) => {
            $(assert_keys_ascend(&[0, 1, $unsigned::MAX / 2 + 1, $unsigned::MAX]);)*
            $(assert_keys_ascend(&[$signed::MIN, -1, 0, 1, $signed::MAX]);)*
        };
    }
    check!(unsigned u8 u16 u32 u64 usize; signed i8 i16 i32 i64 isize);
}

#[test]
fn float_keys_ascend_from_infinity_to_infinity() {
    macro_rules! check {
        ($($float:ident)*) => {$(
            let tiny = $float::from_bits(1);
            let (low, high) = ($float::NEG_INFINITY, $float::INFINITY);
            assert_keys_ascend(&[low, $float::MIN, -1.5, -tiny, 0.0, tiny, 1.5, $float::MAX, high]);
            assert_eq!((-0.0 as $float).to_key(), (0.0 as $float).to_key());
            assert_eq!($float::NAN.to_key(), Err(TimeError::NotANumber));
            assert_eq!((-$float::NAN).to_key(), Err(TimeError::NotANumber));
        )*};
    }
    check!(f32 f64);
}

#[test]
fn durations_end_at_the_last_nanosecond() {
    let last = Duration::from_nanos(u64::MAX);
    assert_keys_ascend(&[Duration::ZERO, Duration::from_nanos(1), Duration::from_secs(1), last]);
    assert_eq!((last + Duration::from_nanos(1)).to_key(), Err(TimeError::TooLate));
}

#[test]
fn reversed_keys_ascend_as_the_times_fall() {
    assert_keys_ascend(&[255, 1, 0_u8].map(Reverse));
    assert_keys_ascend(&[i32::MAX, 0, -1, i32::MIN].map(Reverse));
    assert_keys_ascend(&[f32::INFINITY, 0.5, 0.0, -0.5, f32::NEG_INFINITY].map(Reverse));
    assert_keys_ascend(&[Duration::from_nanos(u64::MAX), Duration::ZERO].map(Reverse));
    assert_eq!(Reverse(f64::NAN).to_key(), Err(TimeError::NotANumber));
    assert_eq!(Reverse(Duration::MAX).to_key(), Err(TimeError::TooEarly));
}

/// Checkpoints store keys and kinds, so neither may ever change.
#[test]
fn keys_and_kinds_are_stable() {
    fn stored<K: Time>(time: K) -> (&'static str, u64) {
        (K::kind(), time.to_key().unwrap())
    }
    assert_eq!(stored(7_u16), ("u16", 7));
    assert_eq!(stored(-1_i32), ("i32", (1 << 63) - 1));
    assert_eq!(stored(1_f32), ("f32", 0xbf80_0000));
    assert_eq!(stored(-1_f64), ("f64", 0x400f_ffff_ffff_ffff));
    assert_eq!(stored(Duration::from_micros(2)), ("Duration", 2000));
    assert_eq!(stored(Reverse(7_u16)), ("Reverse<u16>", !7));
    assert_eq!(stored(Reverse(Duration::ZERO)), ("Reverse<Duration>", u64::MAX));
}

#[test]
fn a_kind_is_the_name_without_its_module() {
    #[derive(Clone, Copy, Debug)]
    struct Ticks<const HERTZ: u32>(u64);

    impl<const HERTZ: u32> Time for Ticks<HERTZ> {
        const MAX: Self = Self(u64::MAX);

        fn to_key(self) -> Result<u64, TimeError> {
            Ok(self.0)
        }

        fn from_key(key: u64) -> Self {
            Self(key)
        }
    }
    assert_eq!(Ticks::<50>::kind(), "Ticks<50>");
}

#[test]
fn everything_is_due_past_the_limit_and_nothing_at_nan() {
    assert!(is_due(5, 5) && is_due(4, 5) && !is_due(6, 5));
    assert!(is_due(<Duration as Time>::MAX, Duration::MAX));
    assert!(!is_due(f64::NEG_INFINITY, f64::NAN));
}
