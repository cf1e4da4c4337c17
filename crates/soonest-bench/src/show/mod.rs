//! Results for people: tables for a terminal, a page, and plots.

mod means;
mod page;
mod plots;
mod tables;
mod verdict;

pub(crate) use self::page::page;
pub(crate) use self::plots::plots;
pub(crate) use self::tables::{changes, scoreboard, summary};
pub(crate) use self::verdict::verdict;

/// About three significant digits, and no exponent.
fn figure(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        9.995..99.95 => format!("{value:.1}"),
        _ => indicatif::HumanCount(value.round() as u64).to_string(),
    }
}

fn times(ratio: f64) -> String {
    format!("{}×", figure(ratio))
}

/// A table whose first column is text, and whose others are figures.
fn table(style: comfy_table::TableStyle, header: Vec<String>, rows: Vec<Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(style).set_header(header).add_rows(rows);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(comfy_table::CellAlignment::Right);
    }
    table.trim_fmt()
}

fn row(first: impl ToString, rest: impl IntoIterator<Item = String>) -> Vec<String> {
    [first.to_string()].into_iter().chain(rest).collect()
}
