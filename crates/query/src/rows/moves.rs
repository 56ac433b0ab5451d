//! A row for each move, so that a claim about moves is a tally like any other.

use endlab_table::arrays::{self, Keys};
use endlab_table::{BooleanBuffer, Column, Kind, Move, Outcome, RecordBatch, Result, Role, Table};

pub const MOVE: &str = "move";
pub const MOVE_OUTCOME: &str = "move_outcome";
const MOVE_MAN: &str = "move_man";
const MOVE_FILES: &str = "move_files";
const MOVE_RANKS: &str = "move_ranks";

/// No board is more than 64 squares wide or high.
const DISTANCE: Kind = Kind::Int(-63, 63);

pub fn columns(outcomes: &'static [Outcome]) -> Vec<Column> {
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
        ),
    ]
}

/// The moves from the `wanted` rows of a batch, each with its position's columns.
pub fn expand(
    table: &dyn Table,
    positions: &RecordBatch,
    wanted: &BooleanBuffer,
) -> Result<RecordBatch> {
    let keys = Keys::of(table, positions);

    let mut moves: Vec<Move> = Vec::new();
    let mut origins = Vec::new();
    for row in wanted.set_indices() {
        moves.extend(table.play()?.moves(&keys.at(row))?);
        origins.resize(moves.len(), row);
    }

    let numbers = |number: fn(&Move) -> i32| {
        arrays::of_ints(&DISTANCE, moves.iter().map(|step| Some(number(step))))
    };
    let own_columns = [
        (
            MOVE,
            arrays::of_texts(moves.iter().map(|step| Some(&step.name))),
        ),
        (
            MOVE_MAN,
            arrays::of_texts(moves.iter().map(|step| Some(step.man.to_string()))),
        ),
        (MOVE_FILES, numbers(|step| step.files)),
        (MOVE_RANKS, numbers(|step| step.ranks)),
        (MOVE_OUTCOME, numbers(|step| step.outcome as i32)),
    ];

    let repeated = arrays::take(positions, &origins);
    Ok(arrays::batch(
        moves.len(),
        arrays::columns(&repeated).chain(own_columns),
    ))
}
