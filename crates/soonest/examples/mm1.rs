//! A single server with random arrivals and random service times: the M/M/1 queue.
//!
//! ```text
//! cargo run --release -p soonest -F sim --example mm1
//! ```

use std::collections::VecDeque;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use soonest::sim::{Result, Scheduler, SimEvent, Simulator};

const ARRIVAL_RATE: f64 = 0.7;
const SERVICE_RATE: f64 = 1.0;
/// What queueing theory says that a customer waits for service, on average.
const EXPECTED_WAIT: f64 = ARRIVAL_RATE / SERVICE_RATE / (SERVICE_RATE - ARRIVAL_RATE);

#[derive(Debug)]
enum Customer {
    Arrives,
    Leaves,
}

impl SimEvent for Customer {}

struct Station {
    rng: Xoshiro256PlusPlus,
    /// When each waiting customer arrived.
    line: VecDeque<f64>,
    busy: bool,
    served: u32,
    total_wait: f64,
}

impl Station {
    fn handle(&mut self, scheduler: &mut Scheduler<Customer, f64>, event: Customer) -> Result {
        match event {
            Customer::Arrives => {
                self.line.push_back(scheduler.now());
                scheduler.schedule_in(self.delay(ARRIVAL_RATE), Customer::Arrives)?;
            }
            Customer::Leaves => self.busy = false,
        }
        if !self.busy
            && let Some(arrived) = self.line.pop_front()
        {
            self.busy = true;
            self.served += 1;
            self.total_wait += scheduler.now() - arrived;
            scheduler.schedule_in(self.delay(SERVICE_RATE), Customer::Leaves)?;
        }
        Ok(())
    }

    fn delay(&mut self, rate: f64) -> f64 {
        self.rng.sample::<f64, _>(Exp1) / rate
    }
}

fn mean_wait() -> Result<f64> {
    let rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut station =
        Station { rng, line: VecDeque::new(), busy: false, served: 0, total_wait: 0.0 };
    let mut sim = Simulator::new();
    sim.schedule_at(0.0, Customer::Arrives)?;
    sim.run_until(2e6, |scheduler, event| station.handle(scheduler, event))?;
    Ok(station.total_wait / f64::from(station.served))
}

fn main() -> Result {
    println!("mean wait {:.3}; theory says {EXPECTED_WAIT:.3}", mean_wait()?);
    Ok(())
}

#[test]
fn the_mean_wait_agrees_with_theory() {
    let wait = mean_wait().unwrap();
    assert!((wait / EXPECTED_WAIT - 1.0).abs() < 0.02, "{wait}");
}
