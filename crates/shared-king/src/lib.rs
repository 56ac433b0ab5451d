//! A combinatorial game modelled on a pawn ending: several files, and one king a side to serve them all.

mod loopy;
mod model;
mod position;
mod solution;
mod table;
mod values;

pub use table::SharedKing;

/// How the table's name starts.
pub const SHARED_KING: &str = "shared-king";
