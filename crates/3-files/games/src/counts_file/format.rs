//! The fixed words of a file of counts.

/// The format that is written and read.
pub const FORMAT: &str = "1";
pub const POSITION_COLUMN: &str = "fen";
pub const COUNT_COLUMN: &str = "occurrences";
