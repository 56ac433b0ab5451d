//! Confusion matrices as they are printed: a line for each verdict, a column for each outcome.

use endlab_table::{Outcome, Result, Scalar};
use polars::prelude::*;

use crate::columns::{INPUT, counts, frame_of, read_counts, scalars};
use crate::engine::run;
use crate::error::from_polars;
use crate::matrix::MatrixCell;

/// Some matrices, one below another.
#[derive(Debug)]
pub struct Pivot {
    /// The outcomes that any of the matrices has.
    pub outcomes: Vec<Outcome>,
    /// The lines, in the order of the cells.
    pub lines: Vec<PivotLine>,
}

/// One verdict in one matrix.
#[derive(PartialEq, Debug)]
pub struct PivotLine {
    /// The matrix, from 0.
    pub matrix: usize,
    /// What the rule says.
    pub verdict: Scalar,
    /// The rows with each of [`Pivot::outcomes`].
    pub rows: Vec<u64>,
}

impl PivotLine {
    /// What the rule does, such as "does not fire".
    pub fn verdict_in_words(&self) -> String {
        match &self.verdict {
            Scalar::Bool(true) => "fires".to_owned(),
            Scalar::Bool(false) => "does not fire".to_owned(),
            Scalar::Null => "no opinion".to_owned(),
            outcome => format!("says {outcome}"),
        }
    }
}

/// Lays some matrices out under one head.
pub fn pivot(matrices: &[&[MatrixCell]]) -> Result<Pivot> {
    try_pivot(matrices).map_err(from_polars)
}

fn try_pivot(matrices: &[&[MatrixCell]]) -> PolarsResult<Pivot> {
    let cells: Vec<_> = matrices.iter().copied().flatten().collect();
    let mut outcomes = Outcome::ALL.to_vec();
    outcomes.retain(|&outcome| cells.iter().any(|cell| cell.outcome == outcome));

    let columns = vec![
        matrix_numbers(matrices),
        scalars("verdict", cells.iter().map(|cell| &cell.verdict)),
        counts("outcome", cells.iter().map(|cell| cell.outcome as u64)),
        counts("rows", cells.iter().map(|cell| cell.rows)),
    ];
    let mut sums = vec![col(INPUT).first()];
    for &outcome in &outcomes {
        let has_outcome = col("outcome").eq(lit(outcome as u64));
        sums.push(col("rows").filter(has_outcome).sum().alias(outcome.name()));
    }
    let query = frame_of(cells.len(), columns)?
        .group_by_stable([col("matrix"), col("verdict")])
        .agg(sums);
    let frame = run(query)?;

    let numbers = read_counts(&frame, "matrix")?;
    let inputs = read_counts(&frame, INPUT)?;
    let by_outcome: Vec<_> = outcomes
        .iter()
        .map(|outcome| read_counts(&frame, outcome.name()))
        .collect::<PolarsResult<_>>()?;

    let lines = (0..frame.height()).map(|line| PivotLine {
        matrix: numbers[line] as usize,
        verdict: cells[inputs[line] as usize].verdict.clone(),
        rows: by_outcome.iter().map(|rows| rows[line]).collect(),
    });
    Ok(Pivot {
        lines: lines.collect(),
        outcomes,
    })
}

/// The column `matrix`, which says of each cell which matrix it is in.
pub(crate) fn matrix_numbers(matrices: &[&[MatrixCell]]) -> Column {
    let numbers = (0..)
        .zip(matrices)
        .flat_map(|(number, cells)| std::iter::repeat_n(number, cells.len()));
    counts("matrix", numbers)
}

#[cfg(test)]
mod tests {
    use endlab_table::Outcome::{BlackWins, Draw};
    use endlab_table::Scalar::Bool;

    use super::*;
    use crate::matrix::tests::cell;

    #[test]
    fn an_outcome_that_one_matrix_lacks_counts_zero_there() {
        let first = [cell(Bool(true), Draw, 3), cell(Bool(true), BlackWins, 4)];
        let second = [cell(Bool(true), BlackWins, 5), cell(Bool(false), Draw, 6)];
        let pivot = pivot(&[&first, &second]).unwrap();

        let rows: Vec<_> = pivot.lines.iter().map(|line| line.rows.clone()).collect();
        assert_eq!(pivot.outcomes, [Draw, BlackWins]);
        assert_eq!(rows, [[3, 4], [0, 5], [6, 0]]);
        assert_eq!(pivot.lines[2].matrix, 1);
    }
}
