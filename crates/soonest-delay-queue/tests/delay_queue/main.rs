//! The delay queue's tests, in one binary to keep the build short.

mod beside_tokio_util;
mod memory;
mod order;
mod real_clock;
mod runtimes;
mod waking;

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use futures_core::Stream;
use soonest_delay_queue::{DelayQueue, Expired};

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

async fn next<T>(queue: &mut DelayQueue<T>) -> Option<Expired<T>> {
    poll_fn(|cx| Pin::new(&mut *queue).poll_next(cx)).await
}
