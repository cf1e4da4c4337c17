//! Backends by name.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

/// A backend that is built into this program. It makes an [`AnyQueue`](crate::AnyQueue).
///
/// ```
/// use soonest::Backend;
///
/// assert_eq!("radix".parse(), Ok(Backend::Radix));
/// assert!("splay".parse::<Backend>().unwrap_err().to_string().contains("radix"));
/// assert!(Backend::ALL.contains(&Backend::default()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// [`RadixQueue`](crate::RadixQueue).
    Radix,
    /// [`CalendarQueue`](crate::CalendarQueue).
    #[cfg(feature = "calendar")]
    Calendar,
    /// [`HeapQueue`](crate::HeapQueue).
    #[cfg(feature = "heap")]
    Heap,
    /// [`SkiplistQueue`](crate::SkiplistQueue).
    #[cfg(feature = "skiplist")]
    Skiplist,
}

impl Backend {
    /// All that are built.
    pub const ALL: &[Self] = &[
        Self::Radix,
        #[cfg(feature = "calendar")]
        Self::Calendar,
        #[cfg(feature = "heap")]
        Self::Heap,
        #[cfg(feature = "skiplist")]
        Self::Skiplist,
    ];

    /// Its name, which is also its feature's.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Radix => "radix",
            #[cfg(feature = "calendar")]
            Self::Calendar => "calendar",
            #[cfg(feature = "heap")]
            Self::Heap => "heap",
            #[cfg(feature = "skiplist")]
            Self::Skiplist => "skiplist",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes a name in any letter case, with or without spaces around it.
impl FromStr for Backend {
    type Err = ParseBackendError;

    fn from_str(name: &str) -> Result<Self, ParseBackendError> {
        let name = name.trim().to_ascii_lowercase();
        let backend = Self::ALL.iter().copied().find(|backend| backend.name() == name);
        backend.ok_or(ParseBackendError { name })
    }
}

/// A name is that of no [`Backend`] that is built. The message lists those that are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseBackendError {
    name: String,
}

impl fmt::Display for ParseBackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            name @ ("calendar" | "heap" | "skiplist") => {
                write!(f, "backend {name:?} needs soonest's feature \"all-backends\"")?;
            }
            name => write!(f, "unknown backend {name:?}")?,
        }
        f.write_str("; this program has:")?;
        Backend::ALL.iter().try_for_each(|backend| write!(f, " {backend}"))
    }
}

impl core::error::Error for ParseBackendError {}
