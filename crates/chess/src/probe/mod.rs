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

use endlab_solver::{Metric, Value, Wdl};
use endlab_table::{Analysis, Assessment, Move};
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Position};

use self::evaluator::Evaluator;
pub use self::evaluator::{after, outcome_for};
use crate::tablebase::Tablebase;

/// Looks positions up, solving or reading only the slices that they are in.
///
/// A position must be legal and have few enough men, as those from `parse_fen` do.
///
/// ```
/// use std::sync::Arc;
///
/// use endlab_chess::{Prober, Tablebase, parse_fen};
/// use endlab_table::Outcome;
///
/// let prober = Prober::new(&Tablebase::new(None, Arc::new(())));
/// let analysis = prober.probe(&parse_fen("k7/8/1K6/8/8/8/8/7R w")?);
///
/// assert_eq!(analysis.assessment.outcome, Outcome::WhiteWins);
/// assert_eq!(analysis.line, ["Rh8#"]);
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct Prober {
    evaluator: Evaluator,
}

impl Prober {
    /// A prober that holds nothing yet.
    pub fn new(tablebase: &Tablebase) -> Self {
        Self {
            evaluator: Evaluator::new(tablebase),
        }
    }

    /// A position's result, moves and best line, all under its own clock.
    pub fn probe(&self, position: &Chess) -> Analysis {
        let assessment = self.assess(position);
        let best_play = line::best_play(&self.evaluator, position, assessment);
        let moves = ranking::best_first(&self.evaluator, position, best_play.aim);

        Analysis {
            assessment,
            moves: moves
                .into_iter()
                .map(|candidate| candidate.assessed)
                .collect(),
            line: line::in_writing(position, &best_play.moves),
            has_clock: true,
        }
    }

    /// The outcome of a position, and how far off it is.
    pub fn assess(&self, position: &Chess) -> Assessment {
        self.evaluator.assess(position)
    }

    /// The fastest mate against the longest defence, with no fifty-move rule; empty in a draw.
    pub fn best_line(&self, position: &Chess) -> Vec<String> {
        if self.value(position, Metric::Dtz).wdl == Wdl::Draw {
            return Vec::new();
        }

        let moves = line::fastest_mate(&self.evaluator, position, |_| true);
        line::in_writing(position, &moves.unwrap_or_default())
    }

    /// The moves and their outcomes, for which no depth is solved.
    pub fn moves(&self, position: &Chess) -> Vec<Move> {
        let moves = position.legal_moves();
        moves
            .iter()
            .map(|&step| self.describe(position, step))
            .collect()
    }

    /// The value of a position, as the solver gives it.
    pub fn value(&self, position: &Chess, metric: Metric) -> Value {
        self.evaluator.value(position, metric)
    }

    /// The value of a position, from those after its moves. In a sound table it is the same.
    pub fn search(&self, position: &Chess, metric: Metric) -> Value {
        self.evaluator.search(position, metric)
    }

    fn describe(&self, position: &Chess, step: shakmaty::Move) -> Move {
        let to = step.to();
        let from = step.from().unwrap_or(to);
        let value = self
            .evaluator
            .value_of_move(position, step, Metric::Outcome);

        Move {
            name: SanPlus::from_move(position.clone(), step).to_string(),
            man: step.role().of(position.turn()).char(),
            files: i32::from(to.file()) - i32::from(from.file()),
            ranks: i32::from(to.rank()) - i32::from(from.rank()),
            outcome: outcome_for(position.turn(), value.wdl),
        }
    }
}
