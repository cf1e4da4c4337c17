//! The checksum that proves that a queue gave the right events while it was measured.

use anyhow::{Result, ensure};

use crate::Kind;

/// A digest of the events that came out of a queue, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Checksum {
    times: u64,
    ids: u64,
}

impl Checksum {
    #[inline]
    pub(crate) fn note(&mut self, time: u64, id: u32) {
        self.note_checksum(Self { times: time, ids: id.into() });
    }

    /// Notes the sums of the times and of the ids, which are cheap and ignore the order.
    #[inline]
    pub(crate) fn note_in_any_order(&mut self, events: impl Iterator<Item = (u64, u32)>) {
        self.note_checksum(events.fold(Self::default(), |sum, (time, id)| Self {
            times: sum.times.wrapping_add(time),
            ids: sum.ids.wrapping_add(id.into()),
        }));
    }

    /// Notes all that `other` has noted.
    #[inline]
    pub(crate) fn note_checksum(&mut self, other: Self) {
        let mix =
            |sum: u64, word: u64| (sum.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.times = mix(self.times, other.times);
        self.ids = mix(self.ids, other.ids);
    }

    /// Fails unless this agrees with `expected` in all that a contender of this kind promises.
    pub(crate) fn verify(self, expected: Self, kind: Kind) -> Result<()> {
        let right_times = kind == Kind::Floor || self.times == expected.times;
        let right_ids = matches!(kind, Kind::Floor | Kind::Loose) || self.ids == expected.ids;
        ensure!(right_times, "wrong checksum: it returned other times than it should have");
        ensure!(right_ids, "wrong checksum: it returned the right times with the wrong payloads");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(events: [(u64, u32); 2]) -> Checksum {
        let mut sum = Checksum::default();
        events.into_iter().for_each(|(time, id)| sum.note(time, id));
        sum
    }

    #[test]
    fn only_a_loose_peer_may_swap_ties_and_none_may_swap_times() {
        let passes = |found, expected| {
            [Kind::Exact, Kind::Loose].map(|kind| of(found).verify(of(expected), kind).is_ok())
        };
        assert_eq!(passes([(5, 0), (5, 1)], [(5, 0), (5, 1)]), [true, true]);
        assert_eq!(passes([(5, 1), (5, 0)], [(5, 0), (5, 1)]), [false, true]);
        assert_eq!(passes([(6, 1), (5, 0)], [(5, 0), (6, 1)]), [false, false]);
    }
}
