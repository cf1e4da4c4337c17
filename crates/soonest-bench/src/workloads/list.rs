//! The list of workloads. This is the one place to add one.

use super::agenda_limits::{self, Pattern};
use super::delay_queue::{self, Task};
use super::delays::Shape;
use super::hold::Model;
use super::searches::{self, Start};
use super::small_queues::{self, Measure};
use super::threads::{self, Roles};
use super::timeouts::{self, Mix};
use super::{Setup, Workload};
use super::{bulk, cliffs, excerpts, keep_alive, layers, memory, paths, pauses, script, timer};
use crate::Family::*;
use crate::environment::cores;
use crate::{Entrant, Family, PayloadSize};

const HOLD_SIZES: &[usize] = &[5, 20, 50, 85, 130, 1_000, 30_000, 1_000_000, 10_000_000];
const SEARCH_SIZES: &[usize] = &[10, 25, 60, 150, 600];
const AGENDA_SIZES: &[usize] = &[8, 24, 70, 1_000, 30_000, 1_000_000];
const SIZES: &[usize] = &[30, 1_000, 30_000, 1_000_000];
const LARGER_SIZES: &[usize] = &[1_000, 30_000, 1_000_000];
const TWO_SIZES: &[usize] = &[1_000, 1_000_000];
const MEMORY_SIZES: &[usize] =
    &[10, 40, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 1_000_000];
/// The events in each of many small queues.
const SMALL_QUEUE_SIZES: [usize; 3] = [40, 100, 1_000];

/// Every built-in workload.
pub fn workloads() -> Vec<Workload> {
    let mut list = List::default();
    speed_of_queues(&mut list);
    speed_of_what_is_built_on_them(&mut list);
    memory_and_pauses(&mut list);
    list.0
}

#[derive(Default)]
struct List(Vec<Workload>);

impl List {
    fn add(
        &mut self,
        family: Family,
        name: impl Into<String>,
        sizes: &[usize],
        entrants: impl Fn(Setup) -> Vec<Entrant> + 'static,
    ) -> &mut Workload {
        self.0.push(Workload::new(family, name, sizes, entrants));
        self.0.last_mut().expect("one was just added")
    }
}

fn speed_of_queues(list: &mut List) {
    for (name, shape) in Shape::ALL {
        list.add(Hold, name, HOLD_SIZES, move |setup| Model::of(shape).entrants(setup)).payload =
            None;
    }
    let hold = Model::of(Shape::Exponential);
    for (name, model) in [("priorities", hold.with_priorities()), ("float", hold.with_floats())] {
        list.add(Variations, name, SIZES, move |setup| model.entrants(setup)).payload = None;
    }
    let after_fill = move |setup| hold.entrants_after_fill(setup);
    list.add(Variations, "after-fill", &[5_000, 30_000, 1_000_000], after_fill).payload = None;
    for payload in [PayloadSize::Medium, PayloadSize::Large] {
        let name = format!("payload-{}", payload as usize);
        list.add(Variations, name, SIZES, move |setup| hold.entrants(setup)).payload =
            Some(payload);
    }
    list.add(Programs, "fill-drain", LARGER_SIZES, script::fill_then_drain).payload = None;
    list.add(Programs, "shortest-paths", LARGER_SIZES, paths::entrants);
    for (name, start) in [("search-cleared", Start::Cleared), ("search-new", Start::New)] {
        list.add(Programs, name, SEARCH_SIZES, move |setup| searches::entrants(setup, start));
    }
    for excerpt in &excerpts::ALL {
        let entrants = |setup| excerpt.entrants(setup);
        list.add(Excerpts, excerpt.name, &[excerpt.mean_pending], entrants).payload = None;
    }
    for (name, write) in cliffs::ALL {
        let entrants = move |setup| cliffs::entrants(setup, write);
        list.add(Cliffs, name, &[1_000, 300_000], entrants).payload = None;
    }
    for each in SMALL_QUEUE_SIZES {
        let entrants = move |setup| small_queues::entrants(setup, each, Measure::Time);
        list.add(SmallQueues, format!("queues-of-{each}"), &[30_000, 1_000_000], entrants);
    }
    for (index, name) in bulk::names().enumerate() {
        list.add(Bulk, name, &[40, 1_000, 300_000], move |setup| bulk::entrants(setup, index));
    }
}

fn speed_of_what_is_built_on_them(list: &mut List) {
    for (name, mix) in Mix::ALL {
        list.add(Agenda, name, AGENDA_SIZES, move |setup| timeouts::entrants(setup, mix));
    }
    list.add(Agenda, "keep-alive", LARGER_SIZES, keep_alive::entrants);
    list.add(Layers, "agenda-hold", SIZES, layers::agenda_entrants);
    list.add(Layers, "simulator", SIZES, layers::simulator_entrants);
    list.add(DelayQueue, "delay-reset", TWO_SIZES, delay_queue(Task::Reset));
    list.add(DelayQueue, "delay-replace", TWO_SIZES, delay_queue(Task::Replace));
    list.add(DelayQueue, "delay-expire", TWO_SIZES, delay_queue(Task::Expire));
    for count in (0..).map(|power| 1 << power).take_while(|&count| count <= cores()) {
        let entrants = |roles| move |setup| threads::entrants(setup, count, roles);
        list.add(Threads, format!("shared-hold-{count}"), LARGER_SIZES, entrants(Roles::Hold));
        if count > 1 {
            let name = format!("shared-relay-{count}");
            list.add(Threads, name, LARGER_SIZES, entrants(Roles::Relay));
        }
    }
    list.add(Timer, "add-cancel", TWO_SIZES, timer::add_and_cancel);
    list.add(Lateness, "lateness-median", &[500], |setup| timer::lateness(setup, 0.5));
    list.add(Lateness, "lateness-99", &[500], |setup| timer::lateness(setup, 0.99));
    list.add(Lateness, "burst", &[1_000_000], timer::burst).needs_one_lap = true;
}

fn memory_and_pauses(list: &mut List) {
    list.add(Memory, "peak-memory", MEMORY_SIZES, memory::entrants);
    for each in SMALL_QUEUE_SIZES {
        let entrants = move |setup| small_queues::entrants(setup, each, Measure::Memory);
        list.add(Memory, format!("memory-queues-of-{each}"), &[10_000, 100_000], entrants);
    }
    let memory = |pattern| move |setup| agenda_limits::memory(setup, pattern);
    list.add(Memory, "memory-timeouts", &[100_000], memory(Pattern::Timeouts));
    list.add(Memory, "memory-keep-alive", &[100_000], memory(Pattern::KeepAlive));
    list.add(Memory, "memory-delay-queue", &[100_000, 1_000_000], delay_queue(Task::Memory));

    for (name, pattern, calls) in pauses::ALL {
        list.add(Pauses, name, TWO_SIZES, move |setup| pauses::entrants(setup, pattern, calls));
    }
    let pauses = |pattern| move |setup| agenda_limits::pauses(setup, pattern);
    list.add(Pauses, "pause-timeouts", &[1_000_000], pauses(Pattern::Timeouts));
    list.add(Pauses, "pause-stale-run", &[1_000_000], pauses(Pattern::StaleRun));
    list.add(Pauses, "pause-delay-queue", &[1_000_000], delay_queue(Task::Pause));
}

fn delay_queue(task: Task) -> impl Fn(Setup) -> Vec<Entrant> {
    move |setup| delay_queue::entrants(setup, task)
}
