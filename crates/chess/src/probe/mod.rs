//! The truth about one position and its moves.
//!
//! Each module builds on the one below it:
//!
//! | Module | Gives |
//! |---|---|
//! | [`mod@line`] | Best play to the end of the game |
//! | [`ranking`] | A position's moves, best first |
//! | [`evaluator`] | The value of any legal position, with en passant and the clock |
//! | [`lookup`] | The value that a table stores |

mod evaluator;
mod line;
mod lookup;
mod ranking;

use std::sync::Arc;

use endlab_solver::{Metric, Value};
use endlab_table::{Analysis, Assessment, Move, Outcome, Result};
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Position};

use self::evaluator::Evaluator;
pub use self::evaluator::{after, outcome_for};
use self::lookup::demand_for;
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

    /// The moves and their outcomes, for which no depth is solved.
    pub fn moves(&self, position: &Chess) -> Result<Vec<Move>> {
        let moves = position.legal_moves();
        moves
            .iter()
            .map(|&step| self.describe(position, step))
            .collect()
    }

    /// The value of a position, as the solver gives it.
    pub fn value(&self, position: &Chess, metric: Metric) -> Result<Value> {
        self.evaluator.value(position, metric)
    }

    /// The value of a position, from those after its moves. In a sound table it is the same.
    pub fn search(&self, position: &Chess, metric: Metric) -> Result<Value> {
        self.evaluator.search(position, metric)
    }

    fn describe(&self, position: &Chess, step: shakmaty::Move) -> Result<Move> {
        let to = step.to();
        let from = step.from().unwrap_or(to);
        let value = self
            .evaluator
            .value_of_move(position, step, Metric::Outcome)?;

        Ok(Move {
            name: SanPlus::from_move(position.clone(), step).to_string(),
            man: step.role().of(position.turn()).char(),
            files: i32::from(to.file()) - i32::from(from.file()),
            ranks: i32::from(to.rank()) - i32::from(from.rank()),
            outcome: outcome_for(position.turn(), value.wdl),
        })
    }
}
