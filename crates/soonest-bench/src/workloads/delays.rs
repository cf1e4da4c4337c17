//! Random delays, drawn before the clock starts.

use rand::RngExt;

use super::Rng;

/// A distribution of delays. All but the last have a mean near one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Exponential,
    Uniform,
    Biased,
    Bimodal,
    Triangular,
    /// The whole numbers from zero to nine.
    Ties,
}

impl Shape {
    pub(super) const ALL: [(&str, Self); 6] = [
        ("exponential", Self::Exponential),
        ("uniform", Self::Uniform),
        ("biased", Self::Biased),
        ("bimodal", Self::Bimodal),
        ("triangular", Self::Triangular),
        ("ties", Self::Ties),
    ];

    pub(super) fn draw(self, rng: &mut Rng) -> f64 {
        let u: f64 = rng.random();
        match self {
            Self::Exponential => -(1.0 - u).ln(),
            Self::Uniform => 2.0 * u,
            Self::Biased => 0.9 + 0.2 * u,
            Self::Bimodal => 0.95 * u + if rng.random_bool(0.1) { 9.5 } else { 0.0 },
            Self::Triangular => 1.5 * u.sqrt(),
            Self::Ties => (10.0 * u).floor(),
        }
    }

    /// How far ahead a pending event lies once a hold has run for long. A queue that is filled with
    /// these starts in its steady state: longer delays are pending for longer, and are part-way over.
    pub(super) fn draw_remainder(self, rng: &mut Rng) -> f64 {
        let longest = match self {
            Self::Exponential => return self.draw(rng),
            Self::Uniform | Self::Biased | Self::Triangular => 2.0,
            Self::Bimodal | Self::Ties => 11.0,
        };
        loop {
            let remainder = longest * rng.random::<f64>();
            if remainder < self.draw(rng) {
                return if self == Self::Ties { remainder.ceil() } else { remainder };
            }
        }
    }
}

/// The ticks in a delay of one: so many that `size` events lie from 8 to a million ticks apart.
pub(super) fn tick_scale(size: usize, rng: &mut Rng) -> f64 {
    (size as f64 * rng.random_range(3.0..20.0_f64).exp2()).round()
}

/// More than a branch predictor can learn, and few enough to leave the cache to the queues.
const TABLE: usize = 1 << 14;

/// Values that are used round and round.
pub(super) struct Table<T>(Box<[T; TABLE]>);

impl<T: Copy> Table<T> {
    pub(super) fn new(draw: impl FnMut() -> T) -> Self {
        let values: Box<[T]> = std::iter::repeat_with(draw).take(TABLE).collect();
        Self(values.try_into().ok().expect("it has that length"))
    }

    #[inline]
    pub(super) fn get(&self, step: usize) -> T {
        self.0[step % TABLE]
    }
}
