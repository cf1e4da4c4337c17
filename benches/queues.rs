//! The harness's workloads and contenders under criterion, as `FAMILY/WORKLOAD/SIZE/CONTENDER`.
//! Times are for a thousand operations, so read its microseconds as nanoseconds for one.
//!
//! ```text
//! cargo bench -- hold/exponential/1000/ --save-baseline before
//! cargo bench -- hold/exponential/1000/ --baseline before
//! SOONEST_TRACES=run.csv.gz cargo bench -- traces/
//! ```

use std::env;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use soonest_bench::{PayloadSize, Setup, Workload, workloads};

/// Criterion takes ten samples at least, which would take minutes in a larger cell.
const LARGEST: usize = 1_000_000;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();

    for workload in workloads()
        .into_iter()
        .chain(traces())
        .filter(|workload| workload.family.is_per_operation())
    {
        for &size in workload.sizes.iter().filter(|&&size| size <= LARGEST) {
            let entrants = workload.entrants(Setup { size, payload: PayloadSize::Small, seed: 1 });
            let name = format!("{}/{}/{size}", workload.family.name(), workload.name);
            let mut group = criterion.benchmark_group(name);
            group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(1_000));
            for mut entrant in entrants {
                group.bench_function(entrant.name(), |bencher| {
                    // A lap has a length of its own, and gives the nanoseconds of one operation.
                    bencher.iter_custom(|laps| {
                        let times =
                            (0..laps).map(|_| entrant.lap().expect("the answers are right"));
                        Duration::from_secs_f64(times.sum::<f64>() * 1e-6)
                    });
                });
            }
        }
    }
    criterion.final_summary();
}

/// The files that `SOONEST_TRACES` lists, as `PATH` would.
fn traces() -> Vec<Workload> {
    let paths = env::var_os("SOONEST_TRACES");
    let open = |path: std::path::PathBuf| {
        let trace = soonest::trace::Trace::open(&path).unwrap_or_else(|error| panic!("{error}"));
        Workload::of_trace(&path, &trace)
    };
    paths.iter().flat_map(env::split_paths).map(open).collect()
}
