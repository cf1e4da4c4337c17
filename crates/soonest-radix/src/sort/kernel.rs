//! The choice of instruction set.

#![allow(unsafe_code)]

use super::pairwise::{Places, Ranks, places};

/// The vector code with which a queue sorts. All kernels give the same order.
///
/// A value exists only for an instruction set that this processor has. Without the `std` feature
/// those are the ones enabled at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Kernel {
    /// Code for any processor, with the vectors of the compilation target, such as SSE2 or NEON.
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// The AVX2 kernel, if it can run here.
    pub fn avx2() -> Option<Self> {
        #[cfg(all(target_arch = "x86_64", feature = "std"))]
        return std::is_x86_feature_detected!("avx2").then_some(Self(InstructionSet::Avx2));
        #[cfg(all(target_arch = "x86_64", not(feature = "std")))]
        return cfg!(target_feature = "avx2").then_some(Self(InstructionSet::Avx2));
        #[cfg(not(target_arch = "x86_64"))]
        return None;
    }

    /// The fastest kernel that can run here.
    pub fn best() -> Self {
        Self::avx2().unwrap_or(Self::PORTABLE)
    }

    pub(super) fn places(self, ranks: &Ranks) -> Places {
        debug_assert!([Some(Self::PORTABLE), Self::avx2()].contains(&Some(self)));
        match self.0 {
            // SAFETY: this value was made only after the function's features were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { places_avx2(ranks) },
            InstructionSet::Portable => places(ranks),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn places_avx2(ranks: &Ranks) -> Places {
    places(ranks)
}
