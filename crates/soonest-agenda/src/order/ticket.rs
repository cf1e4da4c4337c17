//! Tickets, which stand for events in the queue, and the two bytes by which a slot knows its own.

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

/// What stands for a slot's event in the order. In the first two states that is the slot's
/// *current* ticket. Any other ticket of the slot is a *tombstone*.
///
/// This is a number and not an enum, which the compiler would match on by an unpredictable jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State(u8);

impl State {
    /// The ticket was issued as the event got its rank. It is at that rank, unless the event has
    /// since been postponed.
    pub(super) const EXACT: Self = Self(0);
    /// The ticket is before the event's rank: by one priority, unless the event has since been
    /// postponed.
    pub(super) const REMINDED: Self = Self(1);
    /// The event is in the front list.
    pub(super) const FRONT: Self = Self(2);
    /// The event is in the list of those that are set aside.
    pub(super) const ASIDE: Self = Self(3);
    /// There is no event, and no current ticket.
    pub(super) const IDLE: Self = Self(4);

    #[inline]
    pub(super) fn has_ticket(self) -> bool {
        self.0 <= Self::REMINDED.0
    }

    /// One if the current ticket takes a step at the head of the queue that yields no event.
    #[inline]
    pub(super) fn debt(self) -> usize {
        debug_assert!(self.has_ticket());
        self.0.into()
    }
}

/// What a slot knows of its tickets. The marks lie apart from the slots, and those of a million stay
/// in the cache. So a tombstone is told without waiting for memory.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// A bit for each version that is in the queue.
    versions: u8,
    /// The state, and in the low three bits the version of the current ticket.
    current: u8,
}

impl Mark {
    pub(super) const NEW: Self = Self { versions: 0, current: State::IDLE.0 << 3 };

    #[inline]
    pub(super) fn state(self) -> State {
        State(self.current >> 3)
    }

    #[inline]
    pub(super) fn set_state(&mut self, state: State) {
        self.current = state.0 << 3 | self.current & 7;
    }

    /// The state, if this is the current ticket, or `None` for a tombstone.
    #[inline]
    pub(super) fn state_of(self, ticket: Ticket) -> Option<State> {
        // Any other version leaves bits that end up above those of every state.
        Some(State((self.current ^ ticket.version()).rotate_right(3))).filter(|it| it.has_ticket())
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
        self.current = state.0 << 3 | version as u8;
        Some(Ticket(slot << VERSION_BITS | version))
    }

    /// Takes note that a ticket has left the queue, so that its version can be used again.
    #[inline]
    pub(super) fn release(&mut self, ticket: Ticket) {
        self.versions &= !(1 << ticket.version());
    }

    /// Releases a ticket if it is a tombstone, and says whether it did. In a sweep that is a
    /// toss-up, so this does not branch.
    #[inline]
    pub(super) fn release_if_dead(&mut self, ticket: Ticket) -> bool {
        let is_dead = self.state_of(ticket).is_none();
        self.versions &= !(u8::from(is_dead) << ticket.version());
        is_dead
    }
}
