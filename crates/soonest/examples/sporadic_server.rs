//! Earliest-deadline-first scheduling of periodic tasks beside a dynamic sporadic server.
//!
//! The server has a budget for requests that may come at any time. When it has both work and budget
//! it becomes active, with a deadline one period later. What it spends until it runs out of either
//! comes back at that deadline.
//!
//! ```text
//! cargo run -p soonest -F sim --example sporadic_server
//! ```

use std::collections::VecDeque;
use std::fmt::Display;

use soonest::sim::{Result, Reusable, Scheduler, SimEvent, Simulator};

/// The cost and the period of each task.
const TASKS: [(u64, u64); 2] = [(2, 8), (3, 12)];
/// The arrival and the cost of each request.
const REQUESTS: [(u64, u64); 2] = [(3, 2), (6, 2)];
const SERVER_BUDGET: u64 = 3;
const SERVER_PERIOD: u64 = 6;

/// The server comes first, so it wins ties between deadlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Who {
    Server,
    Task(usize),
}

#[derive(Clone, Debug)]
enum Happening {
    Completion(Who),
    Arrival { of: Who, cost: u64 },
    Replenishment(u64),
    Exhaustion,
}

impl SimEvent for Happening {
    fn ordinal(&self) -> u32 {
        match self {
            Self::Completion(_) => 0,
            Self::Arrival { .. } => 1,
            Self::Replenishment(_) => 2,
            Self::Exhaustion => 3,
        }
    }

    fn name(&self) -> impl Display {
        match self {
            Self::Completion(Who::Server) => "request ends".into(),
            Self::Completion(Who::Task(task)) => format!("task {task} ends"),
            Self::Arrival { of: Who::Server, cost } => format!("request of cost {cost} arrives"),
            Self::Arrival { of: Who::Task(task), .. } => format!("task {task} arrives"),
            Self::Replenishment(amount) => format!("budget gains {amount}"),
            Self::Exhaustion => "budget runs out".into(),
        }
    }
}

/// The server or a task.
struct Worker {
    who: Who,
    /// The work that each of its jobs still needs.
    jobs: VecDeque<u64>,
    /// `Some` while it competes for the processor.
    deadline: Option<u64>,
    completion: Reusable<Happening>,
}

struct Processor {
    /// The server, then the tasks.
    workers: Vec<Worker>,
    /// Which worker runs, and since when.
    running: Option<(usize, u64)>,
    budget: u64,
    /// What the server has spent since it became active.
    spent: u64,
    exhaustion: Reusable<Happening>,
}

impl Processor {
    fn handle(&mut self, scheduler: &mut Scheduler<Happening>, event: Happening) -> Result {
        self.charge(scheduler.now());
        match event {
            Happening::Completion(who) => {
                self.running = None;
                self.worker(who).jobs.pop_front();
                match who {
                    Who::Server if self.workers[0].jobs.is_empty() => self.rest(scheduler)?,
                    Who::Server => {}
                    Who::Task(_) => self.worker(who).deadline = None,
                }
            }
            Happening::Arrival { of, cost } => {
                self.worker(of).jobs.push_back(cost);
                if let Who::Task(task) = of {
                    self.worker(of).deadline = Some(scheduler.now() + TASKS[task].1);
                    scheduler.schedule_in(TASKS[task].1, event)?;
                }
            }
            Happening::Replenishment(amount) => self.budget += amount,
            Happening::Exhaustion => self.rest(scheduler)?,
        }
        let server = &mut self.workers[0];
        if server.deadline.is_none() && self.budget > 0 && !server.jobs.is_empty() {
            server.deadline = Some(scheduler.now() + SERVER_PERIOD);
        }
        self.dispatch(scheduler)
    }

    fn worker(&mut self, who: Who) -> &mut Worker {
        self.workers.iter_mut().find(|worker| worker.who == who).expect("everyone has a worker")
    }

    /// Charges whoever runs for the time up to `now`.
    fn charge(&mut self, now: u64) {
        let Some((index, since)) = &mut self.running else { return };
        let elapsed = now - std::mem::replace(since, now);
        self.workers[*index].jobs[0] -= elapsed;
        if self.workers[*index].who == Who::Server {
            self.budget -= elapsed;
            self.spent += elapsed;
        }
    }

    /// Ends the server's activity. What it spent comes back at its deadline.
    fn rest(&mut self, scheduler: &mut Scheduler<Happening>) -> Result {
        let deadline = self.workers[0].deadline.take().expect("the server is active");
        scheduler
            .schedule_at(deadline, Happening::Replenishment(std::mem::take(&mut self.spent)))?;
        Ok(())
    }

    /// Gives the processor to the earliest deadline, and plans when the budget runs out.
    fn dispatch(&mut self, scheduler: &mut Scheduler<Happening>) -> Result {
        let ready = self.workers.iter().enumerate();
        let ready = ready.filter_map(|(index, worker)| Some((worker.deadline?, index)));
        let next = ready.min().map(|(_, index)| index);
        if next != self.running.map(|(index, _)| index) {
            if let Some((preempted, _)) = self.running {
                self.workers[preempted].completion.cancel(scheduler)?;
            }
            self.running = next.map(|index| (index, scheduler.now()));
            if let Some(worker) = next.map(|index| &mut self.workers[index]) {
                worker.completion.schedule_in(scheduler, worker.jobs[0])?;
            }
        }
        if self.exhaustion.is_scheduled(scheduler) {
            self.exhaustion.cancel(scheduler)?;
        }
        if next == Some(0) {
            self.exhaustion.schedule_in(scheduler, self.budget)?;
        }
        Ok(())
    }
}

fn simulate(mut print: impl FnMut(String)) -> Result {
    let worker = |who| {
        let completion = Reusable::new(Happening::Completion(who));
        Worker { who, jobs: VecDeque::new(), deadline: None, completion }
    };
    let everyone = [Who::Server].into_iter().chain((0..TASKS.len()).map(Who::Task));
    let mut processor = Processor {
        workers: everyone.map(worker).collect(),
        running: None,
        budget: SERVER_BUDGET,
        spent: 0,
        exhaustion: Reusable::new(Happening::Exhaustion),
    };

    let mut sim = Simulator::new().observe(|event| print(event.to_string()));
    for (task, (cost, _)) in TASKS.into_iter().enumerate() {
        sim.schedule_at(0, Happening::Arrival { of: Who::Task(task), cost })?;
    }
    for (time, cost) in REQUESTS {
        sim.schedule_at(time, Happening::Arrival { of: Who::Server, cost })?;
    }
    sim.run_before(16, |scheduler, event| processor.handle(scheduler, event))?;
    Ok(())
}

fn main() -> Result {
    simulate(|line| println!("{line}"))
}

#[test]
fn requests_end_and_budget_returns_when_they_should() {
    let mut trace = Vec::new();
    simulate(|line| trace.push(line)).unwrap();
    let expected = [
        "0 task 0 arrives",
        "0 task 1 arrives",
        "2 task 0 ends",
        "3 request of cost 2 arrives",
        "5 request ends",
        "6 request of cost 2 arrives",
        "7 budget runs out",
        "8 task 1 ends",
        "8 task 0 arrives",
        "9 budget gains 2",
        "10 request ends",
        "11 task 0 ends",
        "12 task 1 arrives",
        "12 budget gains 1",
        "15 task 1 ends",
        "15 budget gains 1",
    ];
    assert_eq!(trace, expected);
}
