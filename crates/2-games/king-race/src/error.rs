//! Why a text is not a board or a position of the king race.

use endlab_table::Cause;

use crate::board::{MAX_LENGTH, MIN_LENGTH};

const EXAMPLE: &str =
    "write White's king, Black's king and the side to move: king-race:9x10 e1 d10 w";

/// Why a text is not a board or a position of the king race.
#[derive(PartialEq, Eq, Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum RaceError {
    #[error("`{size}` is not the size of a board")]
    #[diagnostic(help("write files x ranks: king-race:9x10"))]
    NotASize { size: String },

    #[error("a board of {size} is past the limit: each side is from {MIN_LENGTH} to {MAX_LENGTH}")]
    SizePastLimit { size: String },

    #[error("the position belongs to {named}, not {table}")]
    OtherTable { named: String, table: String },

    #[error("this is not a position of the king race")]
    #[diagnostic(help("{EXAMPLE}"))]
    NotAPosition,

    #[error("`{name}` is not a square of {table}")]
    #[diagnostic(help("{EXAMPLE}"))]
    NotASquare { name: String, table: String },

    #[error("this is not a board of {table} with one king a side")]
    #[diagnostic(help("{EXAMPLE}"))]
    NotABoard { table: String },

    #[error("`{field}` is not part of a position of the king race")]
    #[diagnostic(help("{EXAMPLE}"))]
    StrayField { field: String },

    #[error("the side to move is w or b")]
    NotASide,

    #[error("the kings touch")]
    KingsTouch,

    #[error("the kings face each other on a file or a rank")]
    KingsFace,

    #[error("the game is over: a king is on its goal rank")]
    GameOver,
}

impl Cause for RaceError {}
