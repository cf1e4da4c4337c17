//! The list of workloads. [`workloads`] is the one place to add something.

mod agenda_limits;
mod bulk;
mod cliffs;
mod delay_queue;
mod delays;
mod excerpts;
mod hold;
mod keep_alive;
mod memory;
mod paths;
mod pauses;
mod script;
mod searches;
mod simulator;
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

use self::agenda_limits::Pattern;
use self::delay_queue::Job;
use self::delays::Shape;
use self::hold::Model;
use self::script::Script;
use self::searches::Start;
use self::small_queues::Measure;
use self::timeouts::Mix;
use crate::case::Case;
use crate::environment::cores;
use crate::results::Cell;
use crate::{Contender, Entrant, Family, PayloadSize};

type Rng = rand::rngs::Xoshiro256PlusPlus;

const HOLD_SIZES: &[usize] = &[5, 20, 50, 85, 130, 1_000, 30_000, 1_000_000, 10_000_000];
const SEARCH_SIZES: &[usize] = &[10, 25, 60, 150, 600];
const AGENDA_SIZES: &[usize] = &[8, 24, 70, 1_000, 30_000, 1_000_000];
const SIZES: &[usize] = &[30, 1_000, 30_000, 1_000_000];
const LARGER_SIZES: &[usize] = &[1_000, 30_000, 1_000_000];
const CLIFF_SIZES: &[usize] = &[1_000, 300_000];
const BULK_SIZES: &[usize] = &[40, 1_000, 300_000];
const MEMORY_SIZES: &[usize] =
    &[10, 40, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 1_000_000];
/// The events in each of many small queues.
const SMALL_QUEUE_SIZES: [usize; 3] = [40, 100, 1_000];

/// Every built-in workload.
pub fn workloads() -> Vec<Workload> {
    use Family::*;
    let exponential = Model::of(Shape::Exponential);
    let mut all = Vec::new();
    let mut add = |workload| all.push(workload);

    for (name, shape) in Shape::ALL {
        add(Workload::new(Hold, name, HOLD_SIZES, move |setup| Model::of(shape).entrants(setup)));
    }
    add(Workload::new(Variations, "priorities", SIZES, move |setup| {
        exponential.with_priorities().entrants(setup)
    }));
    add(Workload::new(Variations, "float", SIZES, move |setup| {
        exponential.with_floats().entrants(setup)
    }));
    add(Workload::new(Variations, "after-fill", &[5_000, 30_000, 1_000_000], move |setup| {
        exponential.entrants_after_fill(setup)
    }));
    for payload in [PayloadSize::Medium, PayloadSize::Large] {
        let name = format!("payload-{}", payload as usize);
        add(Workload::new(Variations, name, SIZES, move |setup| exponential.entrants(setup))
            .with(payload));
    }
    add(Workload::new(Programs, "fill-drain", LARGER_SIZES, script::fill_then_drain));
    add(Workload::new(Programs, "shortest-paths", LARGER_SIZES, paths::entrants).small());
    for (name, start) in [("search-cleared", Start::Cleared), ("search-new", Start::New)] {
        let entrants = move |setup| searches::entrants(setup, start);
        add(Workload::new(Searches, name, SEARCH_SIZES, entrants).small());
    }
    for excerpt in &excerpts::ALL {
        let entrants = |setup| excerpt.entrants(setup);
        add(Workload::new(Excerpts, excerpt.name, &[excerpt.mean_pending], entrants));
    }
    for (name, write) in cliffs::ALL {
        add(Workload::new(Cliffs, name, CLIFF_SIZES, move |setup| cliffs::entrants(setup, write)));
    }
    for each in SMALL_QUEUE_SIZES {
        let entrants = move |setup| small_queues::entrants(setup, each, Measure::Time);
        add(Workload::new(
            SmallQueues,
            format!("queues-of-{each}"),
            &[30_000, 1_000_000],
            entrants,
        )
        .small());
    }
    for (index, name) in bulk::names().enumerate() {
        add(Workload::new(Bulk, name, BULK_SIZES, move |setup| bulk::entrants(setup, index))
            .small());
    }
    for (name, mix) in Mix::ALL {
        let entrants = move |setup| timeouts::entrants(setup, mix);
        add(Workload::new(Agenda, name, AGENDA_SIZES, entrants).small());
    }
    add(Workload::new(KeepAlive, "renewals", LARGER_SIZES, keep_alive::entrants).small());
    add(Workload::new(AgendaHold, "agenda-exponential", SIZES, simulator::agenda_entrants).small());
    for (name, pattern) in
        [("pause-timeouts", Pattern::Timeouts), ("pause-stale-run", Pattern::StaleRun)]
    {
        let entrants = move |setup| agenda_limits::pauses(setup, pattern);
        add(Workload::new(TimeoutPauses, name, &[1_000_000], entrants).small());
    }
    for (name, pattern) in
        [("memory-timeouts", Pattern::Timeouts), ("memory-keep-alive", Pattern::KeepAlive)]
    {
        let entrants = move |setup| agenda_limits::memory(setup, pattern);
        add(Workload::new(TimeoutMemory, name, &[100_000], entrants).small());
    }
    for (family, name, sizes, job) in [
        (DelayQueue, "delay-reset", &[1_000, 1_000_000][..], Job::Reset),
        (DelayQueue, "delay-replace", &[1_000, 1_000_000], Job::Replace),
        (DelayQueue, "delay-expire", &[1_000, 1_000_000], Job::Expire),
        (TimeoutPauses, "pause-delay-queue", &[1_000_000], Job::Pause),
        (TimeoutMemory, "memory-delay-queue", &[100_000, 1_000_000], Job::Memory),
    ] {
        add(Workload::new(family, name, sizes, move |setup| delay_queue::entrants(setup, job))
            .small());
    }
    add(Workload::new(Simulator, "event-loop", SIZES, simulator::entrants).small());
    for threads in (0..).map(|power| 1 << power).take_while(|&threads| threads <= cores()) {
        let hold = move |setup| threads::entrants(setup, threads, threads::Roles::Hold);
        add(Workload::new(Threads, format!("shared-hold-{threads}"), LARGER_SIZES, hold).small());
        if threads > 1 {
            let relay = move |setup| threads::entrants(setup, threads, threads::Roles::Relay);
            add(Workload::new(Threads, format!("shared-relay-{threads}"), LARGER_SIZES, relay)
                .small());
        }
    }
    add(Workload::new(Timer, "add-cancel", &[1_000, 1_000_000], timer::add_and_cancel).small());
    for (name, quantile) in [("lateness-median", 0.5), ("lateness-99", 0.99)] {
        add(Workload::new(Lateness, name, &[500], move |setup| timer::lateness(setup, quantile))
            .small());
    }
    add(Workload::new(Burst, "lateness-burst", &[1_000_000], timer::burst).small());
    add(Workload::new(Memory, "peak-memory", MEMORY_SIZES, memory::entrants).small());
    for each in SMALL_QUEUE_SIZES {
        let entrants = move |setup| small_queues::entrants(setup, each, Measure::Memory);
        add(Workload::new(
            Memory,
            format!("memory-queues-of-{each}"),
            &[10_000, 100_000],
            entrants,
        )
        .small());
    }
    for (name, pattern, calls) in pauses::ALL {
        let entrants = move |setup| pauses::entrants(setup, pattern, calls);
        add(Workload::new(Pauses, name, &[1_000, 1_000_000], entrants).small());
    }
    all
}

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
    payload: Option<PayloadSize>,
    entrants: Rc<dyn Fn(Setup) -> Vec<Entrant>>,
}

impl Workload {
    fn new(
        family: Family,
        name: impl Into<String>,
        sizes: &[usize],
        entrants: impl Fn(Setup) -> Vec<Entrant> + 'static,
    ) -> Self {
        let entrants = Rc::new(entrants);
        Self {
            family,
            name: name.into(),
            sizes: sizes.to_vec(),
            steps: None,
            payload: None,
            entrants,
        }
    }

    fn with(self, payload: PayloadSize) -> Self {
        Self { payload: Some(payload), ..self }
    }

    fn small(self) -> Self {
        self.with(PayloadSize::Small)
    }

    /// The workload that replays a trace, named for its file. Its one size is the mean number of
    /// pending events.
    pub fn of_trace(path: &Path, trace: &Trace) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let script = Rc::new(Script::of_trace(trace));
        let size = trace.mean_pending().round() as usize;
        let steps = Some(script.steps());
        let entrants = move |setup: Setup| script.entrants(setup.payload);
        Self { steps, ..Self::new(Family::Traces, name, &[size], entrants) }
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
        }
    }
}

impl fmt::Debug for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workload").field("name", &self.name).finish_non_exhaustive()
    }
}
