//! A pool of threads that sleep until a job is due: a mutex and a condition variable around an agenda.
//!
//! ```text
//! cargo run -p soonest --example workers
//! ```

use std::sync::{Condvar, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use soonest::{Agenda, Handle};

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct State {
    jobs: Agenda<Job, Instant>,
    is_shut_down: bool,
}

#[derive(Default)]
struct Pool {
    state: Mutex<State>,
    changed: Condvar,
}

impl Pool {
    fn add(&self, due: Instant, job: impl FnOnce() + Send + 'static) -> Handle {
        let handle = self.state.lock().unwrap().jobs.add(due, Box::new(job));
        self.changed.notify_one();
        handle
    }

    /// Says whether that was in time. The job is dropped outside the lock.
    fn cancel(&self, handle: Handle) -> bool {
        let job = self.state.lock().unwrap().jobs.cancel(handle);
        job.is_some()
    }

    /// Each worker finishes its job and returns. The jobs that are left never run.
    fn shut_down(&self) {
        self.state.lock().unwrap().is_shut_down = true;
        self.changed.notify_all();
    }

    /// Blocks until a job is due, or gives `None` once the pool is shut down.
    fn next_job(&self) -> Option<Job> {
        let mut state = self.state.lock().unwrap();
        while !state.is_shut_down {
            let now = Instant::now();
            if let Some(event) = state.jobs.remove_due(now) {
                // This worker may have been the only one that was watching the clock.
                self.changed.notify_one();
                return Some(event.payload);
            }
            state = match state.jobs.first_time() {
                Some(due) => self.changed.wait_timeout(state, due - now).unwrap().0,
                None => self.changed.wait(state).unwrap(),
            };
        }
        None
    }

    fn work(&self) {
        while let Some(job) = self.next_job() {
            job();
        }
    }
}

/// Gives the name of each job that ran, and how long after the start.
fn run_some_jobs() -> Vec<(&'static str, Duration)> {
    let (pool, start, (report, reports)) = (Pool::default(), Instant::now(), mpsc::channel());
    let add = |name, milliseconds| {
        let report = report.clone();
        let due = start + Duration::from_millis(milliseconds);
        pool.add(due, move || report.send((name, start.elapsed())).unwrap())
    };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| pool.work());
        }
        add("tomorrow's backup", 86_400_000);
        let timeout = add("timeout", 60_000);
        add("reminder", 40);
        add("reply", 20);
        let ran = reports.iter().take(2).collect();
        let was_in_time = pool.cancel(timeout);
        pool.shut_down();
        assert!(was_in_time);
        ran
    })
}

fn main() {
    for (name, elapsed) in run_some_jobs() {
        println!("{name} after {elapsed:.0?}");
    }
}

#[test]
fn jobs_run_when_due_and_the_rest_do_not_hold_up_a_shutdown() {
    let mut ran = run_some_jobs();
    ran.sort();
    let [("reminder", reminder), ("reply", reply)] = ran[..] else { panic!("{ran:?}") };
    assert!(reminder.as_millis() >= 40 && reply.as_millis() >= 20, "{ran:?}");
}
