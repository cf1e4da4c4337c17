//! The order of a small agenda whose events are cancelled or moved: each slot is a seat in a
//! [`Tournament`].
//!
//! There a cancel leaves no tombstone, and no step depends on the times, so no branch is mispredicted.
//! The seats open at a review that finds a tombstone. They close when the agenda outgrows them, and after
//! a [`TERM`], so that a leaf needs only a few bits of a sequence number.

use soonest_core::backend::{Leaf, Rank, Tournament};
use soonest_core::{EventQueue, threshold};

use super::{Order, in_order};
use crate::position::Place;
use crate::slots::Slots;
use crate::ticket::{Mark, Ticket};

/// The most slots that can be seated. Opening and closing files each event again, which must fit in a call's steps.
const MOST: u32 = threshold!(256, [4, 16, 0]);

/// The adds and moves for which the seats stay open.
const TERM: u64 = threshold!(1 << 16, [9, 200, 0]);

#[derive(Clone, Default)]
pub(super) struct Seats {
    tournament: Tournament,
    /// The sequence number at which they opened, if they are open.
    since: Option<u64>,
}

impl Seats {
    #[inline(always)]
    pub(super) fn are_open(&self) -> bool {
        self.since.is_some()
    }

    pub(super) fn close(&mut self) {
        self.tournament.clear();
        self.since = None;
    }

    /// The slot of the first event.
    #[inline(always)]
    pub(super) fn first(&self) -> Option<u32> {
        let winner = self.tournament.winner();
        (!winner.is_vacant()).then_some(winner.seat() as u32)
    }

    #[inline]
    pub(super) fn first_key(&self) -> Option<u64> {
        self.first().map(|_| self.tournament.winner().entry(()).key)
    }

    /// Adds are numbered from when the seats opened. Leaves so compare as places do.
    #[inline(always)]
    fn leaf(&self, place: Place) -> Leaf {
        const { assert!(MOST as usize <= Leaf::SEATS && TERM + (MOST as u64) < Leaf::NUMBERS as u64) };
        let number = place.seq - self.since.unwrap_or(0);
        Leaf::new(place.key, place.priority, number as u32, place.slot)
    }

    /// Seats an event, unless its slot has no seat.
    #[inline(always)]
    pub(super) fn enter(&mut self, place: Place) -> bool {
        let has_seat = (place.slot as usize) < self.tournament.leaves().len();
        if has_seat {
            self.tournament.enter(place.slot as usize, self.leaf(place));
        }
        has_seat
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, slot: u32) {
        self.tournament.vacate(slot as usize);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        if !self.are_open() {
            *self = Self::default();
        }
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.tournament.allocated_bytes()
    }

    pub(super) fn check_invariants(&self, places: &[Place]) {
        self.tournament.check_invariants();
        let leaves = self.tournament.leaves();
        assert!(places.iter().all(|&place| leaves[place.slot as usize] == self.leaf(place)));
        assert_eq!(leaves.iter().filter(|leaf| !leaf.is_vacant()).count(), places.len());
    }
}

impl<Q: EventQueue<Payload = Ticket>> Order<Q> {
    /// Closes the seats if they are open, or opens them if that would pay. Either files every event anew.
    /// Says whether they are now open.
    pub(super) fn review_seats<T>(&mut self, slots: &mut Slots<T>, suits_a_horizon: bool) -> bool {
        // A match is among four, so 64 seats take three rounds. On timeouts, a horizon beats a fourth.
        let most = if suits_a_horizon { MOST / 4 } else { MOST };
        // Open seats have no backlog, so they always close, and reopen when a tombstone shows the need.
        let opens = self.backlog > 0 && (1..=most).contains(&slots.end());
        if opens || self.seats.are_open() {
            let places = in_order(slots);
            self.forget_events();
            if opens {
                self.seats.tournament.grow_to(slots.end().next_power_of_two().max(4) as usize);
                (self.seats.since, self.boundary) = (Some(self.next_seq), Rank::MAX);
                self.review_at = self.end_seq.min(self.next_seq + TERM);
            }
            (0..slots.end()).for_each(|slot| slots.position_mut(slot).mark = Mark::default());
            for Place { slot, key, .. } in places {
                self.file(slot, slots.position_mut(slot), key);
            }
        }
        opens
    }
}
