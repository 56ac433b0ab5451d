//! A board with each square coloured by what happens when one man stands there.

use std::collections::BTreeSet;

use endlab_table::{Diagram, Scalar};

use crate::board::{MARGIN, SQUARE, corner, extent, furniture, rect_svg, svg, text_svg};
use crate::palette::{label_of, style_of};

/// The rows with the man on one square, by their value.
pub struct MapSquare {
    /// Its file, from 1.
    pub file: i32,
    /// Its rank, from 1.
    pub rank: i32,
    /// Each value that occurs there, and its rows.
    pub values: Vec<(Scalar, u64)>,
}

const LEGEND_LINE: i32 = 18;

/// The map. `diagram` has the men that stand still. A square with several values is banded by their shares, and
/// shows the share of the largest.
pub fn map_svg(title: &str, diagram: &Diagram, squares: &[MapSquare]) -> String {
    let legend: Vec<_> = squares
        .iter()
        .flat_map(|square| &square.values)
        .map(|(value, _)| value)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let style = |value: &Scalar| {
        let others = legend.iter().filter(|other| other.as_outcome().is_none());
        style_of(value, others.take_while(|&&other| other != value).count())
    };
    let mut body = String::new();
    for MapSquare { file, rank, values } in squares {
        let (x, y) = corner(diagram, *file, *rank);
        let (total, mut above) = (values.iter().map(|(_, rows)| rows).sum::<u64>(), 0);
        let height = |rows: u64| rows as f64 * f64::from(SQUARE) / total as f64;
        for (value, rows) in values {
            body += &rect_svg(
                x,
                format!("{:.1}", f64::from(y) + height(above)),
                SQUARE,
                format!("{:.1}", height(*rows)),
                style(value).0,
            );
            above += rows;
        }
        if let Some((value, rows)) = values.iter().max_by_key(|(_, rows)| rows) {
            let (size, share) = if *rows == total {
                (14, String::new())
            } else {
                (10, (100 * rows / total).to_string())
            };
            body += &text_svg(
                x + SQUARE / 2,
                y + SQUARE / 2 + size / 3,
                size,
                "middle",
                &(style(value).1 + &share),
            );
        }
        body.push('\n');
    }
    let (left, top) = corner(diagram, 1, diagram.ranks);
    let files = (1..diagram.files)
        .map(|file| format!("M{} {top}v{}", left + file * SQUARE, diagram.ranks * SQUARE));
    let ranks = (1..diagram.ranks)
        .map(|rank| format!("M{left} {}h{}", top + rank * SQUARE, diagram.files * SQUARE));
    body += &format!(
        "<path d=\"{}\" stroke=\"#0003\"/>{}",
        files.chain(ranks).collect::<String>(),
        furniture(diagram)
    );
    let (width, mut height) = extent(diagram);
    for value in legend
        .iter()
        .filter(|value| !matches!(value, Scalar::Int(_)))
    {
        let (fill, sign) = style(value);
        body += &(rect_svg(MARGIN, height + 2, 14, 14, fill)
            + &text_svg(MARGIN + 7, height + 13, 11, "middle", &sign));
        body += &text_svg(MARGIN + 20, height + 13, 12, "start", &label_of(value));
        height += LEGEND_LINE;
    }
    if squares.iter().any(|square| square.values.len() > 1) {
        body += &text_svg(
            MARGIN,
            height + 13,
            11,
            "start",
            "A number is the percentage with that sign.",
        );
        height += LEGEND_LINE;
    }
    svg(width.max(260), height + 4, title, &body)
}
