//! The truth about one position and its moves.
//!
//! Each module builds on the one below it:
//!
//! | Module | Gives |
//! |---|---|
//! | [`mod@line`] | Best play to the end of the game |
//! | [`ranking`] | A position's moves, best first |
//! | [`evaluator`] | The value of any legal position, with en passant and the clock |
//! | [`lookup`] | The value that a table stores for one position |
//! | [`open_tables`] | The tables, and the values that they store for many positions |

mod evaluator;
mod line;
mod lookup;
mod open_tables;
mod ranking;

use std::sync::Arc;

use endlab_solver::{Material, Metric, Solution, Value, Wdl};
use endlab_table::{Analysis, Assessment, Outcome, Result};
use shakmaty::{Chess, Position};

use self::evaluator::Evaluator;
pub use self::evaluator::{after, is_in_time, outcome_for};
use self::lookup::demand_for;
pub use self::open_tables::Placed;
use self::open_tables::TableName;
use crate::tablebase::Tablebase;

/// With fewer men, the depths follow the outcome within a second.
const FEWEST_SLOW_MEN: usize = 5;

/// Looks positions up, solving only the slices that they are in, and reading only their blocks.
///
/// A position must be legal and have few enough men, as those from `parse_fen` do.
///
/// ```
/// use std::sync::Arc;
///
/// use endlab_chess::{Prober, Tablebase, parse_fen};
/// use endlab_table::Outcome;
///
/// let prober = Prober::new(Arc::new(Tablebase::default()));
/// let analysis = prober.probe(&parse_fen("k7/8/1K6/8/8/8/8/7R w")?, |_| {})?;
///
/// assert_eq!(analysis.assessment.outcome, Outcome::WhiteWins);
/// assert_eq!(analysis.line, ["Rh8#"]);
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct Prober {
    tablebase: Arc<Tablebase>,
    evaluator: Evaluator,
}

impl Prober {
    /// A prober that holds nothing yet.
    pub fn new(tablebase: Arc<Tablebase>) -> Self {
        Self {
            evaluator: Evaluator::new(tablebase.clone()),
            tablebase,
        }
    }

    /// A position's result, moves and best line, all under its own clock. If those will take long,
    /// `early` hears the outcome as soon as it is known.
    pub fn probe(&self, position: &Chess, early: impl FnOnce(Outcome)) -> Result<Analysis> {
        if self.will_take_long(position) {
            let demands = [Metric::Dtz, Metric::Dtm].map(|metric| demand_for(position, metric));
            self.tablebase.require_room(&demands)?;
            early(self.evaluator.outcome(position, Metric::Dtz)?);
        }

        let assessment = self.assess(position)?;
        let best_play = line::best_play(&self.evaluator, position, assessment)?;
        let moves = ranking::best_first(&self.evaluator, position, best_play.aim)?;

        Ok(Analysis {
            assessment,
            moves: moves
                .into_iter()
                .map(|candidate| candidate.assessed)
                .collect(),
            line: line::in_writing(position, &best_play.moves),
            has_clock: true,
        })
    }

    fn will_take_long(&self, position: &Chess) -> bool {
        position.board().occupied().count() >= FEWEST_SLOW_MEN
            && !self.evaluator.is_ready(position, Metric::Dtm)
    }

    /// Whether a position's outcome, or all that [`Prober::probe`] gives, is likely to need nothing
    /// solved.
    pub fn is_at_hand(&self, position: &Chess, in_full: bool) -> bool {
        let is_ready = |metric| self.evaluator.is_ready(position, metric);
        if !in_full {
            return is_ready(Metric::Outcome);
        }

        let is_drawn = || self.evaluator.outcome(position, Metric::Dtz).ok() == Some(Outcome::Draw);
        is_ready(Metric::Dtz) && (is_ready(Metric::Dtm) || is_drawn())
    }

    /// Solves in few plans what [`Prober::probe`] would solve for some positions one by one.
    pub fn prepare(&self, positions: &[&Chess]) -> Result<()> {
        let values = self.values(positions, Metric::Dtz)?;

        let each = positions.iter().zip(values);
        let decided =
            each.filter_map(|(&position, value)| (value.wdl != Wdl::Draw).then_some(position));
        self.values(&decided.collect::<Vec<_>>(), Metric::Dtm)?;
        Ok(())
    }

    /// The outcome of a position, with no fifty-move rule. No depth is solved.
    pub fn outcome(&self, position: &Chess) -> Result<Outcome> {
        self.evaluator.outcome(position, Metric::Outcome)
    }

    /// The outcome of a position, and how far off it is.
    pub fn assess(&self, position: &Chess) -> Result<Assessment> {
        self.evaluator.assess(position)
    }

    /// The fastest mate against the longest defence, with no fifty-move rule; empty in a draw.
    pub fn best_line(&self, position: &Chess) -> Result<Vec<String>> {
        if self.outcome(position)? == Outcome::Draw {
            return Ok(Vec::new());
        }

        let moves = line::fastest_mate(&self.evaluator, position, |_| Ok(true))?;
        Ok(line::in_writing(position, &moves.unwrap_or_default()))
    }

    /// The value of a position, as the solver gives it.
    pub fn value(&self, position: &Chess, metric: Metric) -> Result<Value> {
        self.evaluator.value(position, metric)
    }

    /// The value of a position, from those after its moves. In a sound table it is the same.
    pub fn search(&self, position: &Chess, metric: Metric) -> Result<Value> {
        self.evaluator.search(position, metric)
    }

    /// The values of many positions, which are solved and read together.
    pub fn values(&self, positions: &[&Chess], metric: Metric) -> Result<Vec<Value>> {
        self.evaluator.values(positions, metric)
    }

    /// The outcomes of many positions.
    pub fn outcomes(&self, positions: &[&Chess]) -> Result<Vec<Outcome>> {
        let values = self.values(positions, Metric::Outcome)?;
        let outcome = |(position, value): (&&Chess, Value)| outcome_for(position.turn(), value.wdl);
        Ok(positions.iter().zip(values).map(outcome).collect())
    }

    /// The values of many rows of one table.
    pub(crate) fn values_in(
        &self,
        material: &Material,
        rows: &[impl Placed],
        metric: Metric,
    ) -> Result<Vec<Value>> {
        let name = TableName {
            material: material.clone(),
            metric,
        };
        self.evaluator.lookup.tables.values_in(name, rows)
    }

    pub(crate) fn values_after_pass(&self, positions: &[&Chess]) -> Result<Vec<Option<Value>>> {
        self.evaluator.values_after_pass(positions)
    }

    pub(crate) fn tablebase(&self) -> &Tablebase {
        &self.tablebase
    }

    /// Reads from these tables from now on. With no cache, they may be nowhere else.
    pub(crate) fn keep_open(&self, tables: impl Iterator<Item = Solution>) {
        for table in tables {
            self.evaluator.lookup.tables.keep(table);
        }
    }
}
