//! The memory that a proof takes, worked out before its graph is made.

use endlab_query::{Query, Selection};
use endlab_table::{Monitor, OUTCOME, Result, Side, TURN, Text};

use crate::graph::Node;
use crate::numbering::Numbering;
use crate::strategy::Strategy;

/// A placement's node, and its byte of the clock.
const PLACEMENT_BYTES: u64 = size_of::<Node>() as u64 + 1;
/// A position may be a start, and may wait in a search of the graph.
const POSITION_BYTES: u64 = 16;
const MOVE_BYTES: u64 = 2;
/// The most moves for each placement, on average, in any table of up to four men.
const MOST_MEAN_MOVES: u64 = 32;

/// Refuses a proof that the budget has no room for. The moves are counted only if that depends on
/// them: it then gives their number, and otherwise 0.
pub fn require_memory(
    rows: &Selection,
    strategy: &Strategy,
    numberings: &[Numbering],
    monitor: &dyn Monitor,
) -> Result<usize> {
    let placements: u64 = numberings.iter().map(Numbering::placements).sum();
    let bytes = |positions, moves| {
        placements * PLACEMENT_BYTES + positions * POSITION_BYTES + moves * MOVE_BYTES
    };
    if rows
        .budget
        .admits(bytes(placements, placements * MOST_MEAN_MOVES))
    {
        return Ok(0);
    }

    let (positions, moves) = count_play(rows, strategy, monitor)?;
    rows.budget.require("this proof", bytes(positions, moves))?;
    Ok(moves as usize)
}

/// The positions in which the goal is within reach, and a bound on the moves that keep it there.
fn count_play(rows: &Selection, strategy: &Strategy, monitor: &dyn Monitor) -> Result<(u64, u64)> {
    let tables = Selection::of_tables(rows.tables().to_vec()).expect("a selection has a table");
    let mut query = Query::new(&tables.with_filter(strategy.is_in_reach().as_str()))?;

    // The other side cannot take the goal out of reach, and a win is kept by the good moves alone.
    let sql = format!(
        "CASE WHEN {TURN} = {} AND ({OUTCOME} = 'draw' OR {}) THEN good_moves ELSE legal_moves END",
        strategy.side == Side::White,
        strategy.outcomes().len() == 1,
    );
    let moves_of_position = query.scope.expression(&Text::new("expression", sql))?;
    let asked = query.ask(None, &[&moves_of_position], 0);

    let tally = &query.count(monitor)?[asked];
    let cells = tally.cells.iter();
    let moves = cells.map(|(key, cell)| cell.rows * key[0].as_int().unwrap_or(0) as u64);
    Ok((tally.rows(), moves.sum()))
}
