//! The data of an explorer: every position of a few men, with its outcome and how each rule fares.
//!
//! This is the one measure that is no tally. It reads its rows in a pass of its own.

mod positions;
mod section;
mod size;
mod statement;

pub use section::Explorer;
