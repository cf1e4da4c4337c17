//! Every contender gives the right answers on every workload.

use soonest_bench::{PayloadSize, Setup, workloads};

#[test]
fn every_lap_passes_its_checks() {
    for workload in workloads() {
        let sizes = if workload.family.is_recorded() { &workload.sizes[..] } else { &[1, 150] };
        for &size in sizes {
            let entrants = workload.entrants(Setup { size, payload: PayloadSize::Small, seed: 3 });
            assert!(entrants.len() > 1, "{workload:?} has nobody to compare");
            for mut entrant in entrants {
                let sample = entrant.lap();
                let is_sound = sample.as_ref().is_ok_and(|sample| sample.is_finite());
                assert!(is_sound, "{} on {workload:?} at {size}: {sample:?}", entrant.name());
            }
        }
    }
}
