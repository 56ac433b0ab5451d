//! The columns that tell of a move itself, and not of the position after it.

use std::sync::Arc;

use arrow_array::{Int8Array, StringArray};
use arrow_buffer::OffsetBuffer;
use endlab_table::{ArrayRef, Column, Kind, MOVE, MOVE_OUTCOME, Move, Outcome, Role};

const MOVE_MAN: &str = "move_man";
const MOVE_FILES: &str = "move_files";
const MOVE_RANKS: &str = "move_ranks";

/// The columns that [`describe`] makes.
pub const DETAILS: [&str; 3] = [MOVE_MAN, MOVE_FILES, MOVE_RANKS];

/// How far a move can go along an axis. No board is more than 64 squares wide or high.
const DISTANCE: Kind = Kind::Int(-63, 63);

/// The columns that tell of the move itself.
pub fn columns(outcomes: &'static [Outcome], may_be_unsettled: bool) -> Vec<Column> {
    let detail = |name, kind, meaning| Column::new(name, kind, Role::Detail, meaning);
    vec![
        detail(MOVE, Kind::Text, "The move, as players write it"),
        detail(MOVE_MAN, Kind::Text, "The FEN letter of the man that moves"),
        detail(
            MOVE_FILES,
            DISTANCE,
            "How many files it goes to the right, as White sees the board",
        ),
        detail(
            MOVE_RANKS,
            DISTANCE,
            "How many ranks it goes up the board, as White sees it",
        ),
        Column::new(
            MOVE_OUTCOME,
            Kind::Outcome(outcomes),
            Role::Answer,
            "The outcome after the move",
        )
        .or_unsettled(may_be_unsettled),
    ]
}

/// The values of `move_man`, `move_files` or `move_ranks`.
pub fn describe(moves: &[Move], column: &str) -> ArrayRef {
    let moves = moves.iter();
    match column {
        MOVE_MAN => {
            let ends = OffsetBuffer::from_repeated_length(1, moves.len());
            let letters = Vec::from_iter(moves.map(|step| step.man as u8));
            Arc::new(StringArray::new(ends, letters.into(), None))
        }
        MOVE_FILES => Arc::new(Int8Array::from_iter_values(
            moves.map(|step| step.files as i8),
        )),
        _ => Arc::new(Int8Array::from_iter_values(
            moves.map(|step| step.ranks as i8),
        )),
    }
}
