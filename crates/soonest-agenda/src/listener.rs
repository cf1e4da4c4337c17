//! How an agenda tells someone of each change, as a recording needs.

use soonest_core::Priority;

use crate::Handle;

/// Is told of each change to an [`Agenda`](crate::Agenda) whose times are of type `K`.
///
/// Every event is [`added`](Self::added) first, and leaves as [`removed`](Self::removed) or as
/// [`cancelled`](Self::cancelled). The default listener, `()`, ignores all this and costs nothing.
///
/// ```
/// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
/// use soonest::agenda::{Handle, Listener};
///
/// struct Cancels(usize);
///
/// impl Listener<u64> for Cancels {
///     fn cancelled(&mut self, _: Handle) {
///         self.0 += 1;
///     }
/// }
///
/// let mut agenda = Agenda::new().with_listener(Cancels(0));
/// let timeout = agenda.add(30, "timeout");
/// agenda.cancel(timeout);
/// assert_eq!(agenda.listener().0, 1);
/// ```
#[expect(unused_variables, reason = "the names document methods that do nothing by default")]
pub trait Listener<K> {
    /// An event was added.
    #[inline]
    fn added(&mut self, handle: Handle, time: K, priority: Priority) {}

    /// The first event, which was at `time`, was removed.
    #[inline]
    fn removed(&mut self, handle: Handle, time: K) {}

    /// An event was taken out in any other way: by its handle, by a predicate or by clearing.
    #[inline]
    fn cancelled(&mut self, handle: Handle) {}

    /// An event was moved. By default that counts as a cancel and an add.
    #[inline]
    fn rescheduled(&mut self, handle: Handle, time: K, priority: Priority) {
        self.cancelled(handle);
        self.added(handle, time, priority);
    }
}

impl<K> Listener<K> for () {}
