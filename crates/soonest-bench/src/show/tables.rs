//! Tables for a terminal.

use comfy_table::presets::UTF8_HORIZONTAL_ONLY;
use indicatif::HumanCount;

use super::means::{geometric_mean, mean_speedup, participants};
use super::{figure, row, table, times};
use crate::results::{Cell, Results};
use crate::text::printable;
use crate::{Family, Kind};

fn ruled(header: Vec<String>, rows: Vec<Vec<String>>) -> String {
    let mut style = UTF8_HORIZONTAL_ONLY;
    style.row_separator = Default::default();
    table(style, header, rows)
}

/// The cells of one workload: a row for each contender, and a column for each size.
pub(crate) fn scoreboard(cells: &[Cell]) -> String {
    let Some(Cell { family, workload, payload, .. }) = cells.first() else { return String::new() };
    let rival = family.rivals()[0];
    let entry = |cell: &Cell, name: &str| match (cell.score(name), cell.speedup(name, rival)) {
        (Some(score), Some(ratio)) => format!("{} {:>6}", figure(score.median()), times(ratio)),
        (Some(score), None) => figure(score.median()),
        (None, _) => "-".into(),
    };
    let rows = participants(&Vec::from_iter(cells)).into_iter().map(|score| {
        let label = format!("{} ({})", score.name, format!("{:?}", score.kind).to_lowercase());
        row(label, cells.iter().map(|cell| entry(cell, &score.name)))
    });
    let header = row("events", cells.iter().map(|cell| HumanCount(cell.size as u64).to_string()));
    format!(
        "{}, {payload}-byte payload: {}, and times as good as {rival}\n{}\n",
        printable(workload),
        family.unit(),
        ruled(header, rows.collect())
    )
}

/// The cells that are summed up together, each group with its label and its family.
fn groups(results: &Results) -> Vec<(String, Family, Vec<&Cell>)> {
    let mut groups = Vec::new();
    for (family, cells) in results.families() {
        let mut push = |note: &str, cells| groups.push((family.name() + note, family, cells));
        match family {
            Family::Hold => {
                let (large, small) = cells.into_iter().partition(|cell| cell.size >= 1_000);
                push(", from 1,000 events", large);
                push(", under 1,000 events", small);
            }
            Family::Traces => push(", in full", cells),
            _ => push("", cells),
        }
    }
    groups
}

/// For each family and rival, how many times as good each of ours is.
pub(super) fn summary_rows(results: &Results) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (label, family, cells) in groups(results) {
        for &rival in family.rivals() {
            let ours = participants(&cells).into_iter().filter(|score| score.kind == Kind::Ours);
            let means = ours.filter_map(|score| {
                Some(format!("{} {}", score.name, times(mean_speedup(&cells, &score.name, rival)?)))
            });
            let means: Vec<_> = means.collect();
            if !means.is_empty() {
                rows.push(row(format!("{label}: {rival}"), means));
            }
        }
    }
    rows
}

/// The geometric means of a run. It is empty if there was nobody to compare ours with.
pub(crate) fn summary(results: &Results) -> String {
    match summary_rows(results) {
        rows if rows.is_empty() => String::new(),
        rows => ruled(row("Times as good, by geometric mean, as", []), rows) + "\n",
    }
}

/// How ours have changed between two runs, in the cells that both have. `None` if there are none.
///
/// Machines differ, and so does their load, so the last column, which sets each against its own
/// run's rival, says more than the one before it.
pub(crate) fn changes(old: &Results, new: &Results) -> Option<String> {
    let (mut rows, mut gains) = (Vec::new(), Vec::new());
    for cell in &new.cells {
        let Some(before) = old.counterpart(cell) else { continue };
        for score in cell.scores.iter().filter(|score| score.kind == Kind::Ours) {
            let Some(was) = before.score(&score.name) else { continue };
            let [then, now] =
                [before, cell].map(|cell| cell.speedup(&score.name, cell.family.rivals()[0]));
            let against_rival = then.zip(now).map(|(then, now)| now / then);
            gains.extend(against_rival);
            let figures = [figure(was.median()), figure(score.median())];
            let ratios =
                [times(was.median() / score.median()), against_rival.map_or("-".into(), times)];
            let label = format!("{cell}: {}", printable(&score.name));
            rows.push(row(label, figures.into_iter().chain(ratios)));
        }
    }
    let mean = geometric_mean(gains).map(|mean| ["", "", "", &times(mean)].map(String::from));
    rows.extend(mean.map(|mean| row("geometric mean", mean)));
    let header = row("", ["old", "new", "gain", "gain on its rival"].map(String::from));
    (!rows.is_empty()).then(|| ruled(header, rows) + "\n")
}
