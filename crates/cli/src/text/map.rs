//! One man's squares.

use endlab::{Ink, Mapped};

/// The title, the board and the legend.
pub fn board(map: &Mapped, ink: Ink) -> String {
    let mut lines = vec![map.0.position.caption(&map.title()), String::new()];
    lines.extend(map.lines(ink));

    let lines: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
    lines.join("\n")
}
