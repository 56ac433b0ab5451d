//! Pictures with their captions. A picture gets its name when it is added to a page.

use endlab_table::{Diagram, Scalar, numbered_line};

use crate::board::diagram::board_svg;
use crate::board::map::{MapSquare, map_svg};
use crate::board::map_text::map_text;
use crate::board::text::board_beside;
use crate::page::document::{Document, Element, Picture, PictureKind};
use crate::page::span::Span;

/// Adds some pictures, as `NAME-1`, `NAME-2` and so on.
pub fn add_pictures(page: &mut Document, name: &str, mut pictures: Vec<Picture>) {
    for (number, picture) in (1..).zip(&mut pictures) {
        picture.name = format!("{name}-{number}");
    }
    page.push(Element::Pictures(pictures));
}

/// A map or a chart, above its title and its note.
pub fn titled_picture(kind: PictureKind, svg: String, title: &str, note: &str) -> Picture {
    let mut caption = vec![vec![Span::Strong(title.to_owned())], Span::prose(note)];
    caption.retain(|line| !line.is_empty());

    Picture {
        name: String::new(),
        svg,
        as_text: title.to_owned(),
        description: title.to_owned(),
        caption,
        kind,
        line: Vec::new(),
    }
}

/// A board on which some squares are marked, each given by its file and its rank.
pub fn zone_picture(title: &str, diagram: &Diagram, squares: &[(i32, i32)]) -> Picture {
    let marked = |&(file, rank)| MapSquare::of_one_value(file, rank, Scalar::Text("zone".into()));
    let squares = Vec::from_iter(squares.iter().map(marked));

    let lines = map_text(diagram, &squares, false);
    let lines = Vec::from_iter(lines.iter().map(|line| line.trim_end()));
    let svg = map_svg(title, diagram, &squares);
    Picture {
        as_text: format!("{title}:\n{}", lines.join("\n")),
        ..titled_picture(PictureKind::Diagram, svg, title, "")
    }
}

/// A position, above a remark, the moves of `line` if there are any, its text and its link.
pub fn position_picture(diagram: &Diagram, remark: &str, line: &[String]) -> Picture {
    let mut caption = vec![Span::Text(diagram.caption(remark))];
    if !line.is_empty() {
        caption.push(Span::Text(numbered_line(line, diagram.white_to_move, 1)));
    }
    caption.push(Span::Code(diagram.text.clone()));
    if let Some(address) = &diagram.link {
        caption.push(Span::link("Analyse on Lichess", address));
    }

    Picture {
        name: String::new(),
        svg: board_svg(diagram),
        as_text: board_beside(diagram, remark),
        description: diagram.text.clone(),
        caption: caption.into_iter().map(|line| vec![line]).collect(),
        kind: PictureKind::Diagram,
        line: Vec::new(),
    }
}
