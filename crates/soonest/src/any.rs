//! The backend that a program chooses as it runs.

use core::panic::{RefUnwindSafe, UnwindSafe};

use soonest_core::backend::with_len;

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

/// A `match` with the same arm for each backend that is built.
///
/// | This | Has for radix the arm |
/// |---|---|
/// | `match_backend!(self, AnyQueue(queue) => queue.len())` | `AnyQueue::Radix(queue) => queue.len()` |
/// | `match_backend!(self, AnyQueue(_) => \|Same in Backend\| Same)` | `AnyQueue::Radix(_) => Backend::Radix` |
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

impl<T, K: Time> EventQueue for AnyQueue<T, K> {
    type Time = K;
    type Payload = T;

    #[inline]
    fn len(&self) -> usize {
        match_backend!(self, AnyQueue(queue) => queue.len())
    }

    #[inline]
    fn is_empty(&self) -> bool {
        match_backend!(self, AnyQueue(queue) => queue.is_empty())
    }

    #[inline(always)]
    fn try_add(&mut self, event: Event<T, K>) -> Result<(), AddError<T, K>> {
        match_backend!(self, AnyQueue(queue) => queue.try_add(event))
    }

    #[inline(always)]
    fn remove_first(&mut self) -> Option<Event<T, K>> {
        match_backend!(self, AnyQueue(queue) => queue.remove_first())
    }

    #[inline]
    fn peek(&self) -> Option<Event<&T, K>> {
        match_backend!(self, AnyQueue(queue) => queue.peek())
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        self.into_iter()
    }

    fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Event<&T, K>> {
        with_len(self.len(), iterate_any!(self, queue => queue.iter_in_order()))
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = Event<&T, K>> {
        iterate_any!(self, queue => queue.upcoming())
    }

    /// Between two backends, the events move one by one.
    fn append(&mut self, other: &mut Self) {
        match_backend!(self, AnyQueue(queue) => |Same in AnyQueue| match other {
            Same(other) => queue.append(other),
            #[allow(unreachable_patterns)]
            _ => queue.extend(other.drain()),
        });
    }

    fn retain(&mut self, keep: impl FnMut(Event<&T, K>) -> bool) {
        match_backend!(self, AnyQueue(queue) => queue.retain(keep));
    }

    #[inline]
    fn clear(&mut self) {
        match_backend!(self, AnyQueue(queue) => queue.clear());
    }

    fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        match_backend!(self, AnyQueue(queue) => queue.try_reserve(additional))
    }

    fn shrink_to_fit(&mut self) {
        match_backend!(self, AnyQueue(queue) => queue.shrink_to_fit());
    }

    fn allocated_bytes(&self) -> usize {
        match_backend!(self, AnyQueue(queue) => queue.allocated_bytes())
    }
}

impl<T, K: Time> PeekMut for AnyQueue<T, K> {
    #[inline]
    fn peek_mut(&mut self) -> Option<Event<&mut T, K>> {
        match_backend!(self, AnyQueue(queue) => queue.peek_mut())
    }
}

soonest_core::impl_queue_api!(<T, K> soonest::AnyQueue);

// Any crate in a build can turn a backend on, and that must not break another. So nothing below is
// left to be inferred from the backend.
impl<T, K> Unpin for AnyQueue<T, K> {}
impl<T: UnwindSafe, K> UnwindSafe for AnyQueue<T, K> {}
impl<T: RefUnwindSafe, K> RefUnwindSafe for AnyQueue<T, K> {}

/// Drops the payloads. What they borrow must outlive the queue, whichever backend it has.
impl<T, K> Drop for AnyQueue<T, K> {
    #[inline]
    fn drop(&mut self) {}
}
