//! What the writer and the reader of a counts file agree on.

/// The format that is written and read.
pub const FORMAT: &str = "1";
/// The name of the column of positions.
pub const POSITION_COLUMN: &str = "fen";
/// The name of the column of counts.
pub const COUNT_COLUMN: &str = "occurrences";
