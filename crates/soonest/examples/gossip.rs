//! Push-pull averaging, in the manner of PeerSim.
//!
//! Each node starts with a random value. Once a cycle it pushes that to a random peer, which pulls
//! the two together and answers. The variance falls, and the mean stays what it was.
//!
//! ```text
//! cargo run --release -p soonest --all-features --example gossip -- --backend heap --nodes 1000000
//! ```

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use clap::Parser;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use soonest::{AnyQueue, Backend};

/// Ticks in a cycle.
const CYCLE: u64 = 10_000;
/// The one protocol that these nodes run. A real model would dispatch on it.
const AVERAGING: u8 = 0;

#[derive(Parser)]
struct Options {
    /// The event queue.
    #[arg(long, default_value_t)]
    backend: Backend,
    /// The size of the network.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    nodes: u32,
    /// The seed of the random numbers.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long to run.
    #[arg(long, default_value_t = 10)]
    cycles: u64,
    /// Print every event.
    #[arg(long)]
    verbose: bool,
}

/// An event's payload: a message for one protocol on one node.
#[derive(Hash)]
struct Delivery {
    message: Message,
    node: u32,
    protocol: u8,
}

/// Values are integers, so that no rounding changes their sum.
#[derive(Debug, Hash)]
enum Message {
    Wake,
    Push { from: u32, value: i64 },
    Pull { change: i64 },
}

impl fmt::Display for Delivery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} for node {}, protocol {}", self.message, self.node, self.protocol)
    }
}

/// Gives `report` the values after each cycle, and returns a hash of every event in order.
fn simulate(options: &Options, mut report: impl FnMut(u64, &[i64])) -> u64 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(options.seed);
    let mut values: Vec<i64> = (0..options.nodes).map(|_| rng.random_range(0..1 << 30)).collect();
    let mut queue: AnyQueue<Delivery> = AnyQueue::new(options.backend);
    let mut digest = DefaultHasher::new();

    let to = |node, message| Delivery { message, node, protocol: AVERAGING };
    for node in 0..options.nodes {
        queue.add(rng.random_range(0..CYCLE), to(node, Message::Wake));
    }
    report(0, &values);
    for cycle in 1..=options.cycles {
        while let Some(event) = queue.remove_due(cycle * CYCLE - 1) {
            event.hash(&mut digest);
            if options.verbose {
                println!("{event}");
            }
            let Delivery { message, node, .. } = event.payload;
            let own = &mut values[node as usize];
            // Like PeerSim, give messages of one time a random order.
            let (arrival, priority) =
                (event.time + rng.random_range(1..100), rng.random_range(0..256));
            match message {
                Message::Wake => {
                    let peer = rng.random_range(0..options.nodes);
                    let push = Message::Push { from: node, value: *own };
                    queue.add_with_priority(arrival, priority, to(peer, push));
                    queue.add(event.time + CYCLE, to(node, Message::Wake));
                }
                Message::Push { from, value } => {
                    let change = (*own - value) / 2;
                    *own -= change;
                    queue.add_with_priority(arrival, priority, to(from, Message::Pull { change }));
                }
                Message::Pull { change } => *own += change,
            }
        }
        report(cycle, &values);
    }
    digest.finish()
}

fn variance(values: &[i64]) -> f64 {
    let mean = values.iter().sum::<i64>() as f64 / values.len() as f64;
    values.iter().map(|&value| (value as f64 - mean).powi(2)).sum::<f64>() / values.len() as f64
}

fn main() {
    let digest = simulate(&Options::parse(), |cycle, values| {
        println!("cycle {cycle:3}  variance {:.3e}", variance(values));
    });
    println!("digest {digest:016x}");
}

#[test]
fn the_variance_falls_and_every_backend_gives_one_digest() {
    let run = |backend, seed| {
        let mut variances = Vec::new();
        let options = Options { backend, nodes: 2_000, seed, cycles: 10, verbose: false };
        let digest = simulate(&options, |_, values| variances.push(variance(values)));
        assert!(variances.windows(2).all(|pair| pair[1] < pair[0] / 2.0), "{variances:?}");
        digest
    };
    let digest = run(Backend::Radix, 1);
    assert!(Backend::ALL.iter().all(|&backend| run(backend, 1) == digest));
    assert_ne!(run(Backend::Radix, 2), digest);
}
