//! Counting the moves of every placement at once.
//!
//! A move is legal if the placement after it has a value, and good if that value keeps the result.
//! So counting is reading: each move brings one tile of values back to the placements before it,
//! and the tiles are added up bit by bit.
//!
//! [`counter`] finds the blocks that the moves lead to, keeping what it has read in [`recent`], and
//! [`adding`] is the kernel.

mod adding;
pub mod counter;
mod recent;

pub use adding::MoveKind;
