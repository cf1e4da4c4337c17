//! Which event is first. This is what makes a cancel cheap on a queue that cannot search.
//!
//! ```text
//!   front list    ≤    queue      a  ×  (b)  c  ×  (d)    ≤   horizon   <   far events,
//!                      overflow   e  f                                      only in their slots
//!
//!                      a: an ordered ticket    (b): an unordered ticket    ×: a tombstone
//! ```
//!
//! Every event is in a *slot*. To *file* it is to put it in the order, which an add does by putting a
//! *ticket* with the slot's number in the queue. Until something is cancelled or moved, that is all
//! there is. Each of the other parts answers one problem.
//!
//! **The queue cannot find a ticket.** So a cancel leaves the ticket where it is, as a *tombstone*, to be
//! dropped when it comes up. A move does the same, and takes a new ticket. A slot can have only a few
//! tickets in the queue, and when it has run out, its event goes in the sorted *overflow* list.
//!
//! **Tickets are wasted if most events are cancelled or moved before they are due,** as timeouts are.
//! Then the agenda sets a [`horizon`]. An event beyond it is *far* and gets no ticket, so to add, move or
//! cancel it only writes to its slot. When nothing is left before the horizon, that moves on, and a
//! [`scan`] of the slots gives tickets to the events that it has passed.
//!
//! **A scan does not keep ties in order.** Each add and move draws a sequence number, which decides
//! among events of one *rank*, that is of one time and priority. Tickets that are issued in that order
//! are *ordered*, and the queue keeps them so. A scan issues *unordered* ones, as it meets the slots.
//! When unordered ties come up they are sorted, and wait in the overflow list if more may follow.
//!
//! **No call may pause for long,** yet a million tombstones could lie between the first event and the
//! second. So the next events are found ahead of time and kept in the sorted *front* list, from which a
//! cancel takes them without a trace. The *backlog* is the work that could lie between two events:
//! a step for each tombstone, each unordered ticket and each event in the overflow list, and the steps
//! of the next scan. A call takes at most one event from the front, and then [settles](settle): it does
//! a little more than `WORK_BUDGET` steps of that work, unless already
//!
//! ```text
//! backlog ≤ WORK_BUDGET × max(1, events in the front)
//! ```
//!
//! So the backlog is done before the front runs out. If the front is empty, there is no horizon, the
//! overflow list is empty, and the first ticket is an ordered one.
//!
//! **All this costs too much in a small agenda.** Once one of its events is cancelled or moved, it does
//! without tickets, and [`seats`] all of them in a tournament.

mod horizon;
mod invariants;
mod list;
mod scan;
mod seats;
mod settle;

use alloc::vec::Vec;

use soonest_core::backend::{Entry, Rank};
use soonest_core::{Event, EventQueue, Priority, Refusal, Time, TryReserveError, threshold};

use self::horizon::Horizon;
use self::list::List;
use self::seats::Seats;
use crate::position::{Place, Position};
use crate::slots::Slots;
use crate::ticket::{State, Ticket};

/// The order starts afresh after this many adds and moves, which is before a sequence number or the
/// origin of a handle outgrows the bits that a slot keeps of it.
const SEQ_SPAN: u64 = threshold!(1 << 47, [300, 1 << 44, 5000]);

#[derive(Clone)]
pub(crate) struct Order<Q> {
    queue: Q,
    /// The key of the queue's latest time, which for an `Instant` takes two calls to find.
    max_key: u64,
    /// The first events of all. They have no tickets.
    front: List,
    /// The rank of the front's last event, or zero. An event of a lower rank joins the front.
    boundary: Rank,
    /// While these are open they take the front's part, and all events are in them.
    seats: Seats,
    /// Events behind the front that a ticket cannot stand for.
    overflow: List,
    horizon: Horizon,
    /// The steps of work that could lie between one event and the next. Every call tests it, and to add it
    /// up there from its parts was up to 3% slower.
    backlog: usize,
    /// The sequence number for the next event that is filed.
    next_seq: u64,
    /// The sequence number at which the horizon is next [reviewed](Self::review).
    review_at: u64,
    /// The sequence numbers run out here.
    end_seq: u64,
    /// How many of the first tickets have had their slots prefetched.
    prefetched: usize,
}

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    pub(crate) fn new(queue: Q) -> Self {
        Self {
            max_key: queue.max_time().to_key().unwrap_or(u64::MAX),
            queue,
            front: List::default(),
            boundary: 0,
            seats: Seats::default(),
            overflow: List::default(),
            horizon: Horizon::NONE,
            backlog: 0,
            next_seq: 0,
            review_at: 1,
            end_seq: SEQ_SPAN,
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
        let key = time.to_key()?;
        if key > self.max_key {
            Err(Refusal::TimeTooLate { max: self.queue.max_time() })
        } else if priority > self.queue.max_priority() {
            Err(Refusal::PriorityTooLarge { max: self.queue.max_priority() })
        } else {
            Ok(key)
        }
    }

    /// Whether enough has been filed for a [`review`](Self::review).
    #[inline(always)]
    pub(crate) fn is_review_due(&self) -> bool {
        self.next_seq >= self.review_at
    }

    /// Whether the order must be [started afresh](Self::refill), before the next review.
    pub(crate) fn is_out_of_seqs(&self) -> bool {
        self.next_seq >= self.end_seq
    }

    /// Files an event that is not in the order, behind all others of this key and its priority. Says
    /// whether [`settle`](Self::settle) must follow.
    #[inline(always)]
    pub(crate) fn file(&mut self, slot: u32, position: &mut Position, key: u64) -> bool {
        let seq = self.next_seq;
        self.next_seq += 1;
        position.set(key, seq);
        if self.horizon.is_surely_far(key) {
            position.mark.set_state(State::FAR);
        } else if let place = position.place(slot)
            && self.horizon.takes_ordered_ticket(key)
            && place.rank() >= self.boundary
            && let Some(ticket) = position.mark.issue(slot, State::ORDERED)
        {
            self.enqueue(place, ticket);
        } else {
            self.file_slowly(slot, position);
            return true;
        }
        false
    }

    /// Files an event that belongs in the front, or is near the horizon, or whose slot is out of tickets.
    #[inline(never)]
    fn file_slowly(&mut self, slot: u32, position: &mut Position) {
        let place = position.place(slot);
        if place.rank() < self.boundary {
            if !self.seats.are_open() {
                self.front.insert(place);
            } else if !self.seats.enter(place) {
                // The agenda has outgrown its seats. A review follows at once, and files every event anew.
                self.review_at = 0;
            }
            return position.mark.set_state(State::FRONT);
        }
        match self.horizon.state_for(place) {
            State::FAR => position.mark.set_state(State::FAR),
            state => self.issue_ticket(slot, position, state),
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, place: Place, ticket: Ticket) {
        self.queue.add_with_priority(Time::from_key(place.key), place.priority, ticket);
    }

    /// Gives an event a ticket, or puts it in the overflow list if its slot can have no more.
    #[inline]
    fn issue_ticket(&mut self, slot: u32, position: &mut Position, state: State) {
        match position.mark.issue(slot, state) {
            Some(ticket) => {
                self.backlog += usize::from(state == State::UNORDERED);
                self.enqueue(position.place(slot), ticket);
            }
            None => {
                self.horizon.note_lack_of_ticket();
                self.put_in_overflow(slot, position);
            }
        }
    }

    #[inline(never)]
    fn put_in_overflow(&mut self, slot: u32, position: &mut Position) {
        self.overflow.insert(position.place(slot));
        position.mark.set_state(State::OVERFLOW);
        self.backlog += 1;
    }

    /// Takes an event out of the order. [`settle`](Self::settle) must follow.
    #[inline(always)]
    pub(crate) fn cancel(&mut self, slot: u32, position: &mut Position) {
        // An unordered ticket becomes a tombstone too, but it is in the backlog already.
        if !position.mark.is_unordered_or_far() {
            match position.mark.state() {
                State::ORDERED => self.backlog += 1,
                _ => self.unlist(slot, position),
            }
        }
        position.mark.set_state(State::IDLE);
    }

    /// Takes an event out of the seats, the front or the overflow list, whichever it is in.
    #[inline(never)]
    fn unlist(&mut self, slot: u32, position: &Position) {
        if self.seats.are_open() {
            self.seats.leave(slot);
        } else if position.mark.is(State::FRONT) {
            self.front.remove(position.place(slot));
            self.boundary = self.front.last().map_or(0, Place::rank);
        } else {
            self.overflow.remove(position.place(slot));
            self.backlog -= 1;
        }
    }

    /// The slot of the first event.
    #[inline]
    pub(crate) fn first(&self) -> Option<u32> {
        match self.front.first() {
            Some(first) => Some(first.slot),
            None => {
                self.queue.peek().map(|first| first.payload.slot()).or_else(|| self.seats.first())
            }
        }
    }

    #[inline]
    pub(crate) fn first_time(&self) -> Option<Q::Time> {
        match self.front.first() {
            Some(first) => Some(Time::from_key(first.key)),
            None => self.queue.first_time().or_else(|| self.seats.first_key().map(Time::from_key)),
        }
    }

    /// Takes the first event out of the order, and gives its slot. [`settle`](Self::settle) must
    /// follow.
    #[inline(always)]
    pub(crate) fn remove_first<T>(&mut self, slots: &mut Slots<T>) -> Option<u32> {
        let (slot, mark);
        if let Some(first) = self.front.pop_first() {
            match self.front.first() {
                Some(next) if slots.end() >= settle::CACHED_SLOTS => slots.prefetch(next.slot),
                Some(_) => {}
                None => self.boundary = 0,
            }
            (slot, mark) = (first.slot, &mut slots.position_mut(first.slot).mark);
        } else if self.seats.are_open() {
            slot = self.seats.first()?;
            self.seats.leave(slot);
            mark = &mut slots.position_mut(slot).mark;
        } else {
            let ticket = self.queue.remove_first()?.payload;
            self.look_ahead(slots);
            (slot, mark) = (ticket.slot(), &mut slots.position_mut(ticket.slot()).mark);
            mark.release(ticket);
        }
        mark.set_state(State::IDLE);
        Some(slot)
    }

    /// The slots of the first few events.
    #[inline]
    pub(crate) fn upcoming<T>(&self, slots: &Slots<T>) -> impl Iterator<Item = u32> {
        let tickets = self.queue.upcoming().map(|first| *first.payload);
        // Tickets tell the true order only if no front is before them, and up to the first unordered one.
        let ordered = tickets
            .take_while(|&it| {
                self.front.is_empty() && state_of(it, slots) != Some(State::UNORDERED)
            })
            .filter(|&ticket| state_of(ticket, slots).is_some());
        let front = self.front.iter().map(|place| place.slot).chain(self.seats.first());
        front.chain(ordered.map(Ticket::slot))
    }

    /// Starts afresh with events that are in slots 0, 1, 2 and so on, in order.
    pub(crate) fn refill<T>(&mut self, slots: &mut Slots<T>, ranks: &[(u64, Priority)]) {
        self.clear();
        self.end_seq += ranks.len() as u64;
        // If there is no room for all at once, the adds may still find it.
        _ = self.try_reserve(ranks.len());
        for (slot, &(key, priority)) in (0..).zip(ranks) {
            let position = slots.position_mut(slot);
            position.priority = priority;
            self.file(slot, position, key);
        }
        self.settle(slots);
    }

    /// The slots must be cleared too, since they know of the tickets.
    pub(crate) fn clear(&mut self) {
        self.forget_events();
        (self.next_seq, self.review_at, self.end_seq) = (0, 1, SEQ_SPAN);
    }

    fn forget_events(&mut self) {
        self.queue.clear();
        self.seats.close();
        (self.front, self.overflow, self.horizon) =
            (List::default(), List::default(), Horizon::NONE);
        (self.boundary, self.backlog) = (0, 0);
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.queue.try_reserve(additional)
    }

    pub(crate) fn shrink_to_fit<T>(&mut self, slots: &mut Slots<T>) {
        self.queue.retain(|Event { payload: &ticket, .. }| {
            let is_live = state_of(ticket, slots).is_some();
            if !is_live {
                slots.position_mut(ticket.slot()).mark.release(ticket);
                self.backlog -= 1;
            }
            is_live
        });
        self.queue.shrink_to_fit();
        self.seats.shrink_to_fit();
        self.front.shrink_to_fit();
        self.overflow.shrink_to_fit();
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        let lists = self.front.allocated_bytes() + self.overflow.allocated_bytes();
        self.queue.allocated_bytes() + lists + self.seats.allocated_bytes()
    }
}

/// The places of all events, first to last.
pub(crate) fn in_order<T>(slots: &Slots<T>) -> Vec<Place> {
    let mut places = Vec::with_capacity(slots.len());
    places.extend(slots.taken().map(|slot| slots.position(slot).place(slot)));
    places.sort_unstable();
    places
}

/// The state of a ticket's event, or `None` for a tombstone.
#[inline]
fn state_of<T>(ticket: Ticket, slots: &Slots<T>) -> Option<State> {
    slots.position(ticket.slot()).mark.state_of(ticket)
}

#[inline]
fn rank_of<K: Time>(ticket: Event<&Ticket, K>) -> Rank {
    Entry::from_event(ticket).map_or(0, |entry| entry.rank())
}
