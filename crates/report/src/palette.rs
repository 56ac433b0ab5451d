//! Colours, from the palette of Okabe and Ito, which colour-blind readers can tell apart.

use endlab_table::{Outcome, Scalar};

pub const INK: &str = "#1f2328";
pub const LIGHT_SQUARE: &str = "#f4efe4";
pub const DARK_SQUARE: &str = "#c3b8a0";
pub const FONT: &str = "font-family=\"Helvetica, Arial, sans-serif\"";

/// For lines, which need strong colours.
pub const STRONG: [(u8, u8, u8); 6] = [
    (0, 114, 178),
    (213, 94, 0),
    (0, 158, 115),
    (204, 121, 167),
    (230, 159, 0),
    (31, 35, 40),
];
/// For areas, which carry dark text.
const SOFT: [&str; 6] = [
    "#8ecbf0", "#f0b54d", "#6fcfb0", "#e3aecb", "#f5ec7a", "#d9d9d9",
];

/// The fill and the sign of the `index`th value of a map. Colour is never the only signal.
pub fn style_of(value: &Scalar, index: usize) -> (&'static str, String) {
    let (fill, sign) = match (value.as_outcome(), value) {
        (Some(Outcome::WhiteWins), _) => (SOFT[0], "+"),
        (Some(Outcome::Draw), _) => (SOFT[5], "="),
        (Some(Outcome::BlackWins), _) => (SOFT[1], "−"),
        (Some(Outcome::FirstWins), _) => (SOFT[2], "1"),
        (Some(Outcome::SecondWins), _) => (SOFT[3], "2"),
        (None, Scalar::Int(number)) => return (SOFT[index % SOFT.len()], number.to_string()),
        (None, _) => [
            (SOFT[2], "●"),
            (SOFT[3], "×"),
            (SOFT[4], "▲"),
            (SOFT[1], "■"),
            (SOFT[0], "○"),
            (SOFT[5], "◇"),
        ][index % 6],
    };
    (fill, sign.to_owned())
}

/// A value in a legend.
pub fn label_of(value: &Scalar) -> String {
    value
        .as_outcome()
        .map_or(value.to_string(), |outcome| outcome.in_words().to_owned())
}
