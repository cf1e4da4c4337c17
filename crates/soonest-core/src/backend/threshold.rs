//! Thresholds that tests can shrink, so that a few events take a backend down its rare paths.

/// A threshold, or its value in one of three shrunk sets: `threshold!(real, [tiny, small, skewed])`.
///
/// The compiler flag `--cfg soonest_thresholds="small"` names a set. Without it, the unit tests of the
/// calling crate get `tiny`, and all else gets `real`. Nothing else in a user's build changes them.
///
/// | Set | Its values |
/// |---|---|
/// | `tiny` | The least that work. |
/// | `small` | About an eighth of the real ones, in the same ratios. |
/// | `skewed` | Small, with the real ratios turned around. |
#[doc(hidden)]
#[macro_export]
macro_rules! threshold {
    ($real:expr, [$tiny:expr, $small:expr, $skewed:expr]) => {
        if cfg!(soonest_thresholds = "small") {
            $small
        } else if cfg!(soonest_thresholds = "skewed") {
            $skewed
        } else if cfg!(any(soonest_thresholds = "tiny", test)) {
            $tiny
        } else {
            $real
        }
    };
}
