//! The chess men, drawn in a square of 100 units, so that no diagram depends on a font.

use crate::palette::INK;

const BASE: &str = "M24 88h52v-7a5 5 0 0 0-5-5H29a5 5 0 0 0-5 5z";

/// The outline of a man, and the lines within it.
fn shape(letter: char) -> (&'static str, &'static str) {
    match letter.to_ascii_uppercase() {
        'K' => (
            "M50 7v18M43 14h14M50 50c-11-13-9-25 0-25s11 12 0 25zM30 76l-2-13c-18-12-13-32 4-29c7 1 13 7 18 16c5-9 11-15 18-16c17-3 22 17 4 29l-2 13z",
            "M31 65h38M50 52v12",
        ),
        'Q' => (
            "M30 76L17 31l17 23l-1-30l12 28l5-32l5 32l12-28l-1 30l17-23L70 76zM12 27a4 4 0 1 0 8 0a4 4 0 1 0-8 0M29 20a4 4 0 1 0 8 0a4 4 0 1 0-8 0M46 16a4 4 0 1 0 8 0a4 4 0 1 0-8 0M63 20a4 4 0 1 0 8 0a4 4 0 1 0-8 0M80 27a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
            "M31 66h38",
        ),
        'R' => (
            "M32 76l3-36l-8-7V17h11v8h7v-8h10v8h7v-8h11v16l-8 7l3 36z",
            "M37 39h26M36 68h28",
        ),
        'B' => (
            "M36 76l4-11c-16-10-8-29 10-43c18 14 26 33 10 43l4 11zM45 16a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
            "M50 38v16M43 45h14M42 65h16",
        ),
        'N' => (
            "M32 76c0-14 12-18 15-30c-5 4-10 4-14 8c-3 4-6 5-9 3c-4-1-6-5-4-9c4-7 7-12 10-20l4-4l-1-10l9 7l5-8l3 9c18 3 24 24 21 54z",
            "M37 33l-1 2M25 50v1",
        ),
        _ => (
            "M34 76c7-9 10-17 10-26h-7v-6h26v6h-7c0 9 3 17 10 26zM38 32a12 12 0 1 0 24 0a12 12 0 1 0-24 0",
            "",
        ),
    }
}

/// A man with its corner at `(x, y)`, on a square of `size` units.
pub fn man_svg(letter: char, x: i32, y: i32, size: i32) -> String {
    let (outline, details) = shape(letter);
    let (fill, detail) = if letter.is_ascii_uppercase() {
        ("#fff", INK)
    } else {
        (INK, "#fff")
    };
    format!(
        "<g transform=\"translate({x} {y}) scale({})\" stroke-width=\"3.5\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\
         <path d=\"{outline}{BASE}\" fill=\"{fill}\" stroke=\"{INK}\"/><path d=\"{details}M31 76h38\" fill=\"none\" stroke=\"{detail}\" stroke-width=\"2.5\"/></g>",
        f64::from(size) / 100.0
    )
}
