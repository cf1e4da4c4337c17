use core::time::Duration;

use soonest_core::Time;

/// A [`Time`] that a clock can run on. A delay has the same type.
pub trait SimTime: Time {
    /// Where the clock starts.
    const ZERO: Self;

    /// The time `delay` after this one, or `None` if that overflows.
    fn after(self, delay: Self) -> Option<Self>;
}

macro_rules! exact_time {
    ($zero:expr; $($time:ident)*) => {$(
        impl SimTime for $time {
            const ZERO: Self = $zero;

            #[inline]
            fn after(self, delay: Self) -> Option<Self> {
                self.checked_add(delay)
            }
        }
    )*};
}

exact_time!(0; u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
exact_time!(Duration::ZERO; Duration);

macro_rules! float_time {
    ($($float:ident)*) => {$(
        /// An infinite delay means "never", but two finite numbers whose sum is infinite overflow.
        impl SimTime for $float {
            const ZERO: Self = 0.0;

            #[inline]
            fn after(self, delay: Self) -> Option<Self> {
                let time = self + delay;
                (!time.is_infinite() || self.is_infinite() || delay.is_infinite()).then_some(time)
            }
        }
    )*};
}

float_time!(f32 f64);
