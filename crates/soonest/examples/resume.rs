//! A repair shop that stops, saves itself, and goes on in a new process as if it had never stopped.
//!
//! Each run of this program simulates 1000 more hours, and prints a digest of all that has
//! happened.
//!
//! ```text
//! cargo run -p soonest -F sim,checkpoint-files --example resume -- shop.checkpoint
//! ```

use std::error::Error;
use std::io::ErrorKind::NotFound;
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use serde::{Deserialize, Serialize};
use soonest::checkpoint::{self, FileErrorKind};
use soonest::sim::{self, Reusable, Scheduler, SimEvent, Simulator};

const HOURS_PER_RUN: f64 = 1000.0;
const MACHINES: u32 = 8;
const MEAN_UPTIME: f64 = 10.0;
const MEAN_REPAIR: f64 = 1.0;
const HOURS_BETWEEN_CENSUSES: f64 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Happening {
    Breakdown,
    Repair,
    Census,
}

impl SimEvent for Happening {
    fn is_background(&self) -> bool {
        matches!(self, Self::Census)
    }
}

/// All that a later run needs, so one derive makes the checkpoint.
#[derive(Serialize, Deserialize)]
struct Model {
    sim: Simulator<Happening, f64>,
    shop: Shop,
}

#[derive(Serialize, Deserialize)]
struct Shop {
    rng: Xoshiro256PlusPlus,
    broken: u32,
    repair: Reusable<Happening>,
    hours_lost: f64,
    digest: u64,
}

impl Shop {
    fn handle(
        &mut self,
        scheduler: &mut Scheduler<Happening, f64>,
        event: Happening,
    ) -> sim::Result {
        match event {
            Happening::Breakdown => self.broken += 1,
            Happening::Repair => {
                self.broken -= 1;
                scheduler.schedule_in(self.delay(MEAN_UPTIME), Happening::Breakdown)?;
            }
            Happening::Census => self.hours_lost += f64::from(self.broken) * HOURS_BETWEEN_CENSUSES,
        }
        if self.broken > 0 && !self.repair.is_scheduled(scheduler) {
            let delay = self.delay(MEAN_REPAIR);
            self.repair.schedule_in(scheduler, delay)?;
        }
        let state = scheduler.now().to_bits() ^ u64::from(self.broken);
        self.digest = self.digest.wrapping_mul(31).wrapping_add(state);
        Ok(())
    }

    fn delay(&mut self, mean: f64) -> f64 {
        self.rng.sample::<f64, _>(Exp1) * mean
    }
}

impl Model {
    fn new() -> sim::Result<Self> {
        let (rng, repair) =
            (Xoshiro256PlusPlus::seed_from_u64(1), Reusable::new(Happening::Repair));
        let mut shop = Shop { rng, broken: 0, repair, hours_lost: 0.0, digest: 0 };
        let mut sim = Simulator::new();
        sim.schedule_every(HOURS_BETWEEN_CENSUSES, Happening::Census)?;
        for _ in 0..MACHINES {
            sim.schedule_in(shop.delay(MEAN_UPTIME), Happening::Breakdown)?;
        }
        Ok(Self { sim, shop })
    }

    /// Simulates some more hours, and reports on all so far.
    fn run_for(&mut self, hours: f64) -> sim::Result<String> {
        let end = self.sim.now() + hours;
        self.sim.run_until(end, |scheduler, event| self.shop.handle(scheduler, event))?;
        let Shop { hours_lost, digest, .. } = self.shop;
        Ok(format!("hour {end}: {hours_lost:.1} machine hours lost; digest {digest:016x}"))
    }
}

fn go_on(path: &Path) -> Result<(), Box<dyn Error>> {
    let mut model = match checkpoint::load(path) {
        Err(error) if error.kind() == FileErrorKind::Io(NotFound) => Model::new()?,
        loaded => loaded?,
    };
    println!("{}", model.run_for(HOURS_PER_RUN)?);
    Ok(checkpoint::save(path, &model)?)
}

fn main() -> Result<(), String> {
    let path = std::env::args_os().nth(1).ok_or("give the path of the checkpoint")?;
    go_on(path.as_ref()).map_err(|error| error.to_string())
}

#[test]
fn three_processes_come_to_the_digest_of_one_that_never_stops() {
    const PATH: &str = "SOONEST_EXAMPLE_CHECKPOINT";
    if let Some(path) = std::env::var_os(PATH) {
        return go_on(path.as_ref()).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut process = std::process::Command::new(std::env::current_exe().unwrap());
    process.arg("--nocapture").env(PATH, folder.path().join("shop.checkpoint"));
    let [.., last] = [(); 3].map(|()| String::from_utf8(process.output().unwrap().stdout).unwrap());

    let expected = Model::new().unwrap().run_for(3.0 * HOURS_PER_RUN).unwrap();
    assert!(last.contains(&expected), "{last} lacks {expected}");
}
