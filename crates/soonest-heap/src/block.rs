//! The innermost bracket: one tournament, and a payload for each of its players.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::mem;

use soonest_core::backend::prefetch;

use crate::bracket::{Bracket, WIDTH};
use crate::player::Player;
use crate::tournament::Tournament;

pub(crate) struct Block<T> {
    tournament: Tournament,
    /// It has room for as many as the tournament has.
    payloads: Vec<T>,
}

impl<T: Clone> Clone for Block<T> {
    fn clone(&self) -> Self {
        let mut payloads = Vec::with_capacity(self.seats());
        payloads.extend_from_slice(&self.payloads);
        Self { tournament: self.tournament.clone(), payloads }
    }
}

impl<T> Bracket for Block<T> {
    type Payload = T;

    const EMPTY: Self = Self { tournament: Tournament::new(), payloads: Vec::new() };
    const SEATS: usize = WIDTH;

    #[inline(always)]
    fn len(&self) -> usize {
        self.payloads.len()
    }

    fn seats(&self) -> usize {
        self.tournament.players().len()
    }

    #[inline(always)]
    fn winner(&self) -> Player {
        self.tournament.winner()
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<(Player, &T)> {
        let payload = self.payloads.get(index)?;
        Some((self.tournament.player(index)?, payload))
    }

    #[inline(always)]
    fn get_mut(&mut self, index: usize) -> Option<(&mut Player, &mut T)> {
        let payload = self.payloads.get_mut(index)?;
        Some((self.tournament.player_mut(index)?, payload))
    }

    #[inline(always)]
    fn push(&mut self, newest: Player, payload: T) -> bool {
        let index = self.len();
        self.payloads.push(payload);
        self.tournament.challenge(index, newest)
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(Player, T, bool)> {
        let (payload, index) = (self.payloads.pop()?, self.len());
        let player = self.tournament.player(index)?;
        Some((player, payload, self.tournament.withdraw(index, Player::NOBODY)))
    }

    #[inline(always)]
    fn replace(&mut self, index: usize, heir: Player, payload: &mut T) -> Player {
        mem::swap(&mut self.payloads[index], payload);
        self.tournament.replay_from(index, heir)
    }

    fn replay(&mut self) {
        self.tournament.replay_first(self.len());
    }

    #[inline]
    fn clear(&mut self) {
        self.tournament.clear_first(self.len());
        self.payloads.clear();
    }

    #[inline]
    fn finalist_for(&self, index: usize) -> Player {
        self.tournament.finalist_for(index)
    }

    #[inline]
    fn prefetch(&self, index: usize) {
        self.tournament.prefetch(index);
        prefetch(self.payloads.as_ptr().wrapping_add(index));
    }

    fn try_grow_to(&mut self, seats: usize) -> Result<(), TryReserveError> {
        self.payloads.try_reserve_exact(seats.next_multiple_of(4) - self.len())?;
        self.tournament.try_grow_to(seats)
    }

    fn shrink_to_fit(&mut self) {
        self.tournament.shrink_to(self.len());
        self.payloads.shrink_to(self.seats());
    }

    fn allocated_bytes(&self) -> usize {
        self.tournament.allocated_bytes() + self.payloads.capacity() * size_of::<T>()
    }

    fn check_invariants(&self) {
        self.tournament.check_invariants();
        let nobodies = &self.tournament.players()[self.len()..];
        assert!(nobodies.iter().all(|&player| player == Player::NOBODY), "a player has no payload");
    }
}
