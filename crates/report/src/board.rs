//! Diagrams, as SVG and for a terminal.

use endlab_table::{Diagram, square_name};

use crate::escape;
use crate::palette::{DARK_SQUARE, FONT, INK, LIGHT_SQUARE};
use crate::pieces::man_svg;

pub const SQUARE: i32 = 30;
pub const MARGIN: i32 = 20;

/// The top left corner of a square.
pub fn corner(diagram: &Diagram, file: i32, rank: i32) -> (i32, i32) {
    (
        MARGIN + (file - 1) * SQUARE,
        MARGIN / 4 + (diagram.ranks - rank) * SQUARE,
    )
}

pub fn text_svg(x: i32, y: i32, size: i32, anchor: &str, text: &str) -> String {
    format!(
        "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\">{}</text>",
        escape::xml(text)
    )
}

pub fn rect_svg(
    x: i32,
    y: impl std::fmt::Display,
    width: i32,
    height: impl std::fmt::Display,
    fill: &str,
) -> String {
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{fill}\"/>")
}

/// A whole drawing, on white so that it reads on a dark page too.
pub fn svg(width: i32, height: i32, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" {FONT} fill=\"{INK}\">\
         <title>{}</title>{}\n{body}\n</svg>\n",
        escape::xml(title),
        rect_svg(0, 0, width, height, "#fff"),
    )
}

/// The width and the height that a board takes.
pub fn extent(diagram: &Diagram) -> (i32, i32) {
    (
        diagram.files * SQUARE + 2 * MARGIN,
        diagram.ranks * SQUARE + MARGIN + MARGIN / 4,
    )
}

/// What goes over the squares: the frame, the coordinates, the men, and a disc at the side that is to move.
pub fn furniture(diagram: &Diagram) -> String {
    let (left, top) = corner(diagram, 1, diagram.ranks);
    let (width, height) = (diagram.files * SQUARE, diagram.ranks * SQUARE);
    let mut parts = vec![format!(
        "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"none\" stroke=\"{INK}\"/>"
    )];
    for file in 1..=diagram.files {
        parts.push(text_svg(
            corner(diagram, file, 1).0 + SQUARE / 2,
            top + height + 14,
            11,
            "middle",
            square_name(file, 1).trim_end_matches('1'),
        ));
    }
    for rank in 1..=diagram.ranks {
        parts.push(text_svg(
            left - 9,
            corner(diagram, 1, rank).1 + SQUARE / 2 + 4,
            11,
            "middle",
            &rank.to_string(),
        ));
    }
    for man in &diagram.men {
        let (x, y) = corner(diagram, man.file, man.rank);
        parts.push(format!("\n{}", man_svg(man.letter, x, y, SQUARE)));
    }
    if let Some(white) = diagram.white_to_move {
        let (y, fill) = if white {
            (top + height - 8, "#fff")
        } else {
            (top + 8, INK)
        };
        parts.push(format!(
            "<circle cx=\"{}\" cy=\"{y}\" r=\"6\" fill=\"{fill}\" stroke=\"{INK}\"/>",
            left + width + 11
        ));
    }
    parts.concat()
}

/// A diagram.
pub fn board_svg(diagram: &Diagram) -> String {
    let (left, top) = corner(diagram, 1, diagram.ranks);
    let squares =
        (1..=diagram.files).flat_map(|file| (1..=diagram.ranks).map(move |rank| (file, rank)));
    let dark = squares
        .filter(|(file, rank)| (file + rank) % 2 == 0)
        .map(|(file, rank)| corner(diagram, file, rank));
    let dark: String = dark
        .map(|(x, y)| format!("M{x} {y}h{SQUARE}v{SQUARE}H{x}z"))
        .collect();
    let light = rect_svg(
        left,
        top,
        diagram.files * SQUARE,
        diagram.ranks * SQUARE,
        LIGHT_SQUARE,
    );
    let (width, height) = extent(diagram);
    svg(
        width,
        height,
        &diagram.text,
        &format!(
            "{light}<path d=\"{dark}\" fill=\"{DARK_SQUARE}\"/>{}",
            furniture(diagram)
        ),
    )
}

/// A diagram in letters, a line for each rank and one for the files.
pub fn board_text(diagram: &Diagram) -> Vec<String> {
    let width = if diagram.files > 26 { 3 } else { 2 };
    let line = |label: String, cell: &dyn Fn(i32) -> String| {
        (1..=diagram.files).fold(format!("{label:>2} "), |line, file| {
            format!("{line}{:>width$}", cell(file))
        })
    };
    let letter = |file, rank| {
        diagram
            .men
            .iter()
            .find(|man| (man.file, man.rank) == (file, rank))
            .map_or('.', |man| man.letter)
    };
    let ranks = (1..=diagram.ranks)
        .rev()
        .map(|rank| line(rank.to_string(), &|file| letter(file, rank).to_string()));
    ranks
        .chain([line(String::new(), &|file| {
            square_name(file, 1).trim_end_matches('1').to_owned()
        })])
        .collect()
}
