//! An echo server on loopback that closes the connections that have been idle for too long.
//!
//! One task keeps all the timeouts in a `DelayQueue`. Each connection's task tells it of every
//! packet. Two clients try the server out: one talks for a while, and one says nothing.
//!
//! `cargo run -p soonest -F tokio --example idle_connections`

use std::future::poll_fn;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use soonest::delay_queue::{DelayQueue, Key};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep};

const IDLE: Duration = Duration::from_secs(1);

/// What a connection tells the server.
enum Report {
    Active(Key),
    Closed(Key),
}

async fn serve(listener: TcpListener) -> io::Result<()> {
    // A connection is closed by dropping its entry, which is one end of a channel.
    let mut timeouts = DelayQueue::<oneshot::Sender<()>>::new();
    let (reporter, mut reports) = mpsc::channel(1024);
    loop {
        tokio::select! {
            accepted = listener.accept() => {
                let ((stream, _), (lease, revoked)) = (accepted?, oneshot::channel());
                let (key, reporter) = (timeouts.insert(lease, IDLE), reporter.clone());
                tokio::spawn(async move {
                    tokio::select! {
                        _ = echo(stream, key, &reporter) => {
                            _ = reporter.send(Report::Closed(key)).await;
                        }
                        _ = revoked => {}
                    }
                });
            }
            // A report may cross with its connection's expiry. Its key then finds nothing.
            Some(report) = reports.recv() => match report {
                Report::Active(key) if timeouts.contains(&key) => timeouts.reset(&key, IDLE),
                Report::Active(_) => {}
                Report::Closed(key) => drop(timeouts.try_remove(&key)),
            },
            Some(idle) = poll_fn(|cx| timeouts.poll_expired(cx)) => drop(idle),
        }
    }
}

async fn echo(mut stream: TcpStream, key: Key, reporter: &mpsc::Sender<Report>) -> io::Result<()> {
    let mut buffer = [0; 1024];
    while let count @ 1.. = stream.read(&mut buffer).await? {
        _ = reporter.send(Report::Active(key)).await;
        stream.write_all(&buffer[..count]).await?;
    }
    Ok(())
}

/// Sends some packets, a tenth of the limit apart, and then nothing. Tells how long it was served.
async fn client(server: SocketAddr, packets: u8) -> io::Result<Duration> {
    let start = Instant::now();
    let mut stream = TcpStream::connect(server).await?;
    for packet in 0..packets {
        sleep(IDLE / 10).await;
        stream.write_u8(packet).await?;
        assert_eq!(stream.read_u8().await?, packet);
    }
    stream.read_to_end(&mut Vec::new()).await?;
    Ok(start.elapsed())
}

/// How long a silent client was served, and one that talked for longer than the limit.
async fn run() -> io::Result<(Duration, Duration)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(serve(listener));
    tokio::try_join!(client(address, 0), client(address, 12))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let (silent, talkative) = run().await?;
    println!("The silent client was closed after {silent:.1?}, the other after {talkative:.1?}.");
    Ok(())
}

#[tokio::test]
async fn each_connection_is_closed_once_it_has_been_idle() {
    let (silent, talkative) = run().await.unwrap();
    assert!(silent >= IDLE && talkative >= 2 * IDLE, "{silent:?} and {talkative:?}");
}
