//! Thresholds that tests can shrink, so that a few events take a backend down its rare paths.

/// A threshold, or its value in one of three shrunk sets: `threshold!(real, [tiny, small, skewed])`.
///
/// The environment variable `SOONEST_THRESHOLDS` names the set when the caller is compiled. Without
/// it, a crate's unit tests get `tiny` and all else gets `real`.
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
        match option_env!("SOONEST_THRESHOLDS") {
            None if cfg!(test) => $tiny,
            None => $real,
            Some(set) => match set.as_bytes() {
                b"real" => $real,
                b"tiny" => $tiny,
                b"small" => $small,
                b"skewed" => $skewed,
                _ => panic!("SOONEST_THRESHOLDS is real, tiny, small or skewed"),
            },
        }
    };
}
