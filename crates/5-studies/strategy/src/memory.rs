//! The memory that a proof takes.

use endlab_query::{Query, Selection};
use endlab_table::{Error, Monitor, OUTCOME, Result, Side, TURN, Table, Text};

use crate::graph::{Choice, Edge, Node};
use crate::numbering::Numbering;
use crate::strategy::Strategy;

/// A position has its node, and until that is made its choice. The searches of the graph come later,
/// and use the room that the choices leave.
const POSITION_BYTES: u64 = (size_of::<Node>() + size_of::<Choice>()) as u64;

/// Five sets of placements are held at once. Each takes two bits for one, and grows by doubling.
const PLACEMENTS_PER_SET_BYTE: u64 = 2;
const SETS: u64 = 5;

/// Tables with fewer placements have their moves counted in a moment.
const FEW_PLACEMENTS: u64 = 1 << 25;

/// The bytes of so many positions and moves.
pub fn bytes_of_play(positions: u64, moves: u64) -> u64 {
    positions * POSITION_BYTES + moves * size_of::<Edge>() as u64
}

/// Refuses a proof from every position of a large table, if the budget has no room for its starts.
pub fn require_room_for_starts(
    rows: &Selection,
    strategy: &Strategy,
    (table, numbering): (&dyn Table, &Numbering),
) -> Result<()> {
    if numbering.limit() <= FEW_PLACEMENTS || rows.filter.is_some() || strategy.filter.is_some() {
        return Ok(());
    }

    let mut counts = table.counts(&[])?.unwrap_or_default();
    counts.retain(|count| count.white_to_move == Some(strategy.side == Side::White));
    counts.retain(|count| {
        count
            .outcome
            .is_some_and(|it| strategy.outcomes().contains(&it))
    });

    let starts = counts.iter().map(|count| count.rows).sum();
    let task = "this proof, for its starts alone,";
    Ok(rows.budget.require(task, bytes_of_play(starts, starts))?)
}

/// The error for a proof that has outgrown the budget, with a budget that would do.
pub fn outgrown(
    rows: &Selection,
    strategy: &Strategy,
    numberings: &[Numbering],
    monitor: &dyn Monitor,
) -> Error {
    let refuse = || -> Result<()> {
        let (positions, moves) = count_play(rows, strategy, monitor)?;
        let placements: u64 = numberings.iter().map(Numbering::limit).sum();
        let bytes = bytes_of_play(positions, moves) + SETS * placements / PLACEMENTS_PER_SET_BYTE;
        Ok(rows
            .budget
            .require("this proof", bytes.max(rows.budget.0))?)
    };
    refuse().expect_err("no budget holds itself and the program")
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
