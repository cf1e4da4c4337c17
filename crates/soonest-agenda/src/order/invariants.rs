//! The order's invariants, as a check for tests and fuzzing.

use alloc::vec::Vec;

use soonest_core::EventQueue;

use super::{Order, Place, State, Ticket, rank_of};
use crate::slots::Slots;

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    pub(crate) fn check_invariants<T>(&self, slots: &Slots<T>) {
        assert!(self.is_settled(slots), "the front answers for the debt");
        assert_eq!(self.boundary, self.front.last().map_or(0, Place::rank), "the boundary");
        let mut placed = self.check_tickets(slots);
        for (list, state) in [(&self.front, State::FRONT), (&self.aside, State::ASIDE)] {
            list.check_invariants();
            for &place in list.iter() {
                assert_eq!(slots.position(place.slot).place(place.slot), place);
                assert_eq!(self.marks[place.slot].state(), state);
                placed.push(place);
            }
        }
        placed.sort_unstable();
        assert_eq!(placed, super::in_order(slots), "each event is in the order once");
        assert!(self.front.iter().eq(&placed[..self.front.len()]), "the front comes first");
        assert_eq!(self.first(), placed.first().map(|first| first.slot), "the first event");
    }

    /// Gives the places of the events that have tickets.
    fn check_tickets<T>(&self, slots: &Slots<T>) -> Vec<Place> {
        let (mut exact, mut early, mut debt) = (Vec::new(), Vec::new(), 0);
        for ticket in self.queue.iter_in_order() {
            let (slot, rank) = (ticket.payload.slot(), rank_of(ticket));
            let (state, place) = (self.state_of(*ticket.payload), slots.position(slot).place(slot));
            debt += state.map_or(1, |state| state.debt() + slots.position(slot).debt());
            if self.is_exact(*ticket.payload, slots) {
                assert_eq!(rank, place.rank(), "an exact ticket");
                exact.push(place);
            } else if self.is_early(*ticket.payload, slots) {
                assert!(rank < place.rank() && place.priority > 0, "an early ticket");
                early.push(place);
            }
        }
        assert!(exact.is_sorted(), "exact tickets are in the order of their events");
        assert_eq!(debt, self.debt, "the debt");
        let tickets = self.marks.iter().map(|mark| mark.tickets());
        assert_eq!(tickets.sum::<usize>(), self.queue.len(), "slots know their tickets");
        exact.append(&mut early);
        exact
    }
}
