//! Charts of percentages.

use std::collections::BTreeSet;

use endlab_table::{Error, Result};
use plotters::prelude::*;

use crate::board::{rect_svg, svg, text_svg};
use crate::palette::STRONG;

/// A whole number and a percentage.
pub type Point = (i64, f64);

/// The points of one line.
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Its points, from left to right.
    pub points: Vec<Point>,
}

const SIZE: (u32, u32) = (680, 380);

/// Lines, each with its own colour and marker. A series of one point is a marker alone.
pub fn line_chart(title: &str, [x_label, y_label]: [&str; 2], series: &[Series]) -> Result<String> {
    let mut drawing = String::new();
    draw_lines(
        SVGBackend::with_string(&mut drawing, SIZE),
        [x_label, y_label],
        series,
    )
    .map_err(|error| Error::failure(format!("cannot draw a chart: {error}")))?;
    let body = drawing
        .split_once('>')
        .map_or("", |(_, body)| body.trim().trim_end_matches("</svg>"));
    Ok(svg(
        SIZE.0 as i32,
        SIZE.1 as i32,
        title,
        &body.replace(" font-family=\"sans-serif\"", ""),
    ))
}

fn draw_lines(
    backend: SVGBackend,
    [x_label, y_label]: [&str; 2],
    series: &[Series],
) -> Result<(), Box<dyn std::error::Error>> {
    let points = || series.iter().flat_map(|series| &series.points);
    let (left, right) = (
        points().map(|point| point.0).min().unwrap_or(0),
        points().map(|point| point.0).max().unwrap_or(0),
    );
    let top = points().map(|point| point.1).fold(1.0, f64::max);
    let (area, legend) = backend.into_drawing_area().split_horizontally(SIZE.0 - 220);
    let pad = (right - left).max(1) as f64 * 0.03;
    let mut chart = ChartBuilder::on(&area)
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(48)
        .build_cartesian_2d(left as f64 - pad..right as f64 + pad, 0.0..top * 1.05)?;
    let whole = |value: &f64| {
        if value.fract() == 0.0 {
            format!("{value:.0}")
        } else {
            String::new()
        }
    };
    let font = ("sans-serif", 15);
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(font)
        .x_labels(10)
        .y_labels(8);
    mesh.x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .x_desc(x_label)
        .y_desc(y_label)
        .draw()?;
    for (index, Series { name, points }) in series.iter().enumerate() {
        let (red, green, blue) = STRONG[index % STRONG.len()];
        let colour = RGBColor(red, green, blue);
        let points = points.iter().map(|&(x, y)| (x as f64, y));
        chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
        let outline = marker(index + index / STRONG.len());
        chart.draw_series(points.map(|point| {
            EmptyElement::at(point) + Polygon::new(outline.clone(), colour.filled())
        }))?;
        let y = 26 + 20 * index as i32;
        legend.draw(&(EmptyElement::at((8, y)) + Polygon::new(outline, colour.filled())))?;
        legend.draw(&Text::new(name.clone(), (20, y - 5), font))?;
    }
    Ok(area.present()?)
}

fn marker(index: usize) -> Vec<(i32, i32)> {
    match index % 5 {
        0 => vec![(-4, -4), (4, -4), (4, 4), (-4, 4)],
        1 => vec![(0, -6), (6, 5), (-6, 5)],
        2 => vec![(0, -6), (6, 0), (0, 6), (-6, 0)],
        3 => vec![(0, 6), (6, -5), (-6, -5)],
        _ => vec![(-5, -5), (5, -5), (-5, 5), (5, 5)],
    }
}

/// A percentage for each pair of whole numbers, as shaded cells that also print it.
pub fn grid_chart(title: &str, [x_label, y_label]: [&str; 2], cells: &[(i64, i64, f64)]) -> String {
    const CELL: i32 = 36;
    const EDGE: i32 = 48;
    let columns: Vec<_> = cells
        .iter()
        .map(|cell| cell.0)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let rows: Vec<_> = cells
        .iter()
        .map(|cell| cell.1)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .rev()
        .collect();
    let x_of = |x| EDGE + CELL * columns.iter().position(|&column| column == x).unwrap_or(0) as i32;
    let y_of = |y| 8 + CELL * rows.iter().position(|&row| row == y).unwrap_or(0) as i32;
    let (right, bottom) = (
        EDGE + CELL * columns.len() as i32,
        8 + CELL * rows.len() as i32,
    );
    let most = cells
        .iter()
        .map(|cell| cell.2)
        .fold(f64::MIN_POSITIVE, f64::max);
    let mut body = String::new();
    for &(x, y, share) in cells {
        let blend = |white: f64, full: f64| {
            (white
                + (full - white)
                    * if share > 0.0 {
                        0.15 + 0.85 * share / most
                    } else {
                        0.0
                    }) as u8
        };
        let fill = format!(
            "#{:02x}{:02x}{:02x}",
            blend(245.0, 230.0),
            blend(245.0, 130.0),
            blend(245.0, 30.0)
        );
        let label = if share == 0.0 {
            "0".to_owned()
        } else {
            format!("{share:.1}")
        };
        body += &(rect_svg(x_of(x), y_of(y), CELL - 1, CELL - 1, &fill)
            + &text_svg(
                x_of(x) + CELL / 2,
                y_of(y) + CELL / 2 + 4,
                11,
                "middle",
                &label,
            )
            + "\n");
    }
    body.extend(columns.iter().map(|&x| {
        text_svg(
            x_of(x) + CELL / 2,
            bottom + 15,
            12,
            "middle",
            &x.to_string(),
        )
    }));
    body.extend(
        rows.iter()
            .map(|&y| text_svg(EDGE - 8, y_of(y) + CELL / 2 + 4, 12, "end", &y.to_string())),
    );
    body += &text_svg((EDGE + right) / 2, bottom + 34, 13, "middle", x_label);
    body += &format!(
        "<g transform=\"rotate(-90)\">{}</g>",
        text_svg(-bottom / 2, 16, 13, "middle", y_label)
    );
    svg(right + 8, bottom + 44, title, &body)
}
