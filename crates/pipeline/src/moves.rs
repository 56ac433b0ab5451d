//! A row for each move, so that a claim about moves is a tally like any other.

use endlab_table::arrays::{self, ArrayView};
use endlab_table::{
    BooleanBuffer, Column, Key, Kind, Move, Outcome, RecordBatch, Result, Role, Table,
};

use crate::source::Source;

pub fn columns(outcomes: &'static [Outcome]) -> Vec<Column> {
    let step = |name, meaning| Column::new(name, Kind::Int(-63, 63), Role::Detail, meaning);
    vec![
        Column::new(
            "move",
            Kind::Text,
            Role::Detail,
            "The move, as players write it",
        ),
        Column::new(
            "move_man",
            Kind::Text,
            Role::Detail,
            "The FEN letter of the man that moves",
        ),
        step(
            "move_files",
            "How many files it goes to the right, as White sees the board",
        ),
        step(
            "move_ranks",
            "How many ranks it goes up the board, as White sees it",
        ),
        Column::new(
            "move_outcome",
            Kind::Outcome(outcomes),
            Role::Answer,
            "The outcome after the move",
        ),
    ]
}

/// The moves from the `wanted` rows of a batch, each with its position's columns.
pub fn expand(
    source: &Source,
    table: &dyn Table,
    positions: &RecordBatch,
    wanted: Option<BooleanBuffer>,
) -> Result<RecordBatch> {
    let keys = table.columns().iter().filter(|column| column.is_key());
    let keys: Vec<_> = keys
        .filter_map(|column| positions.column_by_name(&column.name))
        .map(|array| ArrayView::of(array))
        .collect();
    let mut moves: Vec<(usize, Move)> = Vec::new();
    for row in (0..positions.num_rows())
        .filter(|&row| wanted.as_ref().is_none_or(|wanted| wanted.value(row)))
    {
        let key: Key = keys.iter().map(|values| values.int(row) as i32).collect();
        moves.extend(
            table
                .play()?
                .moves(&key)?
                .into_iter()
                .map(|step| (row, step)),
        );
    }
    let repeated = arrays::columns(positions).filter_map(|(name, array)| {
        Some((
            name,
            arrays::take(
                &array,
                &source.column(name)?.kind,
                moves.iter().map(|(row, _)| Some(*row)),
            ),
        ))
    });
    let small = |value: fn(&Move) -> i32| {
        arrays::of_ints(
            &Kind::Int(-63, 63),
            moves.iter().map(|(_, step)| Some(value(step))),
        )
    };
    let own = [
        (
            "move",
            arrays::of_texts(moves.iter().map(|(_, step)| Some(&step.name))),
        ),
        (
            "move_man",
            arrays::of_texts(moves.iter().map(|(_, step)| Some(step.man.to_string()))),
        ),
        ("move_files", small(|step| step.files)),
        ("move_ranks", small(|step| step.ranks)),
        ("move_outcome", small(|step| step.outcome as i32)),
    ];
    Ok(arrays::batch(moves.len(), repeated.chain(own)))
}
