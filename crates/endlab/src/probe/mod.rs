//! The truth about single positions.

mod answer;
mod list;
mod pgn;

pub use answer::{Probe, ProbedOutcome};
pub use list::{ListedLine, PositionList};
