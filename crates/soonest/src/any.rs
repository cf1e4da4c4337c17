//! The backend that a program chooses as it runs.

use soonest_core::backend::with_len;

use crate::forward::forward_queue;
use crate::iter::{BackendIter, Iter};
use crate::{AddError, Backend, Event, EventQueue, PeekMut, Time, TryReserveError};

/// An event queue on any [`Backend`] that is built. Each call costs one more, predictable, branch.
///
/// ```
/// use soonest::{AnyQueue, Backend};
///
/// let backend: Backend = "radix".parse()?;
/// let mut queue: AnyQueue<&str> = AnyQueue::new(backend);
/// queue.add(20, "arrival");
/// assert_eq!((queue.backend(), queue.len()), (backend, 1));
/// # Ok::<(), soonest::ParseBackendError>(())
/// ```
#[non_exhaustive]
pub enum AnyQueue<T, K = u64> {
    /// On [`Backend::Radix`].
    Radix(crate::RadixQueue<T, K>),
    /// On [`Backend::Calendar`].
    #[cfg(feature = "calendar")]
    Calendar(crate::CalendarQueue<T, K>),
    /// On [`Backend::Heap`].
    #[cfg(feature = "heap")]
    Heap(crate::HeapQueue<T, K>),
    /// On [`Backend::Skiplist`].
    #[cfg(feature = "skiplist")]
    Skiplist(crate::SkiplistQueue<T, K>),
}

/// A `match` with an arm for each backend that is built, in which `$Variant` is the variant of
/// the same name in the enum `$Other`.
macro_rules! match_backend {
    ($value:expr, $Enum:ident $(($queue:pat))? => |$Variant:ident in $Other:ident| $body:expr) => {
        match $value {
            $Enum::Radix $(($queue))? => match_backend!(@arm $Other::Radix as $Variant, $body),
            #[cfg(feature = "calendar")]
            $Enum::Calendar $(($queue))? => match_backend!(@arm $Other::Calendar as $Variant, $body),
            #[cfg(feature = "heap")]
            $Enum::Heap $(($queue))? => match_backend!(@arm $Other::Heap as $Variant, $body),
            #[cfg(feature = "skiplist")]
            $Enum::Skiplist $(($queue))? => match_backend!(@arm $Other::Skiplist as $Variant, $body),
        }
    };
    ($value:expr, $Enum:ident($queue:pat) => $body:expr) => {
        match_backend!($value, $Enum($queue) => |Same in $Enum| $body)
    };
    (@arm $Other:ident::$Name:ident as $Variant:ident, $body:expr) => {{
        #[allow(unused_imports)]
        use $Other::$Name as $Variant;
        $body
    }};
}

pub(crate) use match_backend;

impl<T, K> AnyQueue<T, K> {
    /// An empty queue on this backend. O(1).
    pub fn new(backend: Backend) -> Self {
        match_backend!(backend, Backend => |Same in AnyQueue| Same(Default::default()))
    }

    /// The backend that it is on. O(1).
    pub fn backend(&self) -> Backend {
        match_backend!(self, AnyQueue(_) => |Same in Backend| Same)
    }
}

/// An empty queue on the backend behind [`Queue`](crate::Queue).
impl<T, K> Default for AnyQueue<T, K> {
    fn default() -> Self {
        Self::new(Backend::default())
    }
}

impl<T: Clone, K> Clone for AnyQueue<T, K> {
    fn clone(&self) -> Self {
        match_backend!(self, AnyQueue(queue) => |Same in AnyQueue| Same(queue.clone()))
    }
}

macro_rules! with_any {
    ($this:expr, $queue:ident => $body:expr) => {
        match_backend!($this, AnyQueue($queue) => $body)
    };
}

/// The items of `$body` on the backend in use. Each backend's iterator has a type of its own, so this
/// chains them all, and all but one are absent.
macro_rules! iterate_any {
    ($this:expr, $queue:ident => $body:expr) => {{
        let items = iterate_any!(@on Radix, $this, $queue => $body);
        #[cfg(feature = "calendar")]
        let items = items.chain(iterate_any!(@on Calendar, $this, $queue => $body));
        #[cfg(feature = "heap")]
        let items = items.chain(iterate_any!(@on Heap, $this, $queue => $body));
        #[cfg(feature = "skiplist")]
        let items = items.chain(iterate_any!(@on Skiplist, $this, $queue => $body));
        items
    }};
    (@on $Variant:ident, $this:expr, $queue:ident => $body:expr) => {
        match $this {
            AnyQueue::$Variant($queue) => Some($body),
            #[allow(unreachable_patterns)]
            _ => None,
        }
        .into_iter()
        .flatten()
    };
}

impl<'a, T, K: Time> IntoIterator for &'a AnyQueue<T, K> {
    type Item = Event<&'a T, K>;
    type IntoIter = Iter<'a, T, K>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T, K> {
        Iter(match_backend!(self, AnyQueue(queue) => |Same in BackendIter| Same(queue.into_iter())))
    }
}

forward_queue! {
    AnyQueue, with_any, iterate_any;

    /// Between two backends, the events move one by one.
    fn append(&mut self, other: &mut Self) {
        match_backend!(self, AnyQueue(queue) => |Same in AnyQueue| match other {
            Same(other) => queue.append(other),
            #[allow(unreachable_patterns)]
            _ => queue.extend(other.drain()),
        });
    }
}
