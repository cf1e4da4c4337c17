//! Results for people: tables for a terminal, a page, and plots.

mod page;
mod plots;
mod tables;

pub use self::page::page;
pub use self::plots::plots;
pub use self::tables::{changes, scoreboard, summary};

/// Text from a user, with its control characters spelt out so that they cannot act.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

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
