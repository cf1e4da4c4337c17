//! Request timeouts with retries, on the real clock, and a test of them that does not sleep.
//!
//! ```text
//! cargo run -p soonest -F timer --example retries
//! ```

use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use soonest::timer::{AlarmId, TimerQueue};

const FIRST_TIMEOUT: Duration = Duration::from_millis(50);
const ATTEMPTS: u32 = 4;

#[derive(Debug, PartialEq)]
enum Wire {
    Request { attempt: u32 },
    GaveUp,
}

/// Sends a request, and again with twice the patience each time that no reply comes. Cancel the
/// alarm when one does: after that, nothing more is sent.
fn send_with_retries(timers: &TimerQueue, wire: Sender<Wire>) -> AlarmId {
    let (handle, mut attempt) = (timers.handle(), 1);
    _ = wire.send(Wire::Request { attempt });
    // One periodic alarm that moves itself keeps one id through all the attempts.
    let timeout = timers.add_every(FIRST_TIMEOUT, move |id, _| {
        if attempt < ATTEMPTS {
            handle.reschedule(id, FIRST_TIMEOUT * (1 << attempt));
            attempt += 1;
            _ = wire.send(Wire::Request { attempt });
        } else {
            handle.cancel(id);
            _ = wire.send(Wire::GaveUp);
        }
    });
    timers.set_name(timeout, "request timeout");
    timeout
}

fn main() {
    let timers = TimerQueue::new();
    let (wire, server) = mpsc::channel();
    let timeout = send_with_retries(&timers, wire);

    // This server answers the third attempt. Cancelling drops the action, which ends the loop.
    for message in server {
        println!("{message:?}; {timers}");
        if message == (Wire::Request { attempt: 3 }) {
            println!("reply; in time: {}", timers.cancel(timeout));
        }
    }
}

#[test]
fn retries_back_off_until_a_reply_or_the_last_attempt() {
    let clock = soonest::timer::ManualClock::new();
    let timers = TimerQueue::with_clock(clock.clone());
    let ((wire, answered), (other_wire, ignored)) = (mpsc::channel(), mpsc::channel());
    let timeout = send_with_retries(&timers, wire);
    send_with_retries(&timers, other_wire);

    let mut sent = Vec::new();
    for tick in 0..20 {
        sent.extend(ignored.try_iter().map(|message| (tick, message)));
        if tick == 2 {
            assert!(timers.cancel(timeout));
        }
        clock.advance(FIRST_TIMEOUT);
    }
    let request = |attempt| Wire::Request { attempt };
    let expected = [(0, request(1)), (1, request(2)), (3, request(3)), (7, request(4))];
    assert_eq!((&sent[..4], &sent[4..]), (&expected[..], &[(15, Wire::GaveUp)][..]));
    assert_eq!(answered.iter().collect::<Vec<_>>(), [request(1), request(2)]);
}
