//! What the simulator asks of an event, and what an observer sees of it.

use core::fmt::{self, Debug, Display};

use soonest_core::Priority;

/// What can happen in a model. An empty `impl` will do.
///
/// ```
/// use soonest::sim::SimEvent;
///
/// #[derive(Debug)]
/// enum Job { Completion, Arrival }
///
/// impl SimEvent for Job {
///     fn ordinal(&self) -> u32 {
///         match self {
///             Job::Completion => 0,
///             Job::Arrival => 1,
///         }
///     }
/// }
///
/// assert_eq!(Job::Arrival.name().to_string(), "Arrival");
/// ```
pub trait SimEvent: Debug {
    /// Its place among simultaneous events: the lower goes first, and equals in the order of
    /// scheduling. By default it is the last, `Priority::MAX`.
    #[inline]
    fn ordinal(&self) -> Priority {
        Priority::MAX
    }

    /// Whether a run may end while it is still scheduled, as is right for a periodic report. By
    /// default a run may not. The answer must not change while the event is scheduled.
    #[inline]
    fn is_background(&self) -> bool {
        false
    }

    /// What errors and observers call it. By default that is what `Debug` prints.
    fn name(&self) -> impl Display {
        DebugName(self)
    }
}

struct DebugName<'a, E: ?Sized>(&'a E);

impl<E: Debug + ?Sized> Display for DebugName<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An event that is about to be handled. It prints as its time and its name.
#[derive(Debug)]
pub struct Observed<'a, E, K> {
    /// Its time.
    pub time: K,
    /// Its [ordinal](SimEvent::ordinal).
    pub ordinal: Priority,
    /// The event.
    pub event: &'a E,
}

impl<'a, E: SimEvent, K> Observed<'a, E, K> {
    /// Its [name](SimEvent::name).
    pub fn name(&self) -> impl Display + use<'a, E, K> {
        self.event.name()
    }
}

impl<E: SimEvent, K: Debug> Display for Observed<'_, E, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}", self.time, self.name())
    }
}

/// Sees each event just before its handler does: a closure, or `()` for no observer and no cost.
pub trait Observer<E, K> {
    /// Takes note of an event.
    fn observe(&mut self, observed: Observed<'_, E, K>);
}

impl<E, K> Observer<E, K> for () {
    #[inline]
    fn observe(&mut self, _: Observed<'_, E, K>) {}
}

impl<E, K, F: FnMut(Observed<'_, E, K>)> Observer<E, K> for F {
    #[inline]
    fn observe(&mut self, observed: Observed<'_, E, K>) {
        self(observed);
    }
}
