//! Charts of shares: lines over one whole number, and a grid over two.

pub mod axes;
pub mod grid;
pub mod line;
