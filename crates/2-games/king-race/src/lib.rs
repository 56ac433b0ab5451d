//! King against king, as in Synochess and Empire: the first to the far rank wins.
//!
//! The kings move as in chess. They may not touch, nor face each other on a file or a rank. A side
//! with no move loses.
//!
//! ```
//! use endlab_table::Outcome;
//!
//! let race = endlab_king_race::probe("king-race:8x8 b7 g5 w").unwrap()?;
//!
//! assert_eq!(race.analysis.assessment.outcome, Outcome::WhiteWins);
//! assert_eq!(race.analysis.line, ["Kb8#"]);
//! # Ok::<(), endlab_table::Error>(())
//! ```

mod board;
mod columns;
mod error;
mod notation;
mod position;
mod probe;
mod solution;
mod table;

pub use error::RaceError;
pub use notation::KING_RACE;
pub use probe::{RaceProbe, probe};
pub use table::KingRace;
