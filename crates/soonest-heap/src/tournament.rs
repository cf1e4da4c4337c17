//! Rounds of matches in groups of four, whose winners go on to the next round.
//!
//! ```text
//! winner                 3
//! second round       [ 8               3            -  - ]
//! first round        [ 9 8 15 12 ]   [ 5 3 7 - ]
//! ```
//!
//! The invariant: **each player of a later round is the least of its group in the round before.**

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::{iter, mem};

use soonest_core::backend::prefetch;

use crate::player::Player;

type Group = [Player; 4];

const EMPTY: Group = [Player::NOBODY; 4];

#[inline(always)]
fn winner_of(&[a, b, c, d]: &Group) -> Player {
    a.against(b).against(c.against(d))
}

/// The groups in all rounds, for at least one player.
fn groups_for(players: usize) -> usize {
    let next_round = |&groups: &usize| (groups > 1).then(|| groups.div_ceil(4));
    iter::successors(Some(players.div_ceil(4)), next_round).sum()
}

#[derive(Clone, PartialEq)]
pub(crate) struct Tournament {
    /// Round by round, from the first.
    groups: Vec<Group>,
    /// The index of the first round's last group.
    last: usize,
    winner: Player,
}

/// Where a player's way to the final has come to.
struct Way {
    /// The player's index in its round.
    index: usize,
    /// Where that round starts, and the index of its last group.
    start: usize,
    last: usize,
}

impl Way {
    #[inline(always)]
    fn group(&self) -> usize {
        self.start + self.index / 4
    }

    /// Goes on to the next round, unless this was the final.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        let goes_on = self.last > 0;
        *self =
            Self { index: self.index / 4, start: self.start + self.last + 1, last: self.last / 4 };
        goes_on
    }
}

impl Tournament {
    pub(crate) const fn new() -> Self {
        Self { groups: Vec::new(), last: 0, winner: Player::NOBODY }
    }

    #[inline(always)]
    pub(crate) fn winner(&self) -> Player {
        self.winner
    }

    /// The players of the first round.
    #[inline(always)]
    pub(crate) fn players(&self) -> &[Player] {
        self.groups.get(..=self.last).unwrap_or_default().as_flattened()
    }

    /// One of those.
    #[inline(always)]
    pub(crate) fn player(&self, index: usize) -> Option<Player> {
        self.groups.as_flattened().get(index).copied()
    }

    /// If it is changed, matches must be replayed.
    #[inline(always)]
    pub(crate) fn player_mut(&mut self, index: usize) -> Option<&mut Player> {
        self.groups.as_flattened_mut().get_mut(index)
    }

    #[inline(always)]
    fn way_from(&self, index: usize) -> Way {
        Way { index, start: 0, last: self.last }
    }

    /// Sets a player, replays its way to the final, and gives the winner. That takes the same steps
    /// whoever wins, so no branch is mispredicted.
    #[inline(always)]
    pub(crate) fn replay_from(&mut self, index: usize, mut player: Player) -> Player {
        let (mut way, groups) = (self.way_from(index), &mut self.groups[..]);
        loop {
            let (group, own) = (&mut groups[way.group()], way.index % 4);
            group[own] = player;
            // The other three need not wait for the round before.
            player = player.against(group[own ^ 3].against(group[own ^ 1].against(group[own ^ 2])));
            if !way.advance() {
                self.winner = player;
                return player;
            }
        }
    }

    /// Lets the newest of all players take the place at `index`, and those above it, for as long as it
    /// wins. Says whether it won the tournament.
    #[inline(always)]
    pub(crate) fn challenge(&mut self, index: usize, newest: Player) -> bool {
        let (mut way, groups) = (self.way_from(index), &mut self.groups[..]);
        while newest.unseats(&mut groups[way.group()][way.index % 4]) {
            if !way.advance() {
                return newest.unseats(&mut self.winner);
            }
        }
        false
    }

    /// Puts `heir` at `index`, and replays only the matches that the player there had won. Says whether
    /// that one had won the tournament.
    #[inline(always)]
    pub(crate) fn withdraw(&mut self, index: usize, heir: Player) -> bool {
        let (mut way, groups) = (self.way_from(index), &mut self.groups[..]);
        let seat = mem::replace(&mut groups[way.group()][way.index % 4], heir).seat();
        loop {
            let below = way.group();
            if !way.advance() {
                let had_won = self.winner.seat() == seat;
                if had_won {
                    self.winner = winner_of(&groups[below]);
                }
                return had_won;
            }
            if groups[way.group()][way.index % 4].seat() != seat {
                return false;
            }
            groups[way.group()][way.index % 4] = winner_of(&groups[below]);
        }
    }

    /// Plays all matches of the first `len` players.
    pub(crate) fn replay_first(&mut self, len: usize) {
        let Some(last) = len.checked_sub(1) else { return };
        let mut way = self.way_from(last);
        loop {
            let round = way.start..=way.group();
            if !way.advance() {
                self.winner = winner_of(&self.groups[*round.start()]);
                return;
            }
            for (index, below) in round.enumerate() {
                self.groups[way.start + index / 4][index % 4] = winner_of(&self.groups[below]);
            }
        }
    }

    /// Makes all players nobody. Those after the first `len` are already.
    #[inline]
    pub(crate) fn clear_first(&mut self, len: usize) {
        let Some(last) = len.checked_sub(1) else { return };
        let mut way = self.way_from(last);
        loop {
            self.groups[way.start..=way.group()].fill(EMPTY);
            if !way.advance() {
                self.winner = Player::NOBODY;
                return;
            }
        }
    }

    /// The finalist that the player at `index` competes for.
    #[inline]
    pub(crate) fn finalist_for(&self, index: usize) -> Player {
        let rounds_before = (4 * self.last + 1).ilog2() / 2;
        self.groups.last().unwrap_or(&EMPTY)[(index >> (2 * rounds_before)) % 4]
    }

    /// Fetches the first groups that a replay from `index` reads.
    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        let mut way = self.way_from(index);
        for _ in 0..3 {
            let group = self.groups.as_ptr().wrapping_add(way.group());
            for byte in [0, size_of::<Group>() / 2, size_of::<Group>() - 1] {
                prefetch(group.wrapping_byte_add(byte));
            }
            way.advance();
        }
    }

    /// Gives the first round places for at least `len` players.
    pub(crate) fn try_grow_to(&mut self, len: usize) -> Result<(), TryReserveError> {
        if len > self.players().len() {
            self.groups.try_reserve_exact(groups_for(len) - self.groups.len())?;
            self.resize(len);
        }
        Ok(())
    }

    /// Keeps only the groups that the first `len` players need. The others are nobody.
    pub(crate) fn shrink_to(&mut self, len: usize) {
        if len == 0 {
            *self = Self::new();
        } else if len + 4 <= self.players().len() {
            self.resize(len);
            self.groups.shrink_to_fit();
        }
    }

    fn resize(&mut self, len: usize) {
        let kept = self.players().len().min(len);
        self.groups.truncate(kept.div_ceil(4));
        self.groups.resize(groups_for(len), EMPTY);
        self.last = (len - 1) / 4;
        self.replay_first(kept);
    }

    pub(crate) fn allocated_bytes(&self) -> usize {
        self.groups.capacity() * size_of::<Group>()
    }

    pub(crate) fn check_invariants(&self) {
        let mut replayed = self.clone();
        replayed.replay_first(self.players().len());
        assert!(replayed == *self, "a match has the wrong winner");
    }
}
