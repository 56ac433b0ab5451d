//! From the cells of confusion matrices to scores. The rows were tallied while they streamed by, so polars sees
//! only the tallies.

use endlab_table::{Error, Outcome, Result, Scalar};
use polars::prelude::*;
use serde::Serialize;

/// How a rule's verdict compares with the truth.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Judgement {
    /// It fires, or names an outcome, and is right.
    Found,
    /// It fires, or names an outcome, and is wrong.
    Wrong,
    /// It does not fire, and the outcome is one that it predicts.
    Missed,
    /// It does not fire, and should not.
    Rejected,
    /// It is NULL.
    Abstained,
}

impl Judgement {
    /// `predicts` is empty for a rule that names outcomes.
    pub fn of(verdict: &Scalar, outcome: Outcome, predicts: &[Outcome]) -> Self {
        match (verdict, predicts.contains(&outcome)) {
            (Scalar::Null, _) => Self::Abstained,
            (Scalar::Bool(true), true) => Self::Found,
            (Scalar::Bool(false), true) => Self::Missed,
            (Scalar::Bool(false), false) => Self::Rejected,
            _ if verdict.as_outcome() == Some(outcome) => Self::Found,
            _ => Self::Wrong,
        }
    }
}

/// One cell of the matrix of one group.
#[derive(Clone)]
pub struct ScoredCell {
    /// The group, numbered from 0 with none left out.
    pub group: usize,
    /// What the rule says.
    pub verdict: Scalar,
    /// The truth.
    pub outcome: Outcome,
    /// The rows, or their weight.
    pub rows: u64,
}

/// How well a rule does in one group. A share is a percentage, and absent if it would be of nothing.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize)]
pub struct Score {
    /// All rows.
    pub rows: u64,
    /// Rows where it fires, or names an outcome.
    pub fires: u64,
    /// Those where it is wrong.
    pub wrong: u64,
    /// Rows that it ought to have fired on, and did not.
    pub missed: u64,
    /// Right answers, of all rows.
    pub accuracy: Option<f64>,
    /// The accuracy of always giving the commonest answer.
    pub baseline: Option<f64>,
    /// Right answers, of the rows where it fires.
    pub precision: Option<f64>,
    /// Rows found, of those that it ought to fire on; or rows answered, of all.
    pub coverage: Option<f64>,
}

/// A percentage, rounded as DuckDB's `round` does.
pub fn percent(share: f64, decimals: i32) -> f64 {
    (share * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}

/// The score of each group. Not to be called from within a rayon task, where polars would wait for itself.
pub fn scores(cells: &[ScoredCell], predicts: &[Outcome]) -> Result<Vec<Score>> {
    summarise(cells, predicts)
        .map_err(|error| Error::failure(format!("cannot summarise a tally: {error}")))
}

fn summarise(cells: &[ScoredCell], predicts: &[Outcome]) -> PolarsResult<Vec<Score>> {
    use Judgement::*;
    let numbers = |name: &str, value: &dyn Fn(&ScoredCell) -> i64| {
        Column::new(name.into(), cells.iter().map(value).collect::<Vec<_>>())
    };
    let rows_where = |name, holds: &dyn Fn(Judgement, &ScoredCell) -> bool| {
        numbers(name, &|cell| {
            if holds(Judgement::of(&cell.verdict, cell.outcome, predicts), cell) {
                cell.rows as i64
            } else {
                0
            }
        })
    };
    let names_outcomes = predicts.is_empty();
    let is_wanted = |cell: &ScoredCell| names_outcomes || predicts.contains(&cell.outcome);
    let columns = vec![
        numbers("group", &|cell| cell.group as i64),
        numbers("truth", &|cell| {
            if names_outcomes {
                cell.outcome as i64
            } else {
                is_wanted(cell).into()
            }
        }),
        numbers("rows", &|cell| cell.rows as i64),
        rows_where("found", &|judgement, _| judgement == Found),
        rows_where("wrong", &|judgement, _| judgement == Wrong),
        rows_where("rejected", &|judgement, _| judgement == Rejected),
        rows_where("missed", &|judgement, cell| {
            matches!(judgement, Missed | Abstained) && is_wanted(cell)
        }),
    ];
    let sums = ["rows", "found", "wrong", "rejected", "missed"].map(|name| col(name).sum());
    let fires = || col("found") + col("wrong");
    let share = |part: Expr, whole: Expr| {
        lit(100.0) * part.cast(DataType::Float64) / whole.cast(DataType::Float64)
    };
    let covered = || {
        if names_outcomes {
            fires()
        } else {
            col("found")
        }
    };
    let frame = DataFrame::new(cells.len(), columns)?
        .lazy()
        .group_by([col("group"), col("truth")])
        .agg(sums.clone())
        .group_by([col("group")])
        .agg([sums.to_vec(), vec![col("rows").max().alias("commonest")]].concat())
        .sort(["group"], SortMultipleOptions::default())
        .with_columns([
            fires().alias("fires"),
            share(col("found") + col("rejected"), col("rows")).alias("accuracy"),
            share(col("commonest"), col("rows")).alias("baseline"),
            share(col("found"), fires()).alias("precision"),
            share(covered(), covered() + col("missed")).alias("coverage"),
        ])
        .collect()?;
    let score = |row| {
        let count =
            |name| PolarsResult::Ok(frame.column(name)?.i64()?.get(row).unwrap_or(0) as u64);
        let share = |name| {
            PolarsResult::Ok(
                frame
                    .column(name)?
                    .f64()?
                    .get(row)
                    .filter(|share| share.is_finite()),
            )
        };
        Ok(Score {
            rows: count("rows")?,
            fires: count("fires")?,
            wrong: count("wrong")?,
            missed: count("missed")?,
            accuracy: share("accuracy")?,
            baseline: share("baseline")?,
            precision: share("precision")?,
            coverage: share("coverage")?,
        })
    };
    (0..frame.height()).map(score).collect()
}
