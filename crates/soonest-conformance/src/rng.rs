//! Random numbers that are the same on every machine and with every version of every library, so
//! that a seed can be kept.

/// SplitMix64: the same number always gives the same random-looking bits.
pub(crate) fn scramble(number: u64) -> u64 {
    let mut bits = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A random-looking number of at most `bits` bits.
pub(crate) fn noise(number: u64, bits: u8) -> u64 {
    scramble(number).unbounded_shr(64u32.saturating_sub(bits.into()))
}

/// A stream of random numbers.
pub(crate) struct Rng(u64);

impl Rng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(scramble(seed))
    }

    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(1);
        scramble(self.0)
    }

    pub(crate) fn flip(&mut self) -> bool {
        self.next() & 1 == 1
    }

    /// A number in `0..end`, or zero if there is none.
    pub(crate) fn below(&mut self, end: u64) -> u64 {
        ((u128::from(self.next()) * u128::from(end)) >> 64) as u64
    }

    /// A number in `1..=most`, of which each count of bits is as likely as any other.
    pub(crate) fn magnitude(&mut self, most: u64) -> u64 {
        let least = 1 << self.below(u64::from(most.max(1).ilog2()) + 1);
        least + self.below(least.min(most.saturating_sub(least) + 1))
    }

    /// A [`magnitude`](Self::magnitude) up to one or the other.
    pub(crate) fn magnitude_of_either(&mut self, one: u64, other: u64) -> u64 {
        let most = self.one_of(&[one, other]);
        self.magnitude(most)
    }

    pub(crate) fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// About half of the choices, and at least one.
    pub(crate) fn some_of<T: Copy>(&mut self, choices: &[T]) -> Vec<T> {
        let mut chosen = vec![self.one_of(choices)];
        chosen.extend(choices.iter().filter(|_| self.below(3) == 0));
        chosen
    }
}
