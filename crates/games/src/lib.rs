//! From PGN to how often each position arose.
//!
//! ```text
//! input: text ─► pgn::frames: a game each ─► pgn::movetext: moves ─► replay: positions ─► occurrences: counts
//! └────── one thread reads ahead ───────┘    └──────────── all threads ──────────────┘    in the files' order
//! ```

mod counts_file;
mod input;
mod occurrences;
mod pgn;
mod reading;
mod replay;
mod skipped;

pub use occurrences::{Occurrences, pack, pack_next};
pub use reading::{Reading, read};
pub use skipped::{NumberedMove, Reason, Skipped, SkippedGame};
