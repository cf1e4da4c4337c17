//! The types that can say when an event is due, and the keys by which queues order them.

#[cfg(feature = "std")]
mod clocks;
mod reverse;

use core::fmt::{self, Debug};
use core::time::Duration;

pub use self::reverse::Reversible;

/// A type that can say when an event is due.
///
/// Queues never compare times. They work on a `u64` *key* that sorts as the times do, and give back
/// the time that the key stands for.
///
/// | Type | Range |
/// |---|---|
/// | integers of up to 64 bits | all |
/// | `f32`, `f64` | all but NaN; `-0.0` is the same time as `0.0`, and comes back as `0.0` |
/// | [`Duration`] | up to `u64::MAX` nanoseconds, about 584 years |
/// | `Instant`, with `std` | 292 years either side of the first use in a process |
/// | `SystemTime`, with `std` | from 1677 to 2262 |
/// | [`Reverse`](core::cmp::Reverse) of [any of those](Reversible) | the same, with the greatest first |
///
/// An implementation whose keys do not sort as its times do gets its events in the order of the
/// keys. It cannot cause undefined behaviour.
///
/// ```
/// use soonest::{Time, TimeError};
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// struct Picoseconds(u64);
///
/// impl Time for Picoseconds {
///     const MAX: Self = Self(u64::MAX);
///
///     fn to_key(self) -> Result<u64, TimeError> {
///         Ok(self.0)
///     }
///
///     fn from_key(key: u64) -> Self {
///         Self(key)
///     }
/// }
///
/// assert_eq!(Picoseconds::kind(), "Picoseconds");
/// ```
///
/// A tuple is not a time. The compiler says so, and that its second field should be the priority.
///
/// ```compile_fail,E0277
/// soonest::Queue::<&str, (u64, u32)>::new().add((20, 0), "completion");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the time of an event",
    label = "not a `Time`",
    note = "a time is an integer of up to 64 bits, a float, a `Duration`, an `Instant`, a `SystemTime` or the `Reverse` of one; those of the clocks need the feature `std`",
    note = "for a tuple, give its second field to `add_with_priority`; ties come out in the order of adding, so they need no counter",
    note = "for a wrapped float, such as `OrderedFloat`, use the plain `f64`",
    note = "for a type of your own, implement `Time`, which maps it to a `u64` in order"
)]
pub trait Time: Copy + Debug {
    /// The latest time that has a key.
    const MAX: Self;

    /// Whether a key means the same in every process. If not, no checkpoint is made of such times.
    ///
    /// A type that takes its keys from an `Instant` must set this to false.
    const IS_PORTABLE: bool = true;

    /// The same as [`MAX`](Self::MAX), also for the clocks' types, which cannot have it as a constant.
    /// Generic code should call this.
    #[inline]
    fn latest() -> Self {
        Self::MAX
    }

    /// The key of this time. Earlier times have smaller keys, and equal times equal keys.
    ///
    /// # Errors
    ///
    /// If the time has no key. It is never clamped or wrapped to get one.
    fn to_key(self) -> Result<u64, TimeError>;

    /// The time that [`to_key`](Self::to_key) gave this key for.
    fn from_key(key: u64) -> Self;

    /// What a checkpoint calls this type, so that it is never loaded as another.
    ///
    /// By default this is the type's name without its module. As long as it is, a checkpoint adds
    /// the module, so that `ms::Time` is not taken for `ns::Time`. Any other name is stored as it
    /// is.
    ///
    /// If you rename or move the type, return its old name or path here, and earlier checkpoints
    /// still load. Programs that each define the type share checkpoints by returning one name, such
    /// as `"milliseconds"`.
    fn kind() -> &'static str {
        without_module(core::any::type_name::<Self>())
    }
}

/// The last part of a type's path, with any generic arguments.
pub(crate) fn without_module(name: &str) -> &str {
    let path = name.split('<').next().unwrap_or(name);
    &name[path.rfind(':').map_or(0, |colon| colon + 1)..]
}

/// Why a time has no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimeError {
    /// It is neither before nor after other times, as NaN.
    NotANumber,
    /// It is before the earliest time that has a key.
    TooEarly,
    /// It is after [`Time::latest`].
    TooLate,
}

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotANumber => "the time is not a number",
            Self::TooEarly => "the time is before the earliest that its type allows",
            Self::TooLate => "the time is past the latest that its type allows",
        })
    }
}

impl core::error::Error for TimeError {}

/// Widens to 64 bits, then flips `$sign` so that negative times sort first.
macro_rules! integer_time {
    ($sign:expr; $($int:ident)*) => {$(
        impl Time for $int {
            const MAX: Self = $int::MAX;

            #[inline]
            fn to_key(self) -> Result<u64, TimeError> {
                Ok(self as u64 ^ $sign)
            }

            #[inline]
            fn from_key(key: u64) -> Self {
                (key ^ $sign) as Self
            }

            fn kind() -> &'static str {
                stringify!($int)
            }
        }
    )*};
}

integer_time!(0; u8 u16 u32 u64 usize);
integer_time!(1 << 63; i8 i16 i32 i64 isize);

/// Positive floats sort as their bits do, and negative ones in reverse. So the key is the bits with
/// the sign flipped and, for a negative time, all the others too.
macro_rules! float_time {
    ($float:ident, $bits:ident) => {
        impl Time for $float {
            const MAX: Self = $float::INFINITY;

            #[inline]
            fn to_key(self) -> Result<u64, TimeError> {
                if self.is_nan() {
                    return Err(TimeError::NotANumber);
                }
                // Adding zero turns -0.0 into 0.0 and changes nothing else.
                let bits = (self + 0.0).to_bits();
                let negative = (bits.cast_signed() >> ($bits::BITS - 1)).cast_unsigned();
                Ok(u64::from(bits ^ (negative | 1 << ($bits::BITS - 1))))
            }

            #[inline]
            fn from_key(key: u64) -> Self {
                let key = key as $bits;
                let negative = (!key.cast_signed() >> ($bits::BITS - 1)).cast_unsigned();
                Self::from_bits(key ^ (negative | 1 << ($bits::BITS - 1)))
            }

            fn kind() -> &'static str {
                stringify!($float)
            }
        }
    };
}

float_time!(f32, u32);
float_time!(f64, u64);

impl Time for Duration {
    const MAX: Self = Duration::from_nanos(u64::MAX);

    #[inline]
    fn to_key(self) -> Result<u64, TimeError> {
        u64::try_from(self.as_nanos()).map_err(|_| TimeError::TooLate)
    }

    #[inline]
    fn from_key(key: u64) -> Self {
        Duration::from_nanos(key)
    }

    fn kind() -> &'static str {
        "Duration"
    }
}
