//! From PGN to how often each position arose.
//!
//! ```text
//! input: bytes ─► frames: a game each ─► movetext: tidied ─► replay: positions ─► occurrences: counts
//!        one thread reads ahead          └────── all threads ──────┘              in the files' order
//! ```

mod counts_file;
mod frames;
mod input;
mod movetext;
mod occurrences;
mod reading;
mod replay;

pub use occurrences::{Occurrences, pack, pack_next};
pub use reading::{Reading, Skipped, read};
pub use replay::Reason;
