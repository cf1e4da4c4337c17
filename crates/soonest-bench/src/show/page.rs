//! The page of results, in Markdown.

use comfy_table::presets::ASCII_MARKDOWN;

use super::means::{geometric_mean, participants};
use super::tables::summary_rows;
use super::{figure, plots, row, table, times};
use crate::results::{Cell, Results};
use crate::text::printable;
use crate::{Family, Kind};

/// The page for a run. `plain` has the same cells from a build for no particular processor.
pub(crate) fn page(results: &Results, plain: Option<&Results>) -> String {
    let environment = &results.environment;
    let versions = environment.versions.iter().map(|(name, version)| format!("{name} {version}"));
    let setting = [
        ("Processor", format!("{}, {} cores", environment.cpu, environment.cores)),
        ("Compiler", format!("{}, {}", environment.compiler, environment.flags)),
        ("Versions", versions.collect::<Vec<_>>().join(", ")),
        ("Seed", results.seed.to_string()),
    ];
    let setting = setting.map(|(name, value)| format!("- {name}: {}\n", text(&value))).concat();
    let summary = summary_rows(results)
        .into_iter()
        .map(|row| vec![text(&row[0]), text(&row[1..].join(", "))]);
    let mut sections = vec![
        format!("# Results\n\n{INTRODUCTION}\n\n{setting}"),
        RATIOS.to_owned()
            + &markdown(["Family and rival", "Times as good"], summary.collect())
            + &plain.and_then(|plain| plain_build(results, plain)).unwrap_or_default(),
        LOSSES.to_owned() + &markdown(["Cell", "Ours", "Rival", "Times as good"], losses(results)),
        include_str!("method.md").to_owned(),
    ];
    sections.extend(results.families().map(|(family, cells)| figures(family, &cells)));
    sections.join("\n")
}

const INTRODUCTION: &str = "`cargo compare report [TRACE...]` measures all of this and rewrites \
    this folder.\nEvery sample is in [results.json](results.json), and \
    [the manual](../docs/benchmarks.md) describes the workloads and the peers.";
const RATIOS: &str =
    "## Ratios\n\nGeometric means. The rival is chosen anew in each cell, and above 1 we win.\n\n";
const LOSSES: &str = "## The cells that we lose\n\n\
    Every cell in which the default backend, or what is built on it, is behind.\n\n";

const TRACES: &str = "These figures are from full recordings, which were named on the command \
    line. They are not part of the repository.\n\n";
const EXCERPTS: &str = "These figures are from the short \
    [excerpts](../crates/soonest-bench/excerpts/README.md) in the repository, so `cargo compare` \
    repeats them in any clone.\n\n";

/// Text from a user, which Markdown will not read as anything else.
fn text(raw: &str) -> String {
    let escape = |c: char| if "\\`*_[]<>|&~$#!@".contains(c) { format!("\\{c}") } else { c.into() };
    printable(raw).chars().map(escape).collect()
}

fn markdown(header: impl IntoIterator<Item: Into<String>>, rows: Vec<Vec<String>>) -> String {
    table(ASCII_MARKDOWN, header.into_iter().map(Into::into).collect(), rows) + "\n"
}

/// A sentence on what it costs not to build for the processor, if the two runs share a cell.
fn plain_build(native: &Results, plain: &Results) -> Option<String> {
    let cost = |cell: &Cell| {
        Some(cell.score("radix")?.median() / native.counterpart(cell)?.score("radix")?.median())
    };
    Some(format!(
        "\nIn a build for no particular processor, radix takes {} as long \
         ([plain.json](plain.json)).\n",
        times(geometric_mean(plain.cells.iter().filter_map(cost))?)
    ))
}

/// The section of a family. Its workloads share a table for as long as they measure the same of ours.
fn figures(family: Family, cells: &[&Cell]) -> String {
    let mut lead = format!("## {}\n\nIn {}.\n\n", family.title(), family.unit());
    lead += match family {
        Family::Traces => TRACES,
        Family::Excerpts => EXCERPTS,
        _ => "",
    };
    if plots::is_plotted(family) {
        lead += &format!("![{0}]({0}.svg)\n\n", family.name());
    }
    let first = |cell: &Cell| cell.scores.first().map(|score| score.name.clone());
    let tables: Vec<_> = cells.chunk_by(|a, b| first(a) == first(b)).map(medians).collect();
    lead + &tables.join("\n")
}

fn medians(cells: &[&Cell]) -> String {
    let names: Vec<_> = participants(cells).into_iter().map(|score| &score.name).collect();
    let rows = cells.iter().map(|cell| {
        let median =
            |name: &&String| cell.score(name).map_or("-".into(), |score| figure(score.median()));
        row(text(&cell.to_string()), names.iter().map(median))
    });
    markdown(row("", names.iter().map(|name| text(name))), rows.collect())
}

fn losses(results: &Results) -> Vec<Vec<String>> {
    let loss = |cell: &Cell| {
        let ours = cell.scores.iter().find(|score| score.kind == Kind::Ours)?;
        let rival =
            cell.best(cell.family.rivals()[0]).filter(|rival| rival.median() < ours.median())?;
        let scores =
            [ours, rival].map(|score| format!("{} {}", text(&score.name), figure(score.median())));
        let label = format!("{}: {}", cell.family.name(), text(&cell.to_string()));
        Some(row(label, scores.into_iter().chain([times(rival.median() / ours.median())])))
    };
    results.cells.iter().filter_map(loss).collect()
}
