//! Fetches what the upcoming payloads point to, so that their cache misses overlap.

use std::ptr::without_provenance;

use soonest::EventQueue;
use soonest_core::backend::prefetch;

use crate::event::Payload;

/// What fewer events point to is in the cache anyway.
const MIN_EVENTS: usize = 4096;

/// The most addresses that are fetched in one go.
const BATCH: usize = 64;

#[derive(Debug)]
pub(crate) struct Prefetcher {
    /// The removals until the next look at the queue. If prefetching is off, that never comes.
    countdown: u64,
}

impl Prefetcher {
    pub(crate) fn new(enabled: bool) -> Self {
        Self { countdown: if enabled { 1 } else { u64::MAX } }
    }

    #[inline(always)]
    pub(crate) fn after_removal(&mut self, queue: &impl EventQueue<Payload = Payload>) {
        self.countdown -= 1;
        if self.countdown == 0 {
            self.countdown = fetch_upcoming(queue).max(1) as u64;
        }
    }
}

/// Returns the number of removals that are now provided for.
#[inline(never)]
fn fetch_upcoming(queue: &impl EventQueue<Payload = Payload>) -> usize {
    if queue.len() < MIN_EVENTS {
        return BATCH;
    }
    queue.upcoming().take(BATCH).fold(0, |count, event| {
        let address = without_provenance::<u8>(event.payload.bits as usize);
        // The first 64 bytes at an address usually lie across two cache lines.
        prefetch(address);
        prefetch(address.wrapping_add(63));
        count + 1
    })
}
