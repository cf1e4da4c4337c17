//! Sums of floats that stand for short decimals.
//!
//! The float 0.1 is a little more than a tenth, so three times that is past 0.3. But whole numbers
//! below 2^53 add up exactly, and a division rounds to the nearest float. So decimals are counted in
//! units of their last place, and divided only at the end.

/// An `f64` holds each of these exactly.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// The float nearest to `start + count × period`, if both are decimals and the three fit in 14 digits.
#[inline]
pub(crate) fn nth_tick(start: f64, period: f64, count: u64) -> Option<f64> {
    let span = period * count as f64;
    let scale = scale_for(start.abs().max(period).max((start + span).abs()), 14)?;
    let units = |value: f64| Some(round(value * scale)).filter(|units| units / scale == value);
    Some((units(period)? * count as f64 + units(start)?) / scale)
}

/// The decimal of up to six digits that an `f32` stands for, or else its exact value.
#[inline]
pub(crate) fn widen(value: f32) -> f64 {
    let exact = f64::from(value);
    let decimal = scale_for(exact.abs(), 6).map(|scale| round(exact * scale) / scale);
    decimal.filter(|&decimal| decimal as f32 == value).unwrap_or(exact)
}

/// The power of ten that gives a number this many digits before the point, or one more.
#[inline]
fn scale_for(magnitude: f64, digits: i32) -> Option<f64> {
    let binary_exponent = (magnitude.to_bits() >> 52) as i32 - 1023;
    // 1233 / 4096 is the decimal logarithm of two. The number is at least ten to this power.
    let exponent = (binary_exponent * 1233) >> 12;
    let places = usize::try_from(digits - 1 - exponent).ok()?;
    Some(POWERS_OF_TEN[places.min(POWERS_OF_TEN.len() - 1)])
}

/// `f64::round` needs `std`. The number is far within the range of an `i64`.
#[inline]
fn round(number: f64) -> f64 {
    (number + 0.5_f64.copysign(number)) as i64 as f64
}
