//! Answers as text for a terminal.

pub mod board;
mod numbers;
pub mod plan;
pub mod probe;
pub mod score;

pub use numbers::files;
