//! What soonest aims at, beside what was measured.

use super::{figure, row};
use crate::results::{Cell, Family, Results, Rival, geometric_mean, mean_speedup};

enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

/// A row for each target: what it is, its bound, the figure, and whether that meets it.
pub(super) fn targets(results: &Results, plain: Option<&Results>) -> Vec<Vec<String>> {
    use Bound::{AtLeast, AtMost};
    use Family::*;
    use Rival::{AnyPeer, ExactPeer, Named};

    let some = |family, wanted: &dyn Fn(&Cell) -> bool| {
        results.of(family).into_iter().filter(|cell| wanted(cell)).collect::<Vec<_>>()
    };
    let hold = some(Hold, &|cell| cell.size >= 1_000);
    let (traces, cliffs) = (results.of(Traces), results.of(Cliffs));
    let every = [results.of(Hold), results.of(Traces)].concat();
    let worst = |cells: &[&Cell], name, rival| {
        cells.iter().filter_map(|cell| cell.speedup(name, rival)).reduce(f64::min)
    };
    let slowest = |cells: &[&Cell], name, rival| worst(cells, name, rival).map(f64::recip);
    let median = |cells: Vec<&Cell>, name| Some(cells.first()?.score(name)?.median());
    let bytes = |size| median(some(Memory, &|cell| cell.size == size), "radix");
    let threads = |count: usize| {
        let cells = some(Threads, &|cell| cell.workload.ends_with(&format!("-{count}")));
        mean_speedup(&cells, "SharedQueue", Named("crossbeam-skiplist"))
    };
    let plain_cost =
        geometric_mean(plain.iter().flat_map(|plain| &plain.cells).filter_map(|cell| {
            let native = some(cell.family, &|other| {
                (&other.workload, other.size) == (&cell.workload, cell.size)
            });
            Some(cell.score("radix")?.median() / median(native, "radix")?)
        }));

    let targets = [
        (
            "radix on hold, times the fastest peer",
            AtLeast(2.0),
            mean_speedup(&hold, "radix", AnyPeer),
        ),
        (
            "radix on hold, times the fastest exact peer",
            AtLeast(6.0),
            mean_speedup(&hold, "radix", ExactPeer),
        ),
        (
            "radix on traces, times the fastest peer",
            AtLeast(1.3),
            mean_speedup(&traces, "radix", AnyPeer),
        ),
        (
            "radix on traces, times the fastest exact peer",
            AtLeast(3.5),
            mean_speedup(&traces, "radix", ExactPeer),
        ),
        (
            "radix in its worst hold or trace cell, times the fastest exact peer",
            AtLeast(1.0),
            worst(&every, "radix", ExactPeer),
        ),
        (
            "radix on its worst cliff, time over BinaryHeap's",
            AtMost(1.5),
            slowest(&cliffs, "radix", Named("BinaryHeap")),
        ),
        ("radix on hold and traces, plain build's time over native", AtMost(1.15), plain_cost),
        ("radix with ten events, bytes", AtMost(4096.0), bytes(10).map(|each| 10.0 * each)),
        ("radix with a million events, peak bytes for each", AtMost(24.0), bytes(1_000_000)),
        (
            "heap on hold, times the fastest exact peer",
            AtLeast(1.15),
            mean_speedup(&hold, "heap", ExactPeer),
        ),
        (
            "calendar on hold, times the fastest exact peer",
            AtLeast(1.5),
            mean_speedup(&hold, "calendar", ExactPeer),
        ),
        (
            "calendar on its worst cliff, time over BinaryHeap's",
            AtMost(4.0),
            slowest(&cliffs, "calendar", Named("BinaryHeap")),
        ),
        ("SharedQueue on one thread, times crossbeam-skiplist", AtLeast(1.5), threads(1)),
        ("SharedQueue on two threads, times crossbeam-skiplist", AtLeast(1.5), threads(2)),
        (
            "Agenda on timeouts, times the fastest peer that does not sweep",
            AtLeast(2.0),
            geometric_mean(results.of(Agenda).into_iter().filter_map(|cell| {
                let peers = ["priority-queue", "BinaryHeap+slab"].map(Named);
                peers.into_iter().filter_map(|peer| cell.speedup("Agenda", peer)).reduce(f64::min)
            })),
        ),
        (
            "Agenda on timeouts, times the fastest peer",
            AtLeast(2.0),
            mean_speedup(&results.of(Agenda), "Agenda", AnyPeer),
        ),
        (
            "Simulator at its worst size, time over a plain loop's",
            AtMost(1.2),
            slowest(&results.of(Simulator), "Simulator", AnyPeer),
        ),
        (
            "TimerQueue with a million pending, times tokio",
            AtLeast(1.0),
            worst(&some(Timer, &|cell| cell.size == 1_000_000), "TimerQueue", Named("tokio")),
        ),
        (
            "TimerQueue's median lateness, µs",
            AtMost(200.0),
            median(some(Lateness, &|cell| cell.workload == "lateness-median"), "TimerQueue"),
        ),
    ];
    let line = |(what, bound, measured): (&str, Bound, Option<f64>)| {
        let (target, met) = match bound {
            AtLeast(least) => (format!("≥ {least}"), measured.map(|value| value >= least)),
            AtMost(most) => (format!("≤ {most}"), measured.map(|value| value <= most)),
        };
        let verdict = met.map_or("-", |met| if met { "yes" } else { "**no**" });
        row(what, [target, measured.map_or("not measured".into(), figure), verdict.into()])
    };
    targets.into_iter().map(line).collect()
}
