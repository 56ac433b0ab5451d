//! Where the parts of a drawn board go, and the parts that diagrams and maps share.
//!
//! ```text
//!     ┌───┬───┬───┐ ●   the turn's disc, with Black to move
//!   2 │   │   │ k │
//!     ├───┼───┼───┤
//!   1 │ K │   │   │
//!     └───┴───┴───┘ ○   with White to move
//!       a   b   c
//! ```

use endlab_table::{Diagram, square_name};

use crate::board::men::man_svg;
use crate::palette::{INK, PAPER};
use crate::svg::{self, Anchor, Pixel, Size};

/// The side of a square, in pixels.
pub const SQUARE: i32 = 30;

/// The room to the left of the board, to its right and below it.
pub const MARGIN: i32 = 20;

/// Nothing is written above the board.
const TOP_MARGIN: i32 = 5;

/// The top left corner of the board.
pub const BOARD_CORNER: Pixel = Pixel::new(MARGIN, TOP_MARGIN);

const COORDINATE_FONT: i32 = 11;

/// The top left corner of a square.
pub fn square_corner(diagram: &Diagram, file: i32, rank: i32) -> Pixel {
    BOARD_CORNER.moved((file - 1) * SQUARE, (diagram.ranks - rank) * SQUARE)
}

/// What the squares take.
pub fn board_size(diagram: &Diagram) -> Size {
    Size {
        width: diagram.files * SQUARE,
        height: diagram.ranks * SQUARE,
    }
}

/// What the squares and their margins take.
pub fn size_with_margins(diagram: &Diagram) -> Size {
    let board = board_size(diagram);
    Size {
        width: MARGIN + board.width + MARGIN,
        height: TOP_MARGIN + board.height + MARGIN,
    }
}

/// A file's letters.
pub fn file_name(file: i32) -> String {
    square_name(file, 1).trim_end_matches('1').to_owned()
}

/// What goes over the squares: the frame, the coordinates, the men and the turn's disc.
pub fn foreground(diagram: &Diagram) -> String {
    [
        frame(diagram),
        coordinates(diagram),
        men(diagram),
        turn_disc(diagram),
    ]
    .concat()
}

fn frame(diagram: &Diagram) -> String {
    let Pixel { x, y } = BOARD_CORNER;
    let Size { width, height } = board_size(diagram);

    format!(
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="none" stroke="{INK}"/>"#
    )
}

fn coordinates(diagram: &Diagram) -> String {
    let mut labels = String::new();

    for file in 1..=diagram.files {
        let below = square_corner(diagram, file, 1).moved(SQUARE / 2, SQUARE + 14);
        labels += &svg::text(below, COORDINATE_FONT, Anchor::Middle, &file_name(file));
    }
    for rank in 1..=diagram.ranks {
        let beside = square_corner(diagram, 1, rank).moved(-9, SQUARE / 2 + 4);
        labels += &svg::text(beside, COORDINATE_FONT, Anchor::Middle, &rank.to_string());
    }
    labels
}

fn men(diagram: &Diagram) -> String {
    let mut drawings = String::new();

    for man in &diagram.men {
        let corner = square_corner(diagram, man.file, man.rank);
        drawings.push('\n');
        drawings += &man_svg(man.letter, corner, SQUARE);
    }
    drawings
}

/// A disc of the mover's colour, at the mover's edge of the board.
fn turn_disc(diagram: &Diagram) -> String {
    const FROM_SIDE: i32 = 11;
    const FROM_EDGE: i32 = 8;

    let Some(white_to_move) = diagram.white_to_move else {
        return String::new();
    };

    let board = board_size(diagram);
    let down = if white_to_move {
        board.height - FROM_EDGE
    } else {
        FROM_EDGE
    };
    let Pixel { x, y } = BOARD_CORNER.moved(board.width + FROM_SIDE, down);
    let fill = if white_to_move { PAPER } else { INK };

    format!(r#"<circle cx="{x}" cy="{y}" r="6" fill="{fill}" stroke="{INK}"/>"#)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::two_kings;

    #[test]
    fn the_last_rank_is_at_the_top() {
        let diagram = two_kings(None);

        assert_eq!(square_corner(&diagram, 1, 2), BOARD_CORNER);
        assert_eq!(square_corner(&diagram, 3, 1), BOARD_CORNER.moved(60, 30));
    }

    #[test]
    fn the_disc_has_the_colour_of_the_mover_if_there_is_one() {
        let disc = |white_to_move| turn_disc(&two_kings(white_to_move));

        assert!(disc(Some(true)).contains(&format!("fill=\"{PAPER}\"")));
        assert!(disc(Some(false)).contains(&format!("fill=\"{INK}\"")));
        assert_eq!(disc(None), "");
    }
}
