//! Many timeouts on one timer of an async runtime. This is for smol, and any other needs only its own way
//! to sleep until an `Instant`. For tokio there is `soonest::delay_queue`.
//!
//! ```text
//! cargo run -p soonest --example async_timeouts
//! ```

use std::collections::HashMap;
use std::time::{Duration, Instant};

use smol::channel::{self, Receiver};
use smol::{Timer, future};
use soonest::{Agenda, Handle};

type Client = &'static str;

enum Happening {
    Heard(Client),
    TimedOut(Client),
}

/// Waits for the first timeout. It takes that only once it is due, so it may be dropped meanwhile.
async fn next_timeout<T>(timeouts: &mut Agenda<T, Instant>) -> T {
    loop {
        if let Some(event) = timeouts.remove_due(Instant::now()) {
            return event.payload;
        }
        timeouts.first_time().map_or_else(Timer::never, Timer::at).await;
    }
}

/// Gives the clients in the order in which they fell silent, once no more can be heard.
async fn watch(heartbeats: Receiver<Client>, patience: Duration) -> Vec<Client> {
    let (mut timeouts, mut silent) = (Agenda::new(), Vec::new());
    let mut handles = HashMap::<Client, Handle>::new();
    loop {
        let timed_out = async { Some(Happening::TimedOut(next_timeout(&mut timeouts).await)) };
        let heard = async { heartbeats.recv().await.ok().map(Happening::Heard) };
        // Either may be ready at every turn, so neither is given precedence.
        match future::race(timed_out, heard).await {
            Some(Happening::Heard(client)) => {
                let deadline = Instant::now() + patience;
                let handle =
                    *handles.entry(client).or_insert_with(|| timeouts.add(deadline, client));
                timeouts.reschedule(handle, deadline);
            }
            Some(Happening::TimedOut(client)) => {
                handles.remove(client);
                silent.push(client);
            }
            None => break,
        }
    }
    while !timeouts.is_empty() {
        silent.push(next_timeout(&mut timeouts).await);
    }
    silent
}

fn watch_three_clients(patience: Duration) -> Vec<Client> {
    let (heartbeat, heartbeats) = channel::unbounded();
    let clients = async move {
        for client in ["printer", "camera", "doorbell", "printer"] {
            heartbeat.send(client).await.unwrap();
        }
    };
    smol::block_on(future::zip(watch(heartbeats, patience), clients)).0
}

fn main() {
    println!("fell silent: {:?}", watch_three_clients(Duration::from_millis(200)));
}

#[test]
fn a_heartbeat_puts_off_its_clients_timeout() {
    let (start, patience) = (Instant::now(), Duration::from_secs(1));
    assert_eq!(watch_three_clients(patience), ["camera", "doorbell", "printer"]);
    assert!(start.elapsed() >= patience);
}
