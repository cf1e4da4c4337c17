//! The choice of instruction set.

#![allow(unsafe_code)]

use super::places::{Places, Ranks, places};

/// The vector code with which a queue sorts. All kernels give the same order.
///
/// A value exists only for an instruction set that this processor has. Without the `std` feature
/// those are the ones enabled at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

/// The kernel for an instruction set, if the processor has all of the features.
macro_rules! detect {
    ($set:ident: $($feature:tt),+) => {{
        #[cfg(all(target_arch = "x86_64", feature = "std"))]
        let found = ($(std::is_x86_feature_detected!($feature))&&+).then_some(InstructionSet::$set);
        #[cfg(all(target_arch = "x86_64", not(feature = "std")))]
        let found = cfg!(all($(target_feature = $feature),+)).then_some(InstructionSet::$set);
        #[cfg(not(target_arch = "x86_64"))]
        let found = None;
        found.map(Kernel)
    }};
}

impl Kernel {
    /// Code for any processor, with the vectors of the compilation target, such as SSE2 or NEON.
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// The AVX2 kernel, if it can run here.
    pub fn avx2() -> Option<Self> {
        detect!(Avx2: "avx2")
    }

    /// The AVX-512 kernel, if it can run here.
    pub fn avx512() -> Option<Self> {
        detect!(Avx512: "avx512f", "avx512vl")
    }

    /// The fastest kernel that can run here.
    pub fn best() -> Self {
        Self::avx512().or_else(Self::avx2).unwrap_or(Self::PORTABLE)
    }

    pub(super) fn places(self, ranks: &Ranks) -> Places {
        debug_assert!([Some(Self::PORTABLE), Self::avx2(), Self::avx512()].contains(&Some(self)));
        match self.0 {
            // SAFETY: this value was made only after the function's features were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { places_avx512(ranks) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { places_avx2(ranks) },
            InstructionSet::Portable => places(ranks),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512vl")]
fn places_avx512(ranks: &Ranks) -> Places {
    places(ranks)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn places_avx2(ranks: &Ranks) -> Places {
    places(ranks)
}
