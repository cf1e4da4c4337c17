//! The arithmetic that a clock needs of a type of time.

use core::cmp::Ordering;
use core::time::Duration;

use soonest_core::Time;

use crate::decimal;

/// A [`Time`] that a clock can run on. A delay has the same type.
pub trait SimTime: Time {
    /// Where the clock starts.
    const ZERO: Self;

    /// The time `delay` after this one, or `None` if that overflows.
    fn after(self, delay: Self) -> Option<Self>;

    /// The time `count` periods after this one, or `None` if that overflows.
    ///
    /// By default the period is multiplied by doubling, in O(log count) calls of
    /// [`after`](Self::after).
    ///
    /// ```
    /// use soonest::sim::SimTime;
    ///
    /// assert_eq!(0.0_f64.after_periods(0.01, 100), Some(1.0));
    /// assert_eq!(5_u8.after_periods(10, 26), None);
    /// ```
    fn after_periods(self, period: Self, count: u64) -> Option<Self> {
        let mut total = Self::ZERO;
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            total = total.after(total)?;
            if count >> bit & 1 == 1 {
                total = total.after(period)?;
            }
        }
        self.after(total)
    }

    /// The time of tick `count` of a periodic event that starts at this time.
    ///
    /// By default that is [`after_periods`](Self::after_periods). Floats take a start and a period that
    /// are short decimals to be those decimals, and give the float that is nearest to the exact sum.
    ///
    /// ```
    /// use soonest::sim::SimTime;
    ///
    /// assert_eq!(0.0_f64.after_periods(0.1, 3), Some(0.30000000000000004));
    /// assert_eq!(0.0_f64.nth_tick(0.1, 3), Some(0.3));
    /// ```
    #[inline]
    fn nth_tick(self, period: Self, count: u64) -> Option<Self> {
        self.after_periods(period, count)
    }

    /// Whether this time means "never", as a float's infinity does. The clock does not get there.
    ///
    /// By default that is true of [`MAX`](Time::MAX), if adding it to itself changes nothing.
    ///
    /// ```
    /// use soonest::sim::SimTime;
    ///
    /// assert!(f64::INFINITY.is_never() && !f64::MAX.is_never() && !u64::MAX.is_never());
    /// ```
    #[inline]
    fn is_never(self) -> bool {
        let is_max = |time: Self| time.to_key() == Self::MAX.to_key();
        Self::MAX.after(Self::MAX).is_some_and(is_max) && is_max(self)
    }

    /// Compares as the keys do, and gives `None` if either time has none. Floats have a faster way.
    #[doc(hidden)]
    #[inline]
    fn compare_keys(self, other: Self) -> Option<Ordering> {
        Some(self.to_key().ok()?.cmp(&other.to_key().ok()?))
    }
}

macro_rules! integer_time {
    ($($int:ident)*) => {$(
        impl SimTime for $int {
            const ZERO: Self = 0;

            #[inline]
            fn after(self, delay: Self) -> Option<Self> {
                self.checked_add(delay)
            }

            #[inline]
            fn after_periods(self, period: Self, count: u64) -> Option<Self> {
                let total = (period as i128).checked_mul(count.into())?;
                total.checked_add(self as i128)?.try_into().ok()
            }
        }
    )*};
}

integer_time!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl SimTime for Duration {
    const ZERO: Self = Duration::ZERO;

    #[inline]
    fn after(self, delay: Self) -> Option<Self> {
        self.checked_add(delay)
    }

    /// No event can be that late, so this matters only to the bound of a run.
    #[inline]
    fn is_never(self) -> bool {
        self == Duration::MAX
    }
}

macro_rules! float_time {
    ($($float:ident, $widen:path;)*) => {$(
        /// An infinite delay means "never", but two finite numbers whose sum is infinite overflow.
        impl SimTime for $float {
            const ZERO: Self = 0.0;

            #[inline]
            fn after(self, delay: Self) -> Option<Self> {
                let time = self + delay;
                (!time.is_infinite() || self.is_infinite() || delay.is_infinite()).then_some(time)
            }

            #[inline]
            fn after_periods(self, period: Self, count: u64) -> Option<Self> {
                // Zero times an infinite period would be NaN. An `f32` cannot hold every count.
                let total = if count == 0 { 0.0 } else { f64::from(period) * count as f64 };
                let time = (f64::from(self) + total) as Self;
                (!time.is_infinite() || self.is_infinite() || period.is_infinite()).then_some(time)
            }

            #[inline]
            fn nth_tick(self, period: Self, count: u64) -> Option<Self> {
                match decimal::nth_tick($widen(self), $widen(period), count) {
                    Some(tick) => Some(tick as Self),
                    None => self.after_periods(period, count),
                }
            }

            #[inline]
            fn is_never(self) -> bool {
                self == Self::INFINITY
            }

            #[inline]
            fn compare_keys(self, other: Self) -> Option<Ordering> {
                self.partial_cmp(&other)
            }
        }
    )*};
}

float_time! {
    f32, decimal::widen;
    f64, f64::from;
}

/// Whether `time` is before `other`. It is not if either has no key, as NaN has none.
#[inline]
pub(crate) fn is_before<K: SimTime>(time: K, other: K) -> bool {
    time.compare_keys(other) == Some(Ordering::Less)
}

/// Whether the two are one time. They are not if either has no key.
#[inline]
pub(crate) fn is_same<K: SimTime>(time: K, other: K) -> bool {
    time.compare_keys(other) == Some(Ordering::Equal)
}
