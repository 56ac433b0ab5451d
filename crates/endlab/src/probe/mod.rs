//! The truth about single positions.

mod answer;
mod list;
mod pgn;

pub use answer::Probe;
pub use list::{ListedLine, PositionList};
