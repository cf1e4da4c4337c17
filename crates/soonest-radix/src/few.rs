//! A queue of few entries: each has a seat, where its payload stays put, and a [`Tournament`] orders them.
//!
//! Adds are numbered, so that the older of two ties wins. When the numbers run out, the entries that are
//! still here are numbered anew.

use alloc::vec::Vec;
use core::iter::Zip;
use core::{mem, slice};

use soonest_core::TryReserveError;
use soonest_core::backend::{Entry, Leaf, Tournament};

use crate::tuning::{FEW_ADDS, SEATS};

/// The seats of a tournament with two rounds. Only a queue that has never needed them starts with one.
const USUAL_SEATS: usize = 16;

#[derive(Clone)]
enum Seat<T> {
    Taken(T),
    Vacant { next: u32 },
}

#[derive(Clone)]
pub(crate) struct Few<T> {
    tournament: Tournament,
    seats: Vec<Seat<T>>,
    /// The head of the list of vacant seats, which ends at `seats.len()`.
    vacant: u32,
    next_number: u32,
    len: usize,
}

#[inline]
fn seats_for(len: usize) -> usize {
    if len <= 4 { 4 } else { len.next_power_of_two().max(USUAL_SEATS) }
}

impl<T> Few<T> {
    pub(crate) const fn new() -> Self {
        Self { tournament: Tournament::new(), seats: Vec::new(), vacant: 0, next_number: 0, len: 0 }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<Entry<&T>> {
        let winner = self.tournament.winner();
        self.seats.get(winner.seat())?.entry(winner)
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        let winner = self.tournament.winner();
        match self.seats.get_mut(winner.seat())? {
            Seat::Taken(payload) => Some(winner.entry(payload)),
            Seat::Vacant { .. } => None,
        }
    }

    /// Whether the numbers have run out, as they do after every [`FEW_ADDS`] adds.
    #[inline(always)]
    pub(crate) fn is_out_of_numbers(&self) -> bool {
        self.next_number >= FEW_ADDS as u32
    }

    /// Adds an entry, unless there is no seat or no number for it.
    #[inline(always)]
    pub(crate) fn try_push(&mut self, entry: Entry<T>) -> Result<(), Entry<T>> {
        let (seat, is_out_of_numbers) = (self.vacant, self.is_out_of_numbers());
        let (Some(occupant @ &mut Seat::Vacant { next }), false) =
            (self.seats.get_mut(seat as usize), is_out_of_numbers)
        else {
            return Err(entry);
        };
        // A vacant seat has nothing to drop, and this spares the test for that.
        mem::forget(mem::replace(occupant, Seat::Taken(entry.payload)));
        let leaf = Leaf::new(entry.key, entry.priority, self.next_number, seat);
        (self.vacant, self.next_number, self.len) = (next, self.next_number + 1, self.len + 1);
        self.tournament.enter(seat as usize, leaf);
        Ok(())
    }

    /// Adds an entry to fewer than [`SEATS`].
    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        if self.is_out_of_numbers() && self.len == 0 {
            // An empty queue starts again with the fewest seats, since fewer rounds are faster and it may
            // have needed more only long ago.
            self.clear();
            self.grow_to(seats_for(1));
        } else if self.is_out_of_numbers() {
            self.renumber();
        }
        if self.len == self.seats.len() {
            // A queue that is cleared and filled again and again goes straight back to the usual size.
            let least = if self.seats.capacity() >= USUAL_SEATS { USUAL_SEATS } else { 0 };
            self.grow_to(seats_for(least.max(self.len + 1)));
        }
        assert!(self.try_push(entry).is_ok(), "there is a seat and a number");
    }

    #[inline]
    fn grow_to(&mut self, seats: usize) {
        let len = self.seats.len();
        self.seats.reserve_exact(seats - len);
        self.tournament.grow_to(seats);
        self.seats.extend((len as u32..seats as u32).map(|seat| Seat::Vacant { next: seat + 1 }));
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        self.remove(self.tournament.winner())
    }

    /// Removes the entry of a leaf, if that is not vacant.
    #[inline(always)]
    fn remove(&mut self, leaf: Leaf) -> Option<Entry<T>> {
        let seat = leaf.seat();
        let occupant =
            self.seats.get_mut(seat).filter(|occupant| matches!(occupant, Seat::Taken(_)))?;
        let Seat::Taken(payload) = mem::replace(occupant, Seat::Vacant { next: self.vacant })
        else {
            unreachable!("the seat is taken")
        };
        (self.vacant, self.len) = (seat as u32, self.len - 1);
        self.tournament.vacate(seat);
        Some(leaf.entry(payload))
    }

    /// Numbers the adds afresh, as if there had been only those of the entries that are here.
    #[cold]
    fn renumber(&mut self) {
        self.next_number = 0;
        self.tournament.rewrite(|leaves| {
            Ages::of(leaves).oldest_first(|seat| {
                let Entry { key, priority, .. } = leaves[seat].entry(());
                leaves[seat] = Leaf::new(key, priority, self.next_number, seat as u32);
                self.next_number += 1;
            });
        });
    }

    /// Moves every entry to `sink`, oldest first.
    #[inline]
    pub(crate) fn drain(mut self, mut sink: impl FnMut(Entry<T>)) {
        let leaves = self.tournament.leaves();
        Ages::of(leaves).oldest_first(|seat| {
            let occupant = mem::replace(&mut self.seats[seat], Seat::Vacant { next: 0 });
            if let Seat::Taken(payload) = occupant {
                sink(leaves[seat].entry(payload));
            }
        });
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        Entries(self.tournament.leaves().iter().zip(&self.seats))
    }

    pub(crate) fn iter_in_order(&self) -> impl Iterator<Item = Entry<&T>> {
        let mut rest = self.tournament.clone();
        (0..self.len).filter_map(move |_| {
            let winner = rest.winner();
            rest.vacate(winner.seat());
            self.seats[winner.seat()].entry(winner)
        })
    }

    /// The queue is whole whenever `keep` or a payload's `Drop` runs, so they may panic.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        for seat in 0..self.seats.len() {
            let leaf = self.tournament.leaves()[seat];
            if self.seats[seat].entry(leaf).is_some_and(|entry| !keep(entry)) {
                self.remove(leaf);
            }
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.tournament.clear();
        (self.vacant, self.next_number, self.len) = (0, 0, 0);
        // Last, because a payload's `Drop` may panic.
        self.seats.clear();
    }

    /// Makes room for up to [`SEATS`] entries in all.
    pub(crate) fn try_reserve(&mut self, total: usize) -> Result<(), TryReserveError> {
        let seats = seats_for(total);
        self.seats.try_reserve_exact(seats.saturating_sub(self.seats.len()))?;
        Ok(self.tournament.try_reserve(seats)?)
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.seats.capacity() * size_of::<Seat<T>>() + self.tournament.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self) {
        const { assert!(SEATS <= Leaf::SEATS && SEATS + 1 < FEW_ADDS && FEW_ADDS <= Leaf::NUMBERS) };
        self.tournament.check_invariants();
        assert_eq!(self.tournament.leaves().len(), self.seats.len());
        for (seat, (&leaf, occupant)) in self.iter().0.enumerate() {
            assert_eq!(
                leaf.is_vacant(),
                occupant.entry(leaf).is_none(),
                "a leaf and its seat disagree"
            );
            assert!(leaf.is_vacant() || leaf.seat() == seat && leaf.number() < self.next_number);
        }
        assert_eq!(self.iter().count(), self.len, "the count of entries");
    }
}

impl<T> Seat<T> {
    #[inline]
    fn entry(&self, leaf: Leaf) -> Option<Entry<&T>> {
        match self {
            Self::Taken(payload) => Some(leaf.entry(payload)),
            Self::Vacant { .. } => None,
        }
    }
}

/// The seats by the numbers of their adds. No two have the same, so that sorts them without comparing.
struct Ages {
    seats: [u8; FEW_ADDS],
    /// A bit for each number that a seat has.
    used: [u64; FEW_ADDS.div_ceil(64)],
}

impl Ages {
    #[inline(always)]
    fn of(leaves: &[Leaf]) -> Self {
        let mut ages = Self { seats: [0; _], used: [0; _] };
        for leaf in leaves.iter().filter(|leaf| !leaf.is_vacant()) {
            let number = leaf.number() as usize;
            ages.seats[number] = leaf.seat() as u8;
            ages.used[number / 64] |= 1 << (number % 64);
        }
        ages
    }

    #[inline(always)]
    fn oldest_first(&self, mut visit: impl FnMut(usize)) {
        for (mut used, seats) in self.used.into_iter().zip(self.seats.chunks(64)) {
            while used != 0 {
                visit(seats[used.trailing_zeros() as usize].into());
                used &= used - 1;
            }
        }
    }
}

/// The entries, in any order.
pub(crate) struct Entries<'a, T>(Zip<slice::Iter<'a, Leaf>, slice::Iter<'a, Seat<T>>>);

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.find_map(|(&leaf, seat)| seat.entry(leaf))
    }
}
