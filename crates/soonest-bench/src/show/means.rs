//! Sums up a contender over several cells.

use crate::contender::Rival;
use crate::results::{Cell, Score};

/// The geometric mean, if there is anything to take it of.
pub(super) fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs: Vec<f64> = ratios.into_iter().map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

/// Everyone who has a score in `cells`, once each, ours first.
pub(super) fn participants<'a>(cells: &[&'a Cell]) -> Vec<&'a Score> {
    let mut seen: Vec<&Score> = Vec::new();
    for score in cells.iter().flat_map(|cell| &cell.scores) {
        if seen.iter().all(|other| other.name != score.name) {
            seen.push(score);
        }
    }
    seen.sort_by_key(|score| score.kind as u8);
    seen
}

/// How many times as fast as `rival` a contender was, by geometric mean over the cells they share.
pub(super) fn mean_speedup(cells: &[&Cell], name: &str, rival: Rival) -> Option<f64> {
    geometric_mean(cells.iter().filter_map(|cell| cell.speedup(name, rival)))
}
