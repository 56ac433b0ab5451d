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

use endlab_solver::{Demand, Material, Metric, Solution, Value, Wdl};
use endlab_table::{Analysis, Assessment, Outcome, Plan, Result, Verdict};
use shakmaty::{Chess, Position};

use self::evaluator::Evaluator;
pub use self::evaluator::{FIFTY_MOVES, after, outcome_for, result_in_time};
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
    pub fn probe(&self, position: &Chess, early: impl FnOnce(Verdict)) -> Result<Analysis> {
        if self.will_take_long(position) {
            self.tablebase.require_room(&demands_of(position, true))?;
            let by_dtz = self.evaluator.value(position, Metric::Dtz)?;
            early(verdict_of(position, by_dtz));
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

    /// What must be solved for a position's verdict, or for all that [`Prober::probe`] gives. A
    /// position that turns out to be drawn needs less.
    pub fn plan(&self, position: &Chess, in_full: bool) -> Plan {
        self.tablebase.plan(&demands_of(position, in_full))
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
            return is_ready(metric_of_verdict(position));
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

    /// The outcomes of many positions, with and without the fifty-move rule. A depth is solved
    /// only for a position that one side wins, and whose clock runs.
    pub fn verdicts(&self, positions: &[&Chess]) -> Result<Vec<Verdict>> {
        let mut values = self.values(positions, Metric::Outcome)?;

        let may_be_late = |&place: &usize| {
            metric_of_verdict(positions[place]) == Metric::Dtz && values[place].wdl != Wdl::Draw
        };
        let places: Vec<_> = (0..positions.len()).filter(may_be_late).collect();
        let timed: Vec<_> = places.iter().map(|&place| positions[place]).collect();
        for (place, value) in places.into_iter().zip(self.values(&timed, Metric::Dtz)?) {
            values[place] = value;
        }

        let each = positions.iter().zip(values);
        Ok(each
            .map(|(position, value)| verdict_of(position, value))
            .collect())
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

fn metric_of_verdict(position: &Chess) -> Metric {
    match position.halfmoves() {
        0 => Metric::Outcome,
        _ => Metric::Dtz,
    }
}

fn verdict_of(position: &Chess, value: Value) -> Verdict {
    let in_time = result_in_time(value, position.halfmoves());
    Verdict {
        outcome: outcome_for(position.turn(), value.wdl),
        outcome50: outcome_for(position.turn(), in_time),
    }
}

fn demands_of(position: &Chess, in_full: bool) -> Vec<Demand> {
    let metrics = match in_full {
        true => vec![Metric::Dtz, Metric::Dtm],
        false => vec![metric_of_verdict(position)],
    };
    let demand = |metric| demand_for(position, metric);
    metrics.into_iter().map(demand).collect()
}
