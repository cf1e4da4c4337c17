//! The backend that the features choose.

use soonest_core::backend::with_len;

use crate::forward::forward_queue;
use crate::iter::{BackendIter, Iter};
use crate::{AddError, Backend, Event, EventQueue, PeekMut, Time, TryReserveError};

/// Makes a backend the chosen one if the condition holds.
macro_rules! choose {
    ($condition:meta => $backend:ident, $Queue:ident) => {
        #[cfg($condition)]
        type Chosen<T, K> = crate::$Queue<T, K>;
        #[cfg($condition)]
        pub(crate) const CHOSEN: Backend = Backend::$backend;
        #[cfg($condition)]
        use BackendIter::$backend as ChosenIter;
    };
}

choose!(
    any(feature = "radix", not(any(feature = "calendar", feature = "heap", feature = "skiplist")))
        => Radix, RadixQueue
);
choose!(all(feature = "calendar", not(feature = "radix")) => Calendar, CalendarQueue);
choose!(all(feature = "heap", not(any(feature = "radix", feature = "calendar"))) => Heap, HeapQueue);
choose!(
    all(feature = "skiplist", not(any(feature = "radix", feature = "calendar", feature = "heap")))
        => Skiplist, SkiplistQueue
);

/// The name of the backend behind [`Queue`]: `"radix"`, unless a feature chose another.
pub const BACKEND: &str = CHOSEN.name();

/// An event queue on the backend that the features choose.
///
/// Cargo unifies features across a build, so a library cannot know which backend this is. It need
/// not: the type behaves alike under every feature. One that wants a certain backend depends on
/// that backend's crate.
///
/// ```
/// use soonest::Queue;
///
/// let mut queue: Queue<&str, f64> = Queue::new();
/// queue.add(2.5, "departure");
/// queue.add(0.5, "arrival");
///
/// assert_eq!(queue.remove_due(1.0).unwrap().payload, "arrival");
/// assert_eq!(queue.remove_due(1.0), None);
/// assert_eq!(queue.first_time(), Some(2.5));
/// ```
pub struct Queue<T, K = u64>(Chosen<T, K>);

impl<T, K> Queue<T, K> {
    /// An empty queue. It allocates nothing. O(1).
    ///
    /// ```
    /// use std::sync::Mutex;
    ///
    /// static JOBS: Mutex<soonest::Queue<&str>> = Mutex::new(soonest::Queue::new());
    ///
    /// JOBS.lock().unwrap().add(20, "backup");
    /// ```
    pub const fn new() -> Self {
        Self(Chosen::new())
    }
}

impl<T, K> Default for Queue<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone, K> Clone for Queue<T, K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

macro_rules! with_chosen {
    ($this:expr, $queue:ident => $body:expr) => {{
        let Queue($queue) = $this;
        $body
    }};
}

impl<'a, T, K: Time> IntoIterator for &'a Queue<T, K> {
    type Item = Event<&'a T, K>;
    type IntoIter = Iter<'a, T, K>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T, K> {
        Iter(ChosenIter((&self.0).into_iter()))
    }
}

forward_queue! {
    Queue, with_chosen, with_chosen;

    fn append(&mut self, other: &mut Self) {
        self.0.append(&mut other.0);
    }
}
