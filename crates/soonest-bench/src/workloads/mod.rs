//! What a workload is. [`list`] names them all, and each other module runs one kind.

mod agenda_limits;
mod bulk;
mod cliffs;
mod delay_queue;
mod delays;
mod excerpts;
mod hold;
mod keep_alive;
mod layers;
mod list;
mod memory;
mod paths;
mod pauses;
mod script;
mod searches;
mod small_queues;
mod steady;
mod stopwatch;
mod threads;
mod timeouts;
mod timer;

use std::fmt;
use std::hash::BuildHasher;
use std::path::Path;
use std::rc::Rc;

use rand::SeedableRng;
use rustc_hash::FxBuildHasher;
use soonest::trace::Trace;

pub use self::list::workloads;
use self::script::Script;
use crate::case::Case;
use crate::results::Cell;
use crate::{Contender, Entrant, Family, PayloadSize};

type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Everyone who takes part in some workload, once each.
pub(crate) fn contenders() -> Vec<Contender> {
    let setup = Setup { size: 1, payload: PayloadSize::Large, seed: 0 };
    let mut all: Vec<Contender> = Vec::new();
    for entrant in workloads().iter().flat_map(|workload| workload.entrants(setup)) {
        if all.iter().all(|known| known.name != entrant.contender.name) {
            all.push(entrant.contender);
        }
    }
    all
}

/// What makes a workload one cell.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// The number of pending events, at least one.
    pub size: usize,
    /// What each carries, unless the workload has a payload of its own.
    pub payload: PayloadSize,
    /// What all random numbers are drawn from.
    pub seed: u64,
}

impl Setup {
    fn rng(self) -> Rng {
        Rng::seed_from_u64(self.seed)
    }
}

/// A job at any size.
#[derive(Clone)]
pub struct Workload {
    /// What it is summed up with.
    pub family: Family,
    /// Its name in options and results.
    pub name: String,
    /// The sizes of the full run.
    pub sizes: Vec<usize>,
    /// For a trace, the steps in the whole of it. A sample is the time for one.
    pub(crate) steps: Option<f64>,
    /// Its own payload, or `None` if it takes the one that is asked for.
    payload: Option<PayloadSize>,
    needs_one_lap: bool,
    entrants: Rc<dyn Fn(Setup) -> Vec<Entrant>>,
}

impl Workload {
    fn new(
        family: Family,
        name: impl Into<String>,
        sizes: &[usize],
        entrants: impl Fn(Setup) -> Vec<Entrant> + 'static,
    ) -> Self {
        Self {
            family,
            name: name.into(),
            sizes: sizes.to_vec(),
            steps: None,
            payload: Some(PayloadSize::Small),
            needs_one_lap: matches!(family, Family::Memory | Family::Pauses),
            entrants: Rc::new(entrants),
        }
    }

    /// The workload that replays a trace, named for its file. Its one size is the mean number of
    /// pending events.
    pub fn of_trace(path: &Path, trace: &Trace) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let script = Rc::new(Script::of_trace(trace));
        let size = trace.mean_pending().round() as usize;
        let steps = Some(script.steps());
        let entrants = move |setup: Setup| script.entrants(setup.payload);
        Self { steps, payload: None, ..Self::new(Family::Traces, name, &[size], entrants) }
    }

    /// Everyone who can do the job at one size. None takes time or memory before its first lap.
    pub fn entrants(&self, setup: Setup) -> Vec<Entrant> {
        self.case(setup).entrants
    }

    /// The entrants at one size, with the cell that their scores go into.
    pub(crate) fn case(&self, Setup { size, payload, seed }: Setup) -> Case {
        let payload = self.payload.unwrap_or(payload);
        // Each cell gets numbers of its own, and so its own scale of ticks.
        let seed = FxBuildHasher.hash_one((seed, &self.name, size));
        let (family, workload) = (self.family, self.name.clone());
        Case {
            cell: Cell { family, workload, size, payload: payload as usize, scores: Vec::new() },
            entrants: (self.entrants)(Setup { size, payload, seed }),
            needs_one_lap: self.needs_one_lap,
        }
    }
}

impl fmt::Debug for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workload").field("name", &self.name).finish_non_exhaustive()
    }
}
