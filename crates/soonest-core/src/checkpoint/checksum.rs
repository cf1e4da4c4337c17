//! What tells a damaged checkpoint from a whole one.

use serde::Serialize;

use super::digest::{Floats, absorb, digest, digest_bytes};
use super::{CheckpointError, Contents, Payloads};

/// How many units in the last place a float may be off after a trip through text. serde_json, by
/// default, rounds up to four times in parsing one.
const DRIFT: u64 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Checksum {
    /// The digest of all but the payloads, the other two sums included.
    pub(super) frame: u64,
    /// The digest of the payloads, but for the values of their floats.
    pub(super) payloads: u64,
    /// The sum of those floats' bits. Unlike a digest, it is nearly right when they are.
    pub(super) floats: u64,
}

impl Checksum {
    /// `None` if a payload does not serialize.
    pub(super) fn of<T: Serialize>(contents: &Contents<T>) -> Option<Self> {
        let (payloads, floats) = digest_payloads(contents)?;
        Some(Self {
            frame: digest_frame(contents, payloads, floats.sum),
            payloads,
            floats: floats.sum,
        })
    }

    pub(super) fn verify_frame<T>(&self, contents: &Contents<T>) -> Result<(), CheckpointError> {
        let whole = digest_frame(contents, self.payloads, self.floats) == self.frame;
        whole.then_some(()).ok_or(CheckpointError::Damaged("its checksum does not match"))
    }

    pub(super) fn verify_payloads<T: Serialize>(
        &self,
        contents: &Contents<T>,
        latitude: Payloads,
    ) -> Result<(), CheckpointError> {
        let drift = match latitude {
            Payloads::Exact => 0,
            Payloads::FloatsRounded => DRIFT,
            Payloads::Trusted => return Ok(()),
        };
        let whole = digest_payloads(contents).is_some_and(|(payloads, floats)| {
            let off = floats.sum.wrapping_sub(self.floats).cast_signed().unsigned_abs();
            payloads == self.payloads && off <= drift * floats.count
        });
        whole.then_some(()).ok_or(CheckpointError::PayloadsDiffer)
    }
}

fn digest_frame<T>(contents: &Contents<T>, payloads: u64, floats: u64) -> u64 {
    let events = contents.events.iter().flat_map(|&(key, priority, _)| [key, priority.into()]);
    let handles = contents.handles.iter().flat_map(|(next, handles)| {
        let words = handles.iter().flat_map(|&(a, b, c)| [a, b.into(), c.into()]);
        words.chain([u64::from(*next)])
    });
    let words = events.chain(handles).chain([contents.events.len() as u64, payloads, floats]);
    words.fold(digest_bytes(contents.time.as_bytes()), absorb)
}

fn digest_payloads<T: Serialize>(contents: &Contents<T>) -> Option<(u64, Floats)> {
    let mut floats = Floats::default();
    let mut state = 0;
    for (_, _, payload) in &contents.events {
        state = absorb(state, digest(payload, &mut floats).ok()?);
    }
    Some((state, floats))
}
