//! Short searches, which shortest-path code does millions of times.
//!
//! A search starts with one event. Each of its steps removes the first, and adds two to four later
//! ones. The size is the number of steps, so about twice as many events are pending at the end.

use std::hint::black_box;
use std::rc::Rc;

use rand::RngExt;
use soonest::Priority;

use super::Setup;
use super::delays::Table;
use super::steady::{BATCH, Lazy, Runner, Verifier, lazy};
use crate::checksum::Checksum;
use crate::queues::{self, BenchQueue, Id, Job, Oracle, Payload, PlainPeer};
use crate::{Contender, Entrant, Kind};

/// Where a search gets its empty queue.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Cleared,
    New,
}

/// For each step, how many events it adds, and their delays.
type Steps = Table<(u16, [u16; 4])>;

pub(super) fn entrants(setup: Setup, start: Start) -> Vec<Entrant> {
    let steps = Rc::new(lazy(move || {
        let mut rng = setup.rng();
        Steps::new(|| (rng.random_range(2..=4), [(); 4].map(|()| rng.random_range(1..=1_000))))
    }));
    let searches = Searches { steps, length: setup.size, start };
    let reference = searches.clone();
    let job =
        Verified { searches, verifier: Verifier::new(0, move || reference.runner::<Oracle>()) };
    let mut entrants = queues::entrants::<Id>(&job);
    entrants.retain(|entrant| entrant.contender.kind != Kind::Floor);
    entrants.push(job.enter::<PlainPeer>(Contender::new("BinaryHeap+plain", Kind::Loose)));
    entrants
}

#[derive(Clone)]
struct Searches {
    steps: Rc<Lazy<Steps>>,
    length: usize,
    start: Start,
}

struct Verified {
    searches: Searches,
    verifier: Verifier,
}

impl Job for Verified {
    fn enter<Q: BenchQueue + Default>(&self, contender: Contender) -> Entrant {
        let searches = self.searches.clone();
        self.verifier.enter(contender, move || searches.clone().runner::<Q>())
    }
}

impl Searches {
    fn runner<Q: BenchQueue + Default>(self) -> Runner {
        let (mut queue, mut done, mut left) = (Q::default(), 0, 0);
        Box::new(move || {
            let (mut sum, steps): (_, &Steps) = (Checksum::default(), &self.steps);
            for step in done..done + BATCH {
                if left == 0 {
                    self.begin(&mut queue);
                    left = self.length;
                }
                left -= 1;
                let (key, payload) = queue.pop().expect("a search adds more than it removes");
                sum.note(key, payload.id());
                let (count, delays) = steps.get(step);
                for (way, delay) in (0..count).zip(delays) {
                    let id = (4 * step) as Id + Id::from(way);
                    queue.push(key + u64::from(delay), Priority::MAX, Payload::new(id));
                }
            }
            done += BATCH;
            sum
        })
    }

    fn begin<Q: BenchQueue + Default>(&self, queue: &mut Q) {
        match self.start {
            Start::Cleared => queue.reset(),
            Start::New => *queue = Q::default(),
        }
        black_box(queue).push(0, Priority::MAX, Payload::new(0));
    }
}
