//! The order's invariants, as a check for tests and fuzzing.

use alloc::vec::Vec;

use soonest_core::EventQueue;
use soonest_core::backend::Rank;

use super::horizon::Phase;
use super::{Order, in_order, rank_of, state_of};
use crate::position::Place;
use crate::slots::Slots;
use crate::ticket::{State, Ticket};

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    pub(crate) fn check_invariants<T>(&self, slots: &Slots<T>) {
        assert!(self.knows_first(slots), "the first event is at hand");
        if self.seats.are_open() {
            assert_eq!((self.boundary, self.backlog, self.queue.len()), (Rank::MAX, 0, 0));
            return self.seats.check_invariants(&in_order(slots));
        }
        assert_eq!(self.boundary, self.front.last().map_or(0, Place::rank), "the boundary");
        let (all, state) =
            (in_order(slots), |place: &Place| slots.position(place.slot).mark.state());
        let having = |wanted| all.iter().filter(move |place| state(place) == wanted);

        for (list, state) in [(&self.front, State::FRONT), (&self.overflow, State::OVERFLOW)] {
            list.check_invariants();
            assert!(list.iter().eq(having(state)), "a list has the events in state {state:?}");
        }
        assert!(self.front.iter().eq(&all[..self.front.len()]), "the front comes first");
        assert_eq!(self.first(), all.first().map(|first| first.slot), "the first event");

        let mut ticketed = self.check_tickets(slots);
        ticketed.sort_unstable();
        assert!(ticketed.iter().eq(all.iter().filter(|it| state(it).has_ticket())), "the tickets");
        let [ordered, far] = [State::ORDERED, State::FAR].map(|state| having(state).count());
        let listed = self.front.len() + self.overflow.len();
        assert_eq!(ticketed.len() + listed + far, all.len(), "each event is in the order");
        let tombstones_and_unordered = self.queue.len() - ordered;
        let backlog = tombstones_and_unordered + self.overflow.len() + self.horizon.scan_work;
        assert_eq!(self.backlog, backlog, "the backlog");

        for &place in having(State::FAR) {
            let is_unscanned =
                matches!(self.horizon.phase, Phase::Scanning { next } if place.slot >= next);
            assert!(
                is_unscanned || self.horizon.state_for(place) == State::FAR,
                "a scan has passed {place:?}"
            );
        }
        if self.horizon.phase == Phase::Serving {
            let near = all.iter().take_while(|place| self.horizon.includes(place.rank()));
            assert!(near.is_sorted_by_key(|it| state(it) == State::FAR), "far events come last");
        }
    }

    /// Gives the places of the events that have tickets.
    fn check_tickets<T>(&self, slots: &Slots<T>) -> Vec<Place> {
        let (mut places, mut last_ordered) = (Vec::new(), None);
        for ticket in self.queue.iter_in_order() {
            let Some(state) = state_of(*ticket.payload, slots) else { continue };
            let place = slots.position(ticket.payload.slot()).place(ticket.payload.slot());
            assert_eq!(rank_of(ticket), place.rank(), "a ticket is at the rank of its event");
            assert!(last_ordered < Some(place), "no older tie is behind an ordered ticket");
            last_ordered = if state == State::ORDERED { Some(place) } else { last_ordered };
            places.push(place);
        }
        let tickets = (0..slots.end()).map(|slot| slots.position(slot).mark.tickets());
        assert_eq!(tickets.sum::<usize>(), self.queue.len(), "slots know their tickets");
        places
    }
}
