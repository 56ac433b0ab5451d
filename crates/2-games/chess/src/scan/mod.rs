//! From solved slices to Arrow batches.
//!
//! A row is one bit of a solver's block, so a column is made by picking bits out of bitmaps:
//!
//! 1. [`blocks`] lists the blocks that a request reads, and gathers them into batches.
//! 2. [`chess_scan`] has the solver solve what the requested columns need.
//! 3. [`group_bits`] reads the blocks as they stand on the board, and [`rows`] chooses the
//!    placements that are rows, with [`canonical`] if only one of each symmetry class is wanted.
//! 4. [`batch`] makes each column from the chosen placements, with the kernels of [`expand`].
//!    [`promotions`] works out where a pawn can promote.

pub mod batch;
pub mod blocks;
pub mod canonical;
pub mod chess_scan;
pub mod expand;
pub mod group_bits;
pub mod promotions;
pub mod rows;
