//! Tickets, which stand for events in the queue, and the two bytes by which a slot knows its own.

use core::hint::select_unpredictable;

use soonest_core::threshold;

/// A slot has at most one ticket of each version in the queue, and there are `2^VERSION_BITS`.
const VERSION_BITS: u32 = threshold!(3, [1, 3, 2]);

/// The slots that a ticket can name.
const TICKETED_SLOTS: u32 = threshold!(1 << 29, [40, 1 << 26, 1 << 12]);

/// What an [`Agenda`](crate::Agenda) keeps in its queue, in place of a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(u32);

impl Ticket {
    #[inline]
    pub(super) fn slot(self) -> u32 {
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
pub(super) struct State(u8);

impl State {
    /// The event is in the front list.
    pub(super) const FRONT: Self = Self(0 << 3);
    /// The event is in the list of those that are set aside.
    pub(super) const ASIDE: Self = Self(1 << 3);
    /// The event has a ticket, and no older tie is behind that.
    pub(super) const EXACT: Self = Self(2 << 3);
    /// The event has a ticket that was issued during a scan. Such ties are in any order.
    pub(super) const LATE: Self = Self(3 << 3);
    /// The event is beyond the horizon, and nothing stands for it.
    pub(super) const FAR: Self = Self(4 << 3);
    /// There is no event.
    pub(super) const IDLE: Self = Self(5 << 3);

    #[inline]
    pub(super) fn has_ticket(self) -> bool {
        self == Self::EXACT || self == Self::LATE
    }
}

/// What a slot knows of its tickets. It outlasts the slot's events, as their tombstones do.
#[derive(Clone, Copy)]
pub(super) struct Mark {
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
    pub(super) fn state(self) -> State {
        State(self.current & !7)
    }

    /// Whether the event is late or far. To cancel such a one changes nothing but its slot.
    #[inline]
    pub(super) fn is_late_or_far(self) -> bool {
        self.current >= State::LATE.0
    }

    /// Sets a state that has no ticket.
    #[inline]
    pub(super) fn set_state(&mut self, state: State) {
        debug_assert!(!state.has_ticket());
        self.current = state.0;
    }

    /// Whether the state is this one, which has no ticket.
    #[inline]
    pub(super) fn is(self, state: State) -> bool {
        debug_assert!(!state.has_ticket());
        self.current == state.0
    }

    /// The state, if this is the current ticket, or `None` for a tombstone.
    #[inline]
    pub(super) fn state_of(self, ticket: Ticket) -> Option<State> {
        // Any other version leaves low bits, which no state has.
        Some(State(self.current ^ ticket.version())).filter(|state| state.has_ticket())
    }

    /// Releases a ticket that is taken from the queue. If it is the current one, this gives its state
    /// and sets the `next`. What it gives for a tombstone [has no ticket](State::has_ticket).
    #[inline]
    pub(super) fn redeem(&mut self, ticket: Ticket, next: State) -> State {
        let state = State(self.current ^ ticket.version());
        self.release(ticket);
        self.current = select_unpredictable(state.has_ticket(), next.0, self.current);
        state
    }

    /// How many of the slot's tickets are in the queue.
    pub(super) fn tickets(self) -> usize {
        self.versions.count_ones() as usize
    }

    /// Makes a new current ticket, unless the slot can have no more.
    #[inline]
    pub(super) fn issue(&mut self, slot: u32, state: State) -> Option<Ticket> {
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
    pub(super) fn release(&mut self, ticket: Ticket) {
        self.versions &= !(1 << ticket.version());
    }
}
