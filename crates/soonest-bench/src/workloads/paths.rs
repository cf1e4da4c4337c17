//! Dijkstra's shortest paths. The size is the number of crossings; far fewer are pending.

use std::rc::Rc;
use std::time::Instant;

use anyhow::ensure;
use rand::RngExt;
use soonest::Priority;

use super::Setup;
use super::steady::{Lazy, lazy};
use crate::entrant::nanoseconds_each;
use crate::queues::{self, BenchQueue, Id, Job, Oracle, Payload};
use crate::{Contender, Entrant, Kind};

/// Searches are repeated from other starts until they have reached about this many crossings.
const FEWEST_CROSSINGS: usize = 100_000;

pub(super) fn entrants(setup: Setup) -> Vec<Entrant> {
    let paths = Paths(Rc::new(lazy(move || {
        let map = Map::new(setup);
        let answer = map.search::<Oracle>();
        (map, answer)
    })));
    let mut entrants = queues::entrants::<Id>(&paths);
    entrants.retain(|entrant| entrant.contender.kind != Kind::Floor);
    entrants
}

struct Paths(Rc<Lazy<(Map, Answer)>>);

impl Job for Paths {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let paths = Rc::clone(&self.0);
        Entrant::new(contender, move || {
            let (map, expected) = &**paths;
            let clock = Instant::now();
            let answer = map.search::<Q>();
            let elapsed = clock.elapsed();
            ensure!(answer.distances == expected.distances, "wrong checksum: other distances");
            Ok(nanoseconds_each(elapsed, expected.adds))
        })
    }
}

/// A square grid of streets, of which one in five is missing, and every 32nd line a fast road.
struct Map {
    /// For each crossing, its neighbours and the time to each. A missing street leads back.
    streets: Vec<[(Id, u32); 4]>,
    starts: Vec<Id>,
}

struct Answer {
    /// Their sum.
    distances: u64,
    adds: usize,
}

impl Map {
    fn new(setup: Setup) -> Self {
        let (mut rng, side) = (setup.rng(), setup.size.isqrt());
        let mut streets: Vec<_> = (0..(side * side) as Id).map(|here| [(here, 0); 4]).collect();
        for here in 0..streets.len() {
            let (row, column) = (here / side, here % side);
            for (way, along, line, step) in [(0, column, row, 1), (2, row, column, side)] {
                let fast = line % 32 == 0;
                if along + 1 < side && (fast || rng.random_bool(0.8)) {
                    let time = rng.random_range(2_000..20_000) / if fast { 4 } else { 1 };
                    streets[here][way] = ((here + step) as Id, time);
                    streets[here + step][way + 1] = (here as Id, time);
                }
            }
        }
        // On the first fast road, so that none is cut off.
        let searches = FEWEST_CROSSINGS.div_ceil(streets.len());
        Self { streets, starts: (0..searches).map(|_| rng.random_range(0..side as Id)).collect() }
    }

    fn search<Q: BenchQueue + Default>(&self) -> Answer {
        let mut answer = Answer { distances: 0, adds: 0 };
        for &start in &self.starts {
            let (mut queue, mut best) = (Q::default(), vec![u64::MAX; self.streets.len()]);
            best[start as usize] = 0;
            queue.push(0, Priority::MAX, Payload::new(start));
            while let Some((distance, here)) = queue.pop() {
                answer.adds += 1;
                if distance > best[here.id() as usize] {
                    continue;
                }
                answer.distances += distance;
                for (there, time) in self.streets[here.id() as usize] {
                    let distance = distance + u64::from(time);
                    if distance < best[there as usize] {
                        best[there as usize] = distance;
                        queue.push(distance, Priority::MAX, Payload::new(there));
                    }
                }
            }
        }
        answer
    }
}
