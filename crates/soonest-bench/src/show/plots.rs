//! Plots, as SVG. Each has a white background, so it reads alike on light and dark pages.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::means::participants;
use crate::results::{Cell, Results, Score};
use crate::text::printable;
use crate::{Family, Kind};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 960;
const FONT: (&str, u32) = ("sans-serif", 16);
const GRID: RGBColor = RGBColor(225, 225, 225);

/// Okabe and Ito's colours, which the colour-blind can tell apart, and then darker ones.
const COLOURS: [RGBColor; 13] = [
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(140, 86, 75),
    RGBColor(0, 0, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 170, 190),
    RGBColor(130, 130, 130),
    RGBColor(110, 70, 170),
    RGBColor(86, 180, 233),
    RGBColor(0, 158, 115),
    RGBColor(20, 50, 110),
    RGBColor(120, 150, 20),
];

pub(super) fn is_plotted(family: Family) -> bool {
    use Family::{DelayQueue, Lateness, Layers, Pauses, Timer};
    !matches!(family, DelayQueue | Lateness | Layers | Pauses | Timer)
}

/// The name of each plot's file, and its text.
///
/// # Errors
///
/// If a plot cannot be laid out.
pub(crate) fn plots(results: &Results) -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for (family, cells) in results.families().filter(|&(family, _)| is_plotted(family)) {
        let mut svg = String::new();
        let mut series = participants(&cells);
        series.retain(|score| score.kind != Kind::Floor);
        match family {
            Family::Traces | Family::Excerpts | Family::Cliffs => dots(&mut svg, &cells, &series)?,
            _ => lines(&mut svg, &cells, &series)?,
        }
        files.push((format!("{}.svg", family.name()), svg));
    }
    Ok(files)
}

fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

/// Ours are filled, and peers hollow.
fn marker(series: usize, score: &Score) -> ShapeStyle {
    ShapeStyle { color: colour(series).into(), filled: score.kind == Kind::Ours, stroke_width: 2 }
}

/// Draws the background, the title and the legend, and gives the area of `height` that is left.
fn frame<'a>(svg: &'a mut String, height: u32, title: &str, series: &[&Score]) -> Result<Area<'a>> {
    const ACROSS: usize = 5;
    let top = 45 + 22 * series.len().div_ceil(ACROSS) as u32;
    let root = SVGBackend::with_string(svg, (WIDTH, top + height)).into_drawing_area();
    root.fill(&WHITE)?;
    let label = |size: u32| TextStyle::from((FONT.0, size)).pos(Pos::new(HPos::Left, VPos::Center));
    root.draw_text(title, &label(21), (20, 22))?;
    for (index, score) in series.iter().enumerate() {
        let (x, y) = (26 + 185 * (index % ACROSS) as i32, 52 + 22 * (index / ACROSS) as i32);
        root.draw(&Circle::new((x, y), 5, marker(index, score)))?;
        root.draw_text(&printable(&score.name), &label(17), (x + 12, y))?;
    }
    Ok(root.split_vertically(top).1)
}

/// A logarithmic axis with room for all the values, marked at 1, 2 and 5 or, if long, at 1.
fn axis(values: impl Iterator<Item = f64> + Clone) -> (std::ops::Range<f64>, Vec<f64>) {
    let low = values.clone().fold(f64::MAX, f64::min).max(0.01) / 1.25;
    let high = values.fold(low, f64::max) * 1.25;
    let steps: &[f64] = if high / low > 2_000.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let marks = (-2..12).flat_map(|power| steps.iter().map(move |step| step * 10_f64.powi(power)));
    (low..high, marks.filter(|mark| (low..high).contains(mark)).collect())
}

/// Every figure that a plot of these cells shows.
fn medians(cells: &[&Cell]) -> impl Iterator<Item = f64> + Clone {
    let scores = cells.iter().flat_map(|cell| &cell.scores);
    scores.filter(|score| score.kind != Kind::Floor).map(Score::median)
}

fn short(value: &f64) -> String {
    match *value {
        1e6.. => format!("{}M", value / 1e6),
        1e3.. => format!("{}k", value / 1e3),
        _ => value.to_string(),
    }
}

/// A panel for each workload, of its figures against its size.
fn lines(svg: &mut String, cells: &[&Cell], series: &[&Score]) -> Result<()> {
    let workloads: Vec<_> = cells.chunk_by(|a, b| a.workload == b.workload).collect();
    let across = if workloads.len() == 4 { 2 } else { workloads.len().min(3) };
    let down = workloads.len().div_ceil(across);
    let family = cells[0].family;
    let title =
        format!("{}: {}, by number of events; lower is better", family.title(), family.unit());
    let area = frame(svg, 330 * down as u32, &title, series)?;
    let (range, marks) = axis(medians(cells));

    for (cells, panel) in workloads.into_iter().zip(area.split_evenly((down, across))) {
        let sizes = cells.iter().map(|cell| cell.size as f64);
        let (span, round_sizes) = axis(sizes.clone());
        // The labels of more sizes would run into each other.
        let labelled = if cells.len() <= 5 { sizes.collect() } else { round_sizes };
        let mut chart = ChartBuilder::on(&panel)
            .caption(printable(&cells[0].workload), (FONT.0, 19))
            .margin(10)
            .x_label_area_size(25)
            .y_label_area_size(40)
            .build_cartesian_2d(
                span.log_scale().with_key_points(labelled),
                range.clone().log_scale().with_key_points(marks.clone()),
            )?;
        let mut mesh = chart.configure_mesh();
        mesh.x_label_formatter(&short).y_label_formatter(&short);
        mesh.bold_line_style(GRID).label_style(FONT).draw()?;
        for (index, score) in series.iter().enumerate().rev() {
            let points = cells
                .iter()
                .filter_map(|cell| Some((cell.size as f64, cell.score(&score.name)?.median())));
            let width = if score.kind == Kind::Ours { 3 } else { 1 };
            chart
                .draw_series(LineSeries::new(points.clone(), colour(index).stroke_width(width)))?;
            chart.draw_series(points.map(|point| Circle::new(point, 3, marker(index, score))))?;
        }
    }
    Ok(area.present()?)
}

/// A row for each cell, with a dot for each contender.
fn dots(svg: &mut String, cells: &[&Cell], series: &[&Score]) -> Result<()> {
    let family = cells[0].family;
    let title = format!("{}: {}; further left is better", family.title(), family.unit());
    let area = frame(svg, 50 + 26 * cells.len() as u32, &title, series)?;
    let (range, marks) = axis(medians(cells));
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(25)
        .y_label_area_size(250)
        .build_cartesian_2d(range.log_scale().with_key_points(marks), cells.len() as i32..-1)?;
    let label = |&row: &i32| {
        let cell = usize::try_from(row).ok().and_then(|row| cells.get(row));
        cell.map_or(String::new(), ToString::to_string)
    };
    let mut mesh = chart.configure_mesh();
    mesh.x_label_formatter(&short).y_label_formatter(&label).y_labels(cells.len() + 2);
    mesh.bold_line_style(GRID).light_line_style(TRANSPARENT).label_style(FONT).draw()?;
    for (index, score) in series.iter().enumerate().rev() {
        let points = cells
            .iter()
            .zip(0..)
            .filter_map(|(cell, row)| Some((cell.score(&score.name)?.median(), row)));
        chart.draw_series(points.map(|point| Circle::new(point, 5, marker(index, score))))?;
    }
    Ok(area.present()?)
}
