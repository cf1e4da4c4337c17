//! A bracket of brackets, whose winners meet in its *finals*. It grows by one part at a time, and leaves
//! the others where they are.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::mem;

use crate::bracket::{Bracket, WIDTH};
use crate::player::Player;
use crate::tournament::Tournament;

#[derive(Clone)]
pub(crate) struct Nest<B> {
    /// All but the last are fully grown.
    parts: Vec<B>,
    /// It has a player for each part. While the events fit in the first, it is not used.
    finals: Tournament,
    len: usize,
}

impl<B: Bracket> Nest<B> {
    #[inline(always)]
    fn has_finals(&self) -> bool {
        self.len > B::SEATS
    }
}

impl<B: Bracket> Bracket for Nest<B> {
    type Payload = B::Payload;

    const EMPTY: Self = Self { parts: Vec::new(), finals: Tournament::new(), len: 0 };
    const SEATS: usize = WIDTH * B::SEATS;

    #[inline(always)]
    fn len(&self) -> usize {
        self.len
    }

    fn seats(&self) -> usize {
        let Some((last, full)) = self.parts.split_last() else { return 0 };
        last.seats().saturating_add(full.len() * B::SEATS)
    }

    #[inline(always)]
    fn winner(&self) -> Player {
        match self.parts.first() {
            Some(first) if !self.has_finals() => first.winner(),
            _ => self.finals.winner(),
        }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<(Player, &B::Payload)> {
        self.parts.get(index / B::SEATS)?.get(index % B::SEATS)
    }

    #[inline(always)]
    fn get_mut(&mut self, index: usize) -> Option<(&mut Player, &mut B::Payload)> {
        self.parts.get_mut(index / B::SEATS)?.get_mut(index % B::SEATS)
    }

    #[inline(always)]
    fn push(&mut self, newest: Player, payload: B::Payload) -> bool {
        if self.len == B::SEATS {
            self.finals.replay_from(0, self.parts[0].winner());
        }
        let part = self.len / B::SEATS;
        self.len += 1;
        self.parts[part].push(newest, payload) && (part == 0 || self.finals.challenge(part, newest))
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(Player, B::Payload, bool)> {
        self.len = self.len.checked_sub(1)?;
        let (number, part) = (self.len / B::SEATS, &mut self.parts[self.len / B::SEATS]);
        let (player, payload, had_won) = part.pop()?;
        Some((
            player,
            payload,
            had_won && (number == 0 || self.finals.withdraw(number, part.winner())),
        ))
    }

    #[inline(always)]
    fn replace(&mut self, index: usize, heir: Player, payload: &mut B::Payload) -> Player {
        let winner = self.parts[index / B::SEATS].replace(index % B::SEATS, heir, payload);
        if self.has_finals() { self.finals.replay_from(index / B::SEATS, winner) } else { winner }
    }

    fn replay(&mut self) {
        let has_finals = self.has_finals();
        for (number, part) in self.parts[..self.len.div_ceil(B::SEATS)].iter_mut().enumerate() {
            part.replay();
            if has_finals {
                self.finals.replay_from(number, part.winner());
            }
        }
    }

    #[inline]
    fn clear(&mut self) {
        let used = mem::take(&mut self.len).div_ceil(B::SEATS);
        self.finals.clear_first(used.min(self.finals.players().len()));
        let mut parts = mem::take(&mut self.parts);
        parts[..used].iter_mut().for_each(B::clear);
        self.parts = parts;
    }

    #[inline]
    fn finalist_for(&self, index: usize) -> Player {
        match self.parts.first() {
            Some(first) if !self.has_finals() => first.finalist_for(index),
            _ => self.finals.finalist_for(index / B::SEATS),
        }
    }

    #[inline]
    fn prefetch(&self, index: usize) {
        if let Some(part) = self.parts.get(index / B::SEATS) {
            part.prefetch(index % B::SEATS);
        }
    }

    fn try_grow_to(&mut self, seats: usize) -> Result<(), TryReserveError> {
        let parts = seats.div_ceil(B::SEATS);
        if parts > self.parts.capacity() {
            self.parts.try_reserve_exact(parts.next_power_of_two() - self.parts.len())?;
        }
        if parts > 1 {
            self.finals.try_grow_to(parts.next_power_of_two())?;
        }
        while self.seats() < seats {
            let number = self.seats() / B::SEATS;
            self.parts.resize_with(number + 1, || B::EMPTY);
            self.parts[number].try_grow_to(B::SEATS.min(seats - number * B::SEATS))?;
        }
        Ok(())
    }

    fn shrink_to_fit(&mut self) {
        self.parts.truncate(self.len.div_ceil(B::SEATS));
        self.parts.shrink_to_fit();
        self.parts.last_mut().into_iter().for_each(B::shrink_to_fit);
        self.finals.shrink_to(if self.has_finals() { self.parts.len() } else { 0 });
    }

    fn allocated_bytes(&self) -> usize {
        self.parts.capacity() * size_of::<B>()
            + self.parts.iter().map(B::allocated_bytes).sum::<usize>()
            + self.finals.allocated_bytes()
    }

    fn check_invariants(&self) {
        self.finals.check_invariants();
        for (number, part) in self.parts.iter().enumerate() {
            part.check_invariants();
            assert_eq!(part.len(), self.len.saturating_sub(number * B::SEATS).min(B::SEATS));
            if number > 0 || self.has_finals() {
                assert_eq!(self.finals.player(number), Some(part.winner()), "a part's winner");
            }
        }
    }
}
