//! King against king, as in Synochess and Empire: the first to the far rank wins.

mod board;
mod notation;
mod table;

pub use notation::split_position;
pub use table::KingRace;

/// How the table's name starts.
pub const KING_RACE: &str = "king-race";
