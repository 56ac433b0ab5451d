//! A position as SVG.

use endlab_table::Diagram;

use crate::board::layout::{self, BOARD_CORNER, SQUARE};
use crate::palette::{DARK_SQUARE, LIGHT_SQUARE};
use crate::svg::{self, Pixel};

/// Draws a position, with its text as the title.
pub fn board_svg(diagram: &Diagram) -> String {
    let mut body = svg::rect(BOARD_CORNER, layout::board_size(diagram), LIGHT_SQUARE);
    body += &dark_squares(diagram);
    body += &layout::foreground(diagram);

    svg::drawing(layout::size_with_margins(diagram), &diagram.text, &body)
}

/// One path holds them all, which is far shorter than a rectangle for each.
fn dark_squares(diagram: &Diagram) -> String {
    let mut path = String::new();

    for file in 1..=diagram.files {
        for rank in 1..=diagram.ranks {
            if (file + rank) % 2 == 0 {
                let Pixel { x, y } = layout::square_corner(diagram, file, rank);
                path += &format!("M{x} {y}h{SQUARE}v{SQUARE}H{x}z");
            }
        }
    }
    format!(r#"<path d="{path}" fill="{DARK_SQUARE}"/>"#)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::two_kings;

    #[test]
    fn a1_and_every_other_square_are_dark() {
        let path = dark_squares(&two_kings(None));

        assert!(path.starts_with("<path d=\"M20 35h"));
        assert_eq!(path.matches('M').count(), 3);
    }

    #[test]
    fn the_title_is_the_position_in_writing() {
        assert!(board_svg(&two_kings(None)).contains("<title>Ka1 &amp; kc2</title>"));
    }
}
