//! Tickets, which stand for events in the queue, and the two bytes by which a slot knows its own.

use core::hint::select_unpredictable;

use soonest_core::threshold;

/// A slot may have several tickets in the queue, which their *versions* tell apart. There are
/// `2^VERSION_BITS` versions, and a slot that is using them all can have no more tickets.
const VERSION_BITS: u32 = threshold!(3, [1, 3, 2]);

/// The number of slots that a ticket has the bits to name. Events in later slots get no ticket.
const TICKETED_SLOTS: u32 = threshold!(1 << 29, [40, 1 << 26, 1 << 12]);

/// What an [`Agenda`](crate::Agenda) keeps in its queue, in place of a payload: the number of
/// an event's slot, and a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(u32);

impl Ticket {
    #[inline]
    pub(crate) fn slot(self) -> u32 {
        self.0 >> VERSION_BITS
    }

    #[inline]
    fn version(self) -> u8 {
        (self.0 % (1 << VERSION_BITS)) as u8
    }
}

/// What stands for a slot's event in the order. If that is a ticket, it is the slot's *current* one,
/// and any other ticket of the slot is a *tombstone*.
///
/// This is a number and not an enum, which the compiler would match on by an unpredictable jump. Its
/// low three bits are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State(u8);

impl State {
    /// The event is in the front list.
    pub(crate) const FRONT: Self = Self(0 << 3);
    /// The event is in the overflow list.
    pub(crate) const OVERFLOW: Self = Self(1 << 3);
    /// The event has a ticket, and no older event of its rank has a ticket behind that.
    pub(crate) const ORDERED: Self = Self(2 << 3);
    /// The event has a ticket that was issued during a scan. Among ties, such tickets are in any order.
    pub(crate) const UNORDERED: Self = Self(3 << 3);
    /// The event is beyond the horizon, and nothing stands for it.
    pub(crate) const FAR: Self = Self(4 << 3);
    /// There is no event.
    pub(crate) const IDLE: Self = Self(5 << 3);

    #[inline]
    pub(crate) fn has_ticket(self) -> bool {
        self == Self::ORDERED || self == Self::UNORDERED
    }
}

/// What a slot knows of its tickets. It outlasts the slot's events, as their tombstones do.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// A bit for each version that is in the queue.
    versions: u8,
    /// The state, and in the low three bits the version of the current ticket.
    current: u8,
}

impl Default for Mark {
    fn default() -> Self {
        Self { versions: 0, current: State::IDLE.0 }
    }
}

impl Mark {
    #[inline]
    pub(crate) fn state(self) -> State {
        State(self.current & !7)
    }

    /// Whether the event has an unordered ticket or is far. To cancel it then changes nothing but its slot.
    #[inline]
    pub(crate) fn is_unordered_or_far(self) -> bool {
        self.current >= State::UNORDERED.0
    }

    /// Sets a state that has no ticket.
    #[inline]
    pub(crate) fn set_state(&mut self, state: State) {
        debug_assert!(!state.has_ticket());
        self.current = state.0;
    }

    /// Whether the state is this one, which has no ticket.
    #[inline]
    pub(crate) fn is(self, state: State) -> bool {
        debug_assert!(!state.has_ticket());
        self.current == state.0
    }

    /// The state, if this is the current ticket, or `None` for a tombstone.
    #[inline]
    pub(crate) fn state_of(self, ticket: Ticket) -> Option<State> {
        // The current version cancels out and leaves the state. Any other leaves low bits, which no
        // state has.
        Some(State(self.current ^ ticket.version())).filter(|state| state.has_ticket())
    }

    /// Releases a ticket that is taken from the queue. If it is the current one, this gives its state
    /// and sets the `next`. What it gives for a tombstone [has no ticket](State::has_ticket).
    #[inline]
    pub(crate) fn redeem(&mut self, ticket: Ticket, next: State) -> State {
        let state = State(self.current ^ ticket.version());
        self.release(ticket);
        self.current = select_unpredictable(state.has_ticket(), next.0, self.current);
        state
    }

    /// How many of the slot's tickets are in the queue.
    pub(crate) fn tickets(self) -> usize {
        self.versions.count_ones() as usize
    }

    /// Makes a new current ticket, unless the slot can have no more.
    #[inline]
    pub(crate) fn issue(&mut self, slot: u32, state: State) -> Option<Ticket> {
        // This is the lowest version that is not in the queue.
        let version = self.versions.trailing_ones();
        if version >= 1 << VERSION_BITS || slot >= TICKETED_SLOTS {
            return None;
        }
        self.versions |= 1 << version;
        self.current = state.0 | version as u8;
        Some(Ticket(slot << VERSION_BITS | version))
    }

    /// Takes note that a ticket has left the queue, so that its version can be used again.
    #[inline]
    pub(crate) fn release(&mut self, ticket: Ticket) {
        self.versions &= !(1 << ticket.version());
    }
}
