//! What soonest aims at, beside what was measured.

use super::{figure, row};
use crate::results::Family::*;
use crate::results::Rival::{AnyPeer, ExactPeer, Named};
use crate::results::{Cell, Family, Results, Rival, geometric_mean, mean_speedup};

#[derive(Default)]
struct Rows(Vec<Vec<String>>);

impl Rows {
    fn at_least(&mut self, bound: f64, what: &str, measured: Option<f64>) {
        self.push(what, format!("≥ {bound}"), measured, |value| value >= bound);
    }

    fn at_most(&mut self, bound: f64, what: &str, measured: Option<f64>) {
        self.push(what, format!("≤ {bound}"), measured, |value| value <= bound);
    }

    fn push(
        &mut self,
        what: &str,
        target: String,
        measured: Option<f64>,
        is_met: impl Fn(f64) -> bool,
    ) {
        let verdict = measured.map_or("-", |value| if is_met(value) { "yes" } else { "**no**" });
        let measured = measured.map_or("not measured".into(), figure);
        self.0.push(row(what, [target, measured, verdict.into()]));
    }
}

fn least_speedup(cells: &[&Cell], name: &str, rival: Rival) -> Option<f64> {
    cells.iter().filter_map(|cell| cell.speedup(name, rival)).reduce(f64::min)
}

fn median(cells: &[&Cell], name: &str) -> Option<f64> {
    Some(cells.first()?.score(name)?.median())
}

/// A row for each target: what it is, its bound, the figure, and whether that meets it.
pub(super) fn targets(results: &Results, plain: Option<&Results>) -> Vec<Vec<String>> {
    let some = |family: Family, wanted: &dyn Fn(&Cell) -> bool| {
        results.of(family).into_iter().filter(|cell| wanted(cell)).collect::<Vec<_>>()
    };
    let (hold, traces) = (some(Hold, &|cell| cell.size >= 1_000), results.of(Traces));
    let on_hold = |name, rival| mean_speedup(&hold, name, rival);
    let on_traces = |rival| mean_speedup(&traces, "radix", rival);
    let slowdown =
        |family, name, rival| least_speedup(&results.of(family), name, rival).map(f64::recip);
    let cliff = |name| slowdown(Cliffs, name, Named("BinaryHeap"));
    let mut rows = Rows::default();

    rows.at_least(2.0, "radix on hold, times the fastest peer", on_hold("radix", AnyPeer));
    rows.at_least(6.0, "radix on hold, times the fastest exact peer", on_hold("radix", ExactPeer));
    rows.at_least(1.3, "radix on traces, times the fastest peer", on_traces(AnyPeer));
    rows.at_least(3.5, "radix on traces, times the fastest exact peer", on_traces(ExactPeer));
    let worst = least_speedup(&[results.of(Hold), results.of(Traces)].concat(), "radix", ExactPeer);
    rows.at_least(1.0, "radix in its worst cell of those, times the fastest exact peer", worst);
    rows.at_most(1.5, "radix on its worst cliff, time over BinaryHeap's", cliff("radix"));

    let over_native = |cell: &Cell| {
        let is_same = |other: &Cell| other.workload == cell.workload && other.size == cell.size;
        Some(median(&[cell], "radix")? / median(&some(cell.family, &is_same), "radix")?)
    };
    let cost = geometric_mean(plain.iter().flat_map(|plain| &plain.cells).filter_map(over_native));
    rows.at_most(1.15, "radix on hold and traces, a plain build's time over a native one's", cost);
    let bytes = |size| median(&some(Memory, &|cell| cell.size == size), "radix");
    rows.at_most(4096.0, "radix with ten events, bytes", bytes(10).map(|each| 10.0 * each));
    rows.at_most(24.0, "radix with a million events, peak bytes for each", bytes(1_000_000));

    for (name, bound) in [("heap", 1.15), ("calendar", 1.5)] {
        let what = format!("{name} on hold, times the fastest exact peer");
        rows.at_least(bound, &what, on_hold(name, ExactPeer));
    }
    rows.at_most(4.0, "calendar on its worst cliff, time over BinaryHeap's", cliff("calendar"));

    for (suffix, threads) in [("-1", "one thread"), ("-2", "two threads")] {
        let cells = some(Threads, &|cell| cell.workload.ends_with(suffix));
        let speedup = mean_speedup(&cells, "SharedQueue", Named("crossbeam-skiplist"));
        rows.at_least(1.5, &format!("SharedQueue on {threads}, times crossbeam-skiplist"), speedup);
    }

    let timeouts = results.of(Agenda);
    let over_unswept = |cell: &&Cell| {
        let peers = ["priority-queue", "BinaryHeap+slab"].map(Named);
        peers.into_iter().filter_map(|peer| cell.speedup("Agenda", peer)).reduce(f64::min)
    };
    let unswept = geometric_mean(timeouts.iter().filter_map(over_unswept));
    rows.at_least(2.0, "Agenda, times the fastest peer that does not sweep", unswept);
    rows.at_least(
        2.0,
        "Agenda, times the fastest peer",
        mean_speedup(&timeouts, "Agenda", AnyPeer),
    );
    let overhead = slowdown(Simulator, "Simulator", AnyPeer);
    rows.at_most(1.2, "Simulator at its worst size, time over a plain loop's", overhead);

    let million = some(Timer, &|cell| cell.size == 1_000_000);
    let speedup = least_speedup(&million, "TimerQueue", Named("tokio"));
    rows.at_least(1.0, "TimerQueue with a million pending, times tokio", speedup);
    let lateness = some(Lateness, &|cell| cell.workload == "lateness-median");
    rows.at_most(200.0, "TimerQueue's median lateness, µs", median(&lateness, "TimerQueue"));
    rows.0
}
