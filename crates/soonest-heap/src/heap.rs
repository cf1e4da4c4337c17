//! A heap in the form of a tournament, whose first round has the events.
//!
//! An implicit heap finds its way down by comparing, so each level must wait for the one above. Here the
//! winner's *seat* gives the whole way at once: its rounds are loaded together, their matches overlap,
//! and none of them branches. A payload stays in its seat meanwhile.
//!
//! A removal gives the winner's seat to another event, and replays the matches from there. In a
//! simulation that is usually the one that was just added, so the newest event is left *standing* until
//! the next call. If none is standing, the event in the last seat takes that part.

use alloc::vec::Vec;
use core::ops::Range;

use soonest_core::backend::Entry;
use soonest_core::{TryReserveError, threshold};

use crate::block::Block;
use crate::bracket::{Bracket, WIDTH};
use crate::nest::Nest;
use crate::player::Player;

/// A seat has 32 bits, and the last is nobody's.
const MAX_LEN: u64 = u32::MAX as u64;

/// The fewest seats that a heap grows by.
const STEP: usize = threshold!(16, [1, 4, 5]);

/// A heap of more events than this does not fit in the cache, and prefetches.
const CACHED_LEN: usize = threshold!(20_000, [1, 100, 20]);

/// Where the count of adds starts. Tests start just before it runs into a player's second word.
const FIRST_ADD: u64 = threshold!(0, [(1 << 32) - 2, (1 << 32) - 100, (1 << 32) - 16]);

type Seats<T> = Nest<Nest<Block<T>>>;

#[derive(Clone)]
pub(crate) struct Heap<T> {
    seats: Seats<T>,
    /// Copies of what `seats` would take longer to tell.
    winner: Player,
    room: usize,
    standing: Option<(Player, T)>,
    adds: u64,
}

impl<T> Heap<T> {
    pub(crate) const fn new() -> Self {
        Self {
            seats: Seats::EMPTY,
            winner: Player::NOBODY,
            room: 0,
            standing: None,
            adds: FIRST_ADD,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.seats.len() + usize::from(self.standing.is_some())
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<Entry<&T>> {
        match &self.standing {
            Some((player, payload)) if player.beats(self.winner) => Some(player.entry(payload)),
            _ => Some(self.winner.entry(self.seats.get(self.winner.seat())?.1)),
        }
    }

    #[inline]
    pub(crate) fn first_mut(&mut self) -> Option<Entry<&mut T>> {
        match &mut self.standing {
            Some((player, payload)) if player.beats(self.winner) => Some(player.entry(payload)),
            _ => Some(self.winner.entry(self.seats.get_mut(self.winner.seat())?.1)),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: Entry<T>) {
        if self.standing.is_some() {
            self.seat_the_standing();
        }
        self.standing = Some((Player::new(entry.key, entry.priority, self.adds), entry.payload));
        self.adds += 1;
    }

    #[inline(never)]
    fn seat_the_standing(&mut self) {
        let seat = self.seats.len();
        if seat == self.room {
            self.grow();
        }
        if let Some((player, payload)) = self.standing.take()
            && self.seats.push(player.moved_to(seat), payload)
        {
            self.winner = player.moved_to(seat);
        }
    }

    /// Adds a quarter to the seats, or as much of that as fits in one block.
    #[cold]
    fn grow(&mut self) {
        let len = self.seats.len();
        let left = (MAX_LEN - self.len() as u64).max(1) as usize;
        if let Err(error) = self.try_reserve((len / 4).max(STEP).min(WIDTH - len % WIDTH).min(left))
        {
            panic!("a heap cannot grow: {error}");
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Entry<T>> {
        let (heir, mut payload) = self.standing.take().or_else(|| self.take_last())?;
        let (winner, seat) = (self.winner, self.winner.seat());
        if heir.beats(winner) {
            return Some(heir.entry(payload));
        }
        self.winner = self.seats.replace(seat, heir.moved_to(seat), &mut payload);
        if self.seats.len() > CACHED_LEN {
            // That has made a new finalist, whose turn is a few removals away.
            self.seats.prefetch(self.seats.finalist_for(seat).seat());
        }
        Some(winner.entry(payload))
    }

    #[inline(always)]
    fn take_last(&mut self) -> Option<(Player, T)> {
        let (player, payload, had_won) = self.seats.pop()?;
        if had_won {
            self.winner = self.seats.winner();
        }
        Some((player, payload))
    }

    /// The events by their seats. The one that is standing comes last.
    #[inline]
    fn get(&self, index: usize) -> Option<(Player, &T)> {
        let standing = || self.standing.as_ref().map(|(player, payload)| (*player, payload));
        self.seats.get(index).or_else(standing)
    }

    pub(crate) fn iter(&self) -> Entries<'_, T> {
        Entries(self, 0..self.len())
    }

    pub(crate) fn iter_in_order(&self) -> impl ExactSizeIterator<Item = Entry<&T>> {
        let mut all = Vec::with_capacity(self.len());
        all.extend((0..self.len()).filter_map(|index| self.get(index)));
        all.sort_unstable_by_key(|(player, _)| player.order());
        all.into_iter().map(|(player, payload)| player.entry(payload))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Entry<&T>) -> bool) {
        /// Restores the order, also if the user's code panics.
        struct Replay<'a, T>(&'a mut Heap<T>);

        impl<T> Drop for Replay<'_, T> {
            fn drop(&mut self) {
                self.0.seats.replay();
                self.0.winner = self.0.seats.winner();
            }
        }

        self.standing.take_if(|(player, payload)| !keep(player.entry(payload)));
        let Replay(Self { seats, .. }) = &mut Replay(self);
        for seat in (0..seats.len()).rev() {
            if seats.get(seat).is_some_and(|(player, payload)| !keep(player.entry(payload)))
                && let Some((heir, heirs_payload, _)) = seats.pop()
                && let Some((player, payload)) = seats.get_mut(seat)
            {
                *player = heir.moved_to(seat);
                *payload = heirs_payload;
            }
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        // Taken first, so that the heap is empty even if a payload's `Drop` panics.
        let _standing = self.standing.take();
        (self.winner, self.room) = (Player::NOBODY, 0);
        self.seats.clear();
        self.note_room();
    }

    pub(crate) fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        TryReserveError::check(self.len(), additional, MAX_LEN, size_of::<(Player, T)>())?;
        let outcome = self.seats.try_grow_to(self.seats.len() + additional);
        self.note_room();
        Ok(outcome?)
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.seats.shrink_to_fit();
        self.note_room();
    }

    #[inline]
    fn note_room(&mut self) {
        self.room = self.seats.seats().min(MAX_LEN as usize - 1);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.seats.allocated_bytes()
    }

    pub(crate) fn check_invariants(&self) {
        self.seats.check_invariants();
        assert_eq!(self.winner, self.seats.winner());
        for seat in 0..self.seats.len() {
            assert_eq!(self.seats.get(seat).map(|(player, _)| player.seat()), Some(seat));
        }
    }
}

/// The entries of a heap, in any order.
#[expect(missing_debug_implementations, reason = "users cannot name it")]
pub struct Entries<'a, T>(&'a Heap<T>, Range<usize>);

impl<'a, T> Iterator for Entries<'a, T> {
    type Item = Entry<&'a T>;

    #[inline]
    fn next(&mut self) -> Option<Entry<&'a T>> {
        self.0.get(self.1.next()?).map(|(player, payload)| player.entry(payload))
    }
}
