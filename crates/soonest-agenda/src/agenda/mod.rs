//! The agenda and its methods, which keep the events in [`Slots`] and their [`Order`] in step. Those
//! here make an agenda, and deal with it as a whole.

mod collection;
mod filing;
mod looking;
mod removing;
mod traits;

use alloc::vec::Vec;

use soonest_core::{EventQueue, Priority};

pub use self::collection::Iter;
use crate::generator::HandleGenerator;
use crate::order::{Order, in_order};
use crate::slots::Slots;
use crate::{Listener, Ticket};

/// An event queue whose events can be cancelled and rescheduled.
///
/// The order is that of every [`EventQueue`]: time, then priority, then the order of adding. The
/// payloads stay in the agenda, and the queue `Q` orders [`Ticket`]s that stand for them. Memory
/// follows the peak number of pending events, however many are cancelled.
///
/// The [`Listener`] `L` is told of each change. By default there is none.
///
/// # Costs
///
/// The backend is `Q`. A cancel or a move never searches it, and leaves it some work for later. While
/// most events are cancelled or moved before they are due, those that are far off are kept out of the
/// backend altogether. Any call may do some of the work that others have left.
///
/// An add, a removal, a cancel or a move makes a few adds and removes on the backend on average, and at
/// most 360. That holds for any pattern of times and calls, with two exceptions, which take a call that
/// is linear in the events. A scan for far events goes by a random sample, which is too far off in less
/// than one scan in a hundred million. And the events are sorted and numbered afresh once in 2⁴⁷ adds
/// and moves.
///
/// # Example
///
/// ```
/// let mut agenda = soonest::Agenda::<&str>::new();
/// let timeout = agenda.add(30, "timeout");
/// let reply = agenda.add(40, "reply");
///
/// assert!(agenda.reschedule(reply, 20));
/// assert_eq!(agenda.remove_first().unwrap().payload, "reply");
/// assert_eq!(agenda.cancel(timeout), Some("timeout"));
/// assert_eq!(agenda.cancel(timeout), None);
/// ```
#[derive(Clone)]
pub struct Agenda<T, Q, L = ()> {
    pub(crate) slots: Slots<T>,
    pub(crate) order: Order<Q>,
    listener: L,
}

// With its bound on `new` itself, the compiler explains a type that is not a `Time`.
impl<T, Q> Agenda<T, Q> {
    /// An empty agenda. It allocates nothing, if a new queue does not.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let agenda = Agenda::<&str>::new();
    /// assert_eq!(agenda.allocated_bytes(), 0);
    /// ```
    pub fn new() -> Self
    where
        Q: EventQueue<Payload = Ticket> + Default,
    {
        Self::with_queue(Q::default())
    }
}

impl<T, Q: EventQueue<Payload = Ticket>> Agenda<T, Q> {
    /// An empty agenda over the given queue, such as one chosen at run time.
    ///
    /// ```
    /// # use soonest_agenda::Agenda;
    /// # use soonest_heap::HeapQueue;
    /// let mut agenda = Agenda::with_queue(HeapQueue::new());
    /// agenda.add(0.5, "arrival");
    /// assert_eq!(agenda.first_time(), Some(0.5));
    /// ```
    ///
    /// # Panics
    ///
    /// If the queue is not empty.
    #[track_caller]
    pub fn with_queue(queue: Q) -> Self {
        assert!(queue.is_empty(), "an agenda needs an empty queue");
        let slots = Slots::new(HandleGenerator::random(0));
        Self { slots, order: Order::new(queue), listener: () }
    }

    /// Has `listener` told of each change from now on. It first hears of the pending events, in
    /// order, as if they were being added.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// agenda.add(30, "timeout");
    /// let mut agenda = agenda.with_listener(Adds(0));
    /// agenda.add(40, "reply");
    /// assert_eq!(agenda.listener().0, 2);
    /// ```
    pub fn with_listener<L: Listener<Q::Time>>(self, mut listener: L) -> Agenda<T, Q, L> {
        for (handle, event) in self.entries_in_order() {
            listener.added(handle, event.time, event.priority);
        }
        Agenda { slots: self.slots, order: self.order, listener }
    }
}

impl<T, Q: EventQueue<Payload = Ticket>, L: Listener<Q::Time>> Agenda<T, Q, L> {
    /// Makes the handles follow from `identity` instead of from chance, so that equal runs make
    /// equal handles and save equal bytes. That lasts through clones and checkpoints.
    ///
    /// Agendas of one identity may take each other's handles for their own. So may two clones, or
    /// two loads, of such an agenda in the same state.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// let run = || Agenda::new().with_identity(7).add(30, "timeout");
    /// assert_eq!(run(), run());
    /// ```
    ///
    /// # Panics
    ///
    /// If the agenda is not empty.
    #[must_use]
    #[track_caller]
    pub fn with_identity(mut self, identity: u64) -> Self {
        assert!(self.is_empty(), "only an empty agenda can be given an identity");
        self.slots.generator =
            HandleGenerator::with_identity(identity, self.slots.generator.serial);
        self
    }

    /// The listener.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// assert_eq!(agenda.with_listener(Adds(5)).listener().0, 5);
    /// ```
    pub fn listener(&self) -> &L {
        &self.listener
    }

    /// The listener, to change.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// let mut agenda = agenda.with_listener(Adds(5));
    /// agenda.listener_mut().0 = 0;
    /// assert_eq!(agenda.listener().0, 0);
    /// ```
    pub fn listener_mut(&mut self) -> &mut L {
        &mut self.listener
    }

    /// Parts the agenda from its listener. The events and their handles stay as they are.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// # struct Adds(usize);
    /// # impl soonest_agenda::Listener<u64> for Adds {
    /// #     fn added(&mut self, _: soonest_agenda::Handle, _: u64, _: u32) { self.0 += 1 }
    /// # }
    /// let mut agenda = agenda.with_listener(Adds(0));
    /// let timeout = agenda.add(30, "timeout");
    /// let (agenda, Adds(count)) = agenda.take_listener();
    /// assert_eq!((agenda.contains(timeout), count), (true, 1));
    /// ```
    pub fn take_listener(self) -> (Agenda<T, Q>, L) {
        (Agenda { slots: self.slots, order: self.order, listener: () }, self.listener)
    }

    /// The queue underneath. It may have tickets for events that have gone, and none for some that
    /// are pending.
    ///
    /// ```
    /// # use soonest_agenda::EventQueue;
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// agenda.reschedule(timeout, 20);
    /// assert_eq!((agenda.len(), agenda.queue().len()), (1, 2));
    /// ```
    pub fn queue(&self) -> &Q {
        self.order.queue()
    }

    /// The number of pending events. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(40, "reply");
    /// agenda.add(30, "timeout");
    /// assert_eq!(agenda.len(), 2);
    /// ```
    #[doc(alias = "size")]
    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether no event is pending. O(1).
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// let timeout = agenda.add(30, "timeout");
    /// agenda.cancel(timeout);
    /// assert!(agenda.is_empty());
    /// ```
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The latest time that the queue can hold.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// assert_eq!(Agenda::<&str>::new().max_time(), u64::MAX);
    /// ```
    #[inline]
    pub fn max_time(&self) -> Q::Time {
        self.queue().max_time()
    }

    /// The number of the lowest priority, which [`add`](Self::add) uses.
    ///
    /// ```
    /// # type Agenda<T> = soonest_agenda::Agenda<T, soonest_heap::HeapQueue<soonest_agenda::Ticket>>;
    /// assert_eq!(Agenda::<&str>::new().max_priority(), u32::MAX);
    /// ```
    #[inline]
    pub fn max_priority(&self) -> Priority {
        self.queue().max_priority()
    }

    /// Gives back the memory that the pending events do not need. O(n log n).
    ///
    /// Their handles stay good. If the agenda is down to under half of its peak, the events are
    /// moved together, and from then on those handles take O(log n) to find them.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.reserve(1000);
    /// let before = agenda.allocated_bytes();
    /// agenda.shrink_to_fit();
    /// assert!(agenda.allocated_bytes() < before);
    /// ```
    pub fn shrink_to_fit(&mut self) {
        if self.len() < self.slots.end().div_ceil(2) as usize {
            self.pack();
        }
        self.order.shrink_to_fit(&mut self.slots);
        self.slots.shrink_to_fit();
    }

    /// Moves the events to the first slots, and starts their order afresh.
    #[cold]
    #[inline(never)]
    fn pack(&mut self) {
        let places = in_order(&self.slots);
        let handles = places.iter().filter_map(|place| self.slots.handle(place.slot)).collect();
        let ranks: Vec<_> = places.iter().map(|place| (place.key, place.priority)).collect();
        let generator = self.slots.generator.successor();
        let payloads = places.iter().map(|place| self.slots.remove(place.slot).payload);
        self.slots = Slots::packed(handles, payloads, generator);
        self.order.refill(&mut self.slots, &ranks);
    }

    /// The bytes that the agenda and its queue have allocated, not counting what payloads own.
    ///
    /// ```
    /// # let mut agenda = soonest_agenda::Agenda::<&str, soonest_heap::HeapQueue<_>>::new();
    /// agenda.add(30, "timeout");
    /// assert!(agenda.allocated_bytes() > 0);
    /// ```
    pub fn allocated_bytes(&self) -> usize {
        self.slots.allocated_bytes() + self.order.allocated_bytes()
    }

    /// Panics if the agenda's structure is broken. For tests and fuzzing.
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.slots.check_invariants();
        self.order.check_invariants(&self.slots);
    }
}
