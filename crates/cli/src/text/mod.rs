//! Answers as text for a terminal.

mod board;
pub mod columns;
pub mod discover;
pub mod find;
pub mod map;
mod numbers;
pub(crate) mod plan;
pub mod probe;
pub mod prove;
pub mod run;
pub mod score;

pub(crate) use numbers::files;
