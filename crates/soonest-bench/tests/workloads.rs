//! Every contender gives the right answers on every workload.

use soonest_bench::{PayloadSize, Setup, workloads};

#[test]
fn every_race_passes_its_checksums() {
    for workload in workloads() {
        for size in [1, 150] {
            let race = workload.race(Setup { size, payload: PayloadSize::Small, seed: 3 });
            let cell = race.run(1).unwrap();
            assert!(cell.scores.len() > 1, "{cell}");
        }
    }
}
