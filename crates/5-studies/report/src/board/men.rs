//! The chess men as SVG paths, so that no diagram depends on a font.

use crate::palette::{INK, PAPER};
use crate::svg::Pixel;

/// The side of the square in which the paths are drawn.
pub const DESIGN_SIZE: i32 = 100;

/// The paths of a man, or of a part of one.
struct Shape {
    /// What is filled with the man's colour.
    outline: &'static str,
    /// The lines within it, in the other colour.
    details: &'static str,
}

/// What every man stands on.
const BASE: Shape = Shape {
    outline: "M24 88h52v-7a5 5 0 0 0-5-5H29a5 5 0 0 0-5 5z",
    details: "M31 76h38",
};

const KING: Shape = Shape {
    outline: "M50 7v18M43 14h14M50 50c-11-13-9-25 0-25s11 12 0 25z\
              M30 76l-2-13c-18-12-13-32 4-29c7 1 13 7 18 16c5-9 11-15 18-16c17-3 22 17 4 29l-2 13z",
    details: "M31 65h38M50 52v12",
};

const QUEEN: Shape = Shape {
    outline: "M30 76L17 31l17 23l-1-30l12 28l5-32l5 32l12-28l-1 30l17-23L70 76z\
              M12 27a4 4 0 1 0 8 0a4 4 0 1 0-8 0\
              M29 20a4 4 0 1 0 8 0a4 4 0 1 0-8 0\
              M46 16a4 4 0 1 0 8 0a4 4 0 1 0-8 0\
              M63 20a4 4 0 1 0 8 0a4 4 0 1 0-8 0\
              M80 27a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    details: "M31 66h38",
};

const ROOK: Shape = Shape {
    outline: "M32 76l3-36l-8-7V17h11v8h7v-8h10v8h7v-8h11v16l-8 7l3 36z",
    details: "M37 39h26M36 68h28",
};

const BISHOP: Shape = Shape {
    outline: "M36 76l4-11c-16-10-8-29 10-43c18 14 26 33 10 43l4 11z\
              M45 16a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    details: "M50 38v16M43 45h14M42 65h16",
};

const KNIGHT: Shape = Shape {
    outline: "M32 76c0-14 12-18 15-30c-5 4-10 4-14 8c-3 4-6 5-9 3c-4-1-6-5-4-9c4-7 7-12 10-20\
              l4-4l-1-10l9 7l5-8l3 9c18 3 24 24 21 54z",
    details: "M37 33l-1 2M25 50v1",
};

const PAWN: Shape = Shape {
    outline: "M34 76c7-9 10-17 10-26h-7v-6h26v6h-7c0 9 3 17 10 26z\
              M38 32a12 12 0 1 0 24 0a12 12 0 1 0-24 0",
    details: "",
};

/// The man with this FEN letter, on a square with this top left corner and this side.
pub fn man_svg(letter: char, corner: Pixel, side: i32) -> String {
    let shape = match letter.to_ascii_uppercase() {
        'K' => KING,
        'Q' => QUEEN,
        'R' => ROOK,
        'B' => BISHOP,
        'N' => KNIGHT,
        _ => PAWN,
    };
    let outline = [shape.outline, BASE.outline].concat();
    let details = [shape.details, BASE.details].concat();

    let is_white = letter.is_ascii_uppercase();
    let fill = if is_white { PAPER } else { INK };
    let contrast = if is_white { INK } else { PAPER };

    let Pixel { x, y } = corner;
    let scale = f64::from(side) / f64::from(DESIGN_SIZE);

    format!(
        "<g data-man=\"{letter}\" transform=\"translate({x} {y}) scale({scale})\" stroke-width=\"3.5\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">\
         <path d=\"{outline}\" fill=\"{fill}\" stroke=\"{INK}\"/>\
         <path d=\"{details}\" fill=\"none\" stroke=\"{contrast}\" stroke-width=\"2.5\"/>\
         </g>"
    )
}
