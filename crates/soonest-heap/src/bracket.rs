//! What a [`Block`](crate::block::Block) and a [`Nest`](crate::nest::Nest) of them have in common.

use alloc::collections::TryReserveError;

use soonest_core::threshold;

use crate::player::Player;

/// The most players in one [`Tournament`](crate::tournament::Tournament), and so the most that growing
/// ever copies. Only the outermost has more, from a billion events on.
pub(crate) const WIDTH: usize = threshold!(1024, [4, 8, 12]);

/// A row of seats, of which the first `len` have events, and the tournament among those.
pub(crate) trait Bracket {
    type Payload;

    const EMPTY: Self;

    /// The seats that it has when it is fully grown.
    const SEATS: usize;

    fn len(&self) -> usize;

    /// The seats that it has now.
    fn seats(&self) -> usize;

    fn winner(&self) -> Player;

    fn get(&self, index: usize) -> Option<(Player, &Self::Payload)>;

    /// If the player is changed, [`replay`](Self::replay) must follow.
    fn get_mut(&mut self, index: usize) -> Option<(&mut Player, &mut Self::Payload)>;

    /// Gives the next seat, which is there, to the newest of all events. Says whether it is the winner.
    fn push(&mut self, newest: Player, payload: Self::Payload) -> bool;

    /// Takes the event in the last seat, and says whether it was the winner.
    fn pop(&mut self) -> Option<(Player, Self::Payload, bool)>;

    /// Gives a seat to another event, whose payload is swapped with the one there. Gives the winner.
    fn replace(&mut self, index: usize, heir: Player, payload: &mut Self::Payload) -> Player;

    /// Plays all matches again.
    fn replay(&mut self);

    /// Drops all events. If a payload's `Drop` panics, it may lose its seats too.
    fn clear(&mut self);

    /// The player that has come into the last round from the part where this seat is.
    fn finalist_for(&self, index: usize) -> Player;

    /// Fetches what [`replace`](Self::replace) reads for this seat.
    fn prefetch(&self, index: usize);

    /// Grows to at least so many seats.
    fn try_grow_to(&mut self, seats: usize) -> Result<(), TryReserveError>;

    fn shrink_to_fit(&mut self);

    fn allocated_bytes(&self) -> usize;

    fn check_invariants(&self);
}
