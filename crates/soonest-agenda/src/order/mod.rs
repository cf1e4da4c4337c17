//! The order of the events: a queue of tickets, and two short sorted lists.
//!
//! ```text
//!   front          ≤     queue   a  (b)  ×  c  ×  (d)  e      exact, (early) and × dead tickets
//!   sorted               aside   f  g                         sorted; nearly always empty
//! ```
//!
//! An add puts a ticket in the queue. Until something is cancelled or moved, that is all there is.
//!
//! **A cancel or a move never searches the queue.** A move takes a new ticket, and the old one stays
//! behind as a *tombstone*, until it comes up or is swept out. But while moves are all to later
//! times, as those of keep-alive timeouts are, they only write to the slot. The ticket is then early,
//! and is filed again when it comes up. A slot that has run out of tickets has its event *set aside*.
//!
//! **Ties.** Each add and move draws a sequence number. The queue keeps exact tickets in that order
//! by itself, but a ticket that is filed late would fall behind newer ties. So it is filed one
//! priority ahead, as a *reminder*. It comes up before all of its ties, and its event then waits
//! aside for its turn by sequence number.
//!
//! **Pauses.** The tickets that yield no event are a *debt*, and all of them could lie right behind
//! the first event. So the next events are found ahead of time, and kept in the front list, where a
//! cancel leaves nothing behind. A call unsettles the invariant by little more than `PACE`, and each
//! step at the head of the queue makes up for one or more, so no call takes more steps than that:
//!
//! ```text
//! debt ≤ PACE × max(1, events in the front)
//! ```
//!
//! If the front is empty, nothing is aside, and the first ticket is exact.

mod invariants;
mod list;
mod place;
mod settle;
mod ticket;

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use soonest_core::backend::{Entry, Rank, key_of};
use soonest_core::{Event, EventQueue, Priority, Refusal, Time, TryReserveError, threshold};

use self::list::List;
pub(crate) use self::place::{Place, Position};
pub use self::ticket::Ticket;
use self::ticket::{Mark, State};
use crate::pages::Pages;
use crate::slots::Slots;

/// Moves are lazy once this many in a row have been to later times. When they go both ways, to choose
/// for each costs more in mispredicted branches than it saves.
const LAZY_STREAK: u64 = threshold!(8, [1, 2, 3]);

/// The order starts afresh after this many adds and moves, which is before the origins of handles
/// outgrow the 16 bits that a slot keeps.
const SEQ_SPAN: u64 = threshold!(1 << 47, [300, 1 << 44, 5000]);

#[derive(Clone)]
pub(crate) struct Order<Q> {
    queue: Q,
    /// By slot.
    marks: Pages<Mark>,
    /// The first events of all. They have no tickets.
    front: List,
    /// The rank of the front's last event, or zero. An event before it joins the front.
    boundary: Rank,
    aside: List,
    /// One for each tombstone, and what each slot's [state](State::debt) and
    /// [position](Position::debt) add.
    debt: usize,
    /// How many of the last moves were to a time no earlier than before.
    streak: u64,
    next_seq: u64,
    /// The sequence numbers run out here.
    end_seq: u64,
    /// Where the queue's sweep goes on.
    cursor: usize,
    /// How many of the first tickets have had their slots prefetched.
    prefetched: usize,
}

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    pub(crate) fn new(queue: Q) -> Self {
        Self {
            queue,
            marks: Pages::new(),
            front: List::default(),
            boundary: 0,
            aside: List::default(),
            debt: 0,
            streak: 0,
            next_seq: 0,
            end_seq: SEQ_SPAN,
            cursor: 0,
            prefetched: 0,
        }
    }

    #[inline]
    pub(crate) fn queue(&self) -> &Q {
        &self.queue
    }

    /// The key of a time, if the queue can hold it at this priority. The queue itself may not see
    /// the event until much later, when it is too late to refuse.
    #[inline]
    pub(crate) fn admit(&self, time: Q::Time, priority: Priority) -> Result<u64, Refusal<Q::Time>> {
        let (key, max) = (time.to_key()?, self.queue.max_time());
        if max.to_key().is_ok_and(|max| key > max) {
            Err(Refusal::TimeTooLate { max })
        } else if priority > self.queue.max_priority() {
            Err(Refusal::PriorityTooLarge { max: self.queue.max_priority() })
        } else {
            Ok(key)
        }
    }

    /// Whether the order must be [started afresh](Self::refill).
    #[inline]
    pub(crate) fn is_out_of_seqs(&self) -> bool {
        self.next_seq == self.end_seq
    }

    /// Puts an event that is not in the order last among those of its key and priority. Its slot is
    /// at most one past those that were filed before. [`settle`](Self::settle) must follow.
    #[inline(always)]
    pub(crate) fn file(
        &mut self,
        slot: u32,
        position: &mut Position,
        key: u64,
        priority: Priority,
    ) {
        let place = self.last_place(slot, key, priority);
        *position = place.position();
        let mark = match self.marks.get_mut(slot) {
            Some(mark) => mark,
            None => add_mark(&mut self.marks, slot),
        };
        if place.rank() >= self.boundary
            && let Some(ticket) = mark.issue(slot, State::EXACT)
        {
            self.queue.add_with_priority(Time::from_key(key), priority, ticket);
        } else {
            self.list(slot, position);
        }
    }

    #[inline(always)]
    fn last_place(&mut self, slot: u32, key: u64, priority: Priority) -> Place {
        self.next_seq += 1;
        Place { key, priority, seq: self.next_seq - 1, slot }
    }

    /// Takes an event out of the order. [`settle`](Self::settle) must follow.
    #[inline(always)]
    pub(crate) fn cancel(&mut self, slot: u32, position: &Position) {
        let mark = &mut self.marks[slot];
        if mark.state().has_ticket() {
            self.debt = self.debt + 1 - mark.state().debt() - position.debt();
            mark.set_state(State::IDLE);
        } else {
            self.unlist(slot, position);
        }
    }

    /// Puts an event last among those of another key and priority. [`settle`](Self::settle) must
    /// follow.
    #[inline(always)]
    pub(crate) fn refile(
        &mut self,
        slot: u32,
        position: &mut Position,
        key: u64,
        priority: Priority,
    ) {
        let old = position.place(slot);
        // This is one branch that is well predicted. Of two tests, the compiler might make the
        // unpredictable one first.
        let lazy_key = select_unpredictable(self.streak >= LAZY_STREAK, key, 0);
        let is_later = lazy_key > old.key || position.is_postponed() && key == old.key;
        // No reminder can go ahead of priority zero.
        if is_later && priority == old.priority && priority > 0 && self.has_ticket(old) {
            self.debt += 2 - position.debt();
            *position = self.last_place(slot, key, priority).position();
            position.set_postponed(true);
        } else {
            self.streak = (self.streak + 1) * u64::from(key >= old.key);
            self.cancel(slot, position);
            self.file(slot, position, key, priority);
        }
    }

    /// Whether an event has a ticket. Its mark is seldom needed, which spares a cache miss.
    #[inline(always)]
    fn has_ticket(&self, place: Place) -> bool {
        let is_past_the_lists = place.key > key_of(self.boundary)
            && (self.aside.is_empty()
                || self.aside.last().is_some_and(|last| place.key > last.key));
        is_past_the_lists || self.marks[place.slot].state().has_ticket()
    }

    /// Puts an event that gets no ticket in one of the lists.
    #[inline(never)]
    fn list(&mut self, slot: u32, position: &Position) {
        let place = position.place(slot);
        let (list, state) = match place.rank() < self.boundary {
            true => (&mut self.front, State::FRONT),
            false => (&mut self.aside, State::ASIDE),
        };
        list.insert(place);
        self.marks[slot].set_state(state);
    }

    #[inline(never)]
    fn unlist(&mut self, slot: u32, position: &Position) {
        if self.marks[slot].state() == State::FRONT {
            self.front.remove(position.place(slot));
            self.boundary = self.front.last().map_or(0, Place::rank);
        } else {
            self.aside.remove(position.place(slot));
        }
        self.marks[slot].set_state(State::IDLE);
    }

    /// The slot of the first event.
    #[inline]
    pub(crate) fn first(&self) -> Option<u32> {
        match self.front.first() {
            Some(first) => Some(first.slot),
            None => self.queue.peek().map(|first| first.payload.slot()),
        }
    }

    #[inline]
    pub(crate) fn first_time(&self) -> Option<Q::Time> {
        match self.front.first() {
            Some(first) => Some(Time::from_key(first.key)),
            None => self.queue.first_time(),
        }
    }

    /// Takes the first event out of the order, and gives its slot. [`settle`](Self::settle) must
    /// follow.
    #[inline(always)]
    pub(crate) fn remove_first<T>(&mut self, slots: &Slots<T>) -> Option<u32> {
        if !self.front.is_empty() {
            return self.remove_first_of_front();
        }
        let ticket = self.queue.remove_first()?.payload;
        self.look_ahead(slots);
        let mark = &mut self.marks[ticket.slot()];
        mark.release(ticket);
        mark.set_state(State::IDLE);
        Some(ticket.slot())
    }

    #[inline(never)]
    fn remove_first_of_front(&mut self) -> Option<u32> {
        let Place { slot, .. } = self.front.pop_first()?;
        if self.front.is_empty() {
            self.boundary = 0;
        }
        self.marks[slot].set_state(State::IDLE);
        Some(slot)
    }

    #[inline]
    fn state_of(&self, ticket: Ticket) -> Option<State> {
        self.marks[ticket.slot()].state_of(ticket)
    }

    /// Whether a ticket is live, and before its event.
    #[inline]
    fn is_early<T>(&self, ticket: Ticket, slots: &Slots<T>) -> bool {
        self.state_of(ticket).is_some_and(|state| {
            state == State::REMINDED || slots.position(ticket.slot()).is_postponed()
        })
    }

    /// Whether a ticket is live, and in its event's place.
    #[inline]
    fn is_exact<T>(&self, ticket: Ticket, slots: &Slots<T>) -> bool {
        self.state_of(ticket) == Some(State::EXACT) && !slots.position(ticket.slot()).is_postponed()
    }

    /// The slots of the first few events.
    #[inline]
    pub(crate) fn upcoming<T>(&self, slots: &Slots<T>) -> impl Iterator<Item = u32> {
        let tickets = self.queue.upcoming().map(|first| *first.payload);
        let exact = tickets
            .take_while(|&ticket| self.front.is_empty() && !self.is_early(ticket, slots))
            .filter(|&ticket| self.is_exact(ticket, slots));
        self.front.iter().map(|place| place.slot).chain(exact.map(Ticket::slot))
    }

    /// Starts afresh with events that are in slots 0, 1, 2 and so on, in order.
    pub(crate) fn refill<T>(&mut self, slots: &mut Slots<T>, ranks: &[(u64, Priority)]) {
        self.clear();
        self.end_seq += ranks.len() as u64;
        // If there is no room for all at once, the adds may still find it.
        _ = self.try_reserve(0, ranks.len());
        for (slot, &(key, priority)) in (0..).zip(ranks) {
            self.file(slot, slots.position_mut(slot), key, priority);
        }
        self.settle(slots);
    }

    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.marks.clear();
        (self.front, self.aside) = Default::default();
        (self.boundary, self.debt, self.next_seq, self.end_seq) = (0, 0, 0, SEQ_SPAN);
    }

    pub(crate) fn try_reserve(
        &mut self,
        len: usize,
        additional: usize,
    ) -> Result<(), TryReserveError> {
        self.marks.try_reserve(len + additional)?;
        self.queue.try_reserve(additional)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.write_off(|order| order.queue.retain(settle::keep_live(&mut order.marks)));
        self.queue.shrink_to_fit();
        self.marks.shrink_to_fit();
        self.front.shrink_to_fit();
        self.aside.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        let lists = self.front.allocated_bytes() + self.aside.allocated_bytes();
        self.queue.allocated_bytes() + self.marks.allocated_bytes() + lists
    }
}

/// The places of all events, first to last.
pub(crate) fn in_order<T>(slots: &Slots<T>) -> Vec<Place> {
    let mut places = Vec::with_capacity(slots.len());
    places.extend(slots.taken().map(|slot| slots.position(slot).place(slot)));
    places.sort_unstable();
    places
}

#[cold]
fn add_mark(marks: &mut Pages<Mark>, slot: u32) -> &mut Mark {
    marks.push(Mark::NEW);
    &mut marks[slot]
}

#[inline]
fn rank_of<K: Time>(ticket: Event<&Ticket, K>) -> Rank {
    Entry::from_event(ticket).map_or(0, |entry| entry.rank())
}
