//! The value of any legal position or move, with what the tables leave out: the right to take en
//! passant, and the clock.

use std::sync::Arc;

use endlab_solver::{Metric, PackedValue, Value, Wdl};
use endlab_table::{Assessment, Outcome, Result, Verdict};
use shakmaty::{Chess, Color, EnPassantMode, Move, Position};

use super::open_tables::OpenTables;
use crate::boards::Positions;
use crate::tablebase::Tablebase;

/// The half-move clock at which a game is drawn.
pub const FIFTY_MOVES: u32 = 100;

/// Counts as the length of a result that the fifty-move rule spoils: longer than any depth.
const SPOILT_PLIES: i64 = 1 << 16;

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
/// assert_eq!(analysis.assessment.verdict.outcome(), Some(Outcome::WhiteWins));
/// assert_eq!(analysis.line, ["Rh8#"]);
/// # Ok::<(), endlab_table::Error>(())
/// ```
pub struct Prober {
    pub(crate) tables: OpenTables,
}

impl Prober {
    /// A prober that holds nothing yet.
    pub fn new(tablebase: Arc<Tablebase>) -> Self {
        Self {
            tables: OpenTables::new(tablebase),
        }
    }

    pub(crate) fn tablebase(&self) -> &Tablebase {
        &self.tables.tablebase
    }

    /// The value of a position for the side to move.
    pub fn value(&self, position: &Chess, metric: Metric) -> Result<Value> {
        // No stored position has the right to take en passant.
        if position.ep_square(EnPassantMode::Legal).is_some() {
            self.search(position, metric)
        } else {
            self.tables.value(position, metric)
        }
    }

    /// The values of many positions, which are solved and read together.
    pub fn values(&self, positions: &[&Chess], metric: Metric) -> Result<Vec<Value>> {
        let values = self.values_in_bulk(&Positions::of(positions), metric)?;
        Ok(values.into_iter().map(PackedValue::unpacked).collect())
    }

    /// The value of each row.
    pub(crate) fn values_in_bulk(
        &self,
        positions: &Positions,
        metric: Metric,
    ) -> Result<Vec<PackedValue>> {
        let boards = Vec::from_iter(positions.parts.iter().map(|part| &part.boards));
        let mut values = positions.gather(self.tables.values(&boards, metric)?);

        for (row, position) in &positions.with_rights {
            values[*row] = self.search(position, metric)?.into();
        }
        Ok(values)
    }

    /// The value of a position's best move, or else of its mate or stalemate. In a sound table
    /// that is the position's own value.
    pub fn search(&self, position: &Chess, metric: Metric) -> Result<Value> {
        let mut values = Vec::new();
        for step in position.legal_moves() {
            values.push(self.value_of_move(position, step, metric)?);
        }
        let best = values
            .into_iter()
            .max_by_key(|&value| appeal(value, metric));

        let wdl = if position.is_check() {
            Wdl::Loss
        } else {
            Wdl::Draw
        };
        Ok(best.unwrap_or(Value { wdl, mark: 0 }))
    }

    /// The value that a position would have if this were its only move.
    pub(super) fn value_of_move(
        &self,
        position: &Chess,
        step: Move,
        metric: Metric,
    ) -> Result<Value> {
        let for_opponent = self.value(&after(position, step), metric)?;
        let wdl = match for_opponent.wdl {
            Wdl::Win => Wdl::Loss,
            Wdl::Loss => Wdl::Win,
            Wdl::Draw => return Ok(for_opponent),
        };

        let mark = match metric.depth(for_opponent.mark) {
            Some(_) if ends_the_count(step, metric) => metric.mark(1),
            Some(plies) => metric.mark(plies + 1),
            // The mark only says whether the fifty-move rule spoils the result.
            None => for_opponent.mark,
        };
        Ok(Value { wdl, mark })
    }

    /// The outcome of a position, and how far off it is.
    pub fn assess(&self, position: &Chess) -> Result<Assessment> {
        let by_dtz = self.value(position, Metric::Dtz)?;
        let verdict = verdict_of(position, by_dtz);

        let dtm = (by_dtz.wdl != Wdl::Draw).then(|| self.plies_to_mate(position));
        let dtz = Metric::Dtz.depth(by_dtz.mark);
        Ok(Assessment {
            verdict,
            dtm: dtm.transpose()?,
            dtz: dtz.filter(|_| verdict.outcome50() != Some(Outcome::Draw)),
        })
    }

    /// The plies to mate in a position that one side wins, with no fifty-move rule.
    pub(super) fn plies_to_mate(&self, position: &Chess) -> Result<u32> {
        Ok(self.value(position, Metric::Dtm)?.mark)
    }

    /// Whether one side wins under the fifty-move rule, from the position's own clock.
    pub(super) fn is_won_in_time(&self, position: &Chess) -> Result<bool> {
        let by_dtz = self.value(position, Metric::Dtz)?;
        Ok(result_in_time(by_dtz, position.halfmoves()) != Wdl::Draw)
    }
}

/// The result under the fifty-move rule. The value is by `Metric::Dtz`; with a fresh clock, one by
/// `Metric::Outcome` will do.
#[inline]
pub fn result_in_time(value: Value, clock: u32) -> Wdl {
    let is_in_time = match Metric::Dtz.depth(value.mark) {
        // Mate ends the game whatever the clock says.
        Some(0) => true,
        Some(plies) => clock.saturating_add(plies) <= FIFTY_MOVES,
        None => false,
    };
    if is_in_time { value.wdl } else { Wdl::Draw }
}

/// The outcomes of a position, given a value that [`result_in_time`] takes.
pub fn verdict_of(position: &Chess, value: Value) -> Verdict {
    let in_time = result_in_time(value, position.halfmoves());
    let [outcome, outcome50] = [value.wdl, in_time].map(|wdl| outcome_for(position.turn(), wdl));
    Verdict::exactly(outcome, outcome50)
}

/// How much the mover likes a value. The greater is the better: the better result, and then the
/// sooner win or the slower loss.
fn appeal(Value { wdl, mark }: Value, metric: Metric) -> (Wdl, i64) {
    let plies = match metric.depth(mark) {
        Some(plies) => i64::from(plies),
        None => i64::from(mark) * SPOILT_PLIES,
    };
    (wdl, if wdl == Wdl::Win { -plies } else { plies })
}

/// Whether a move is the very event that a metric counts the plies to.
fn ends_the_count(step: Move, metric: Metric) -> bool {
    match metric {
        Metric::Dtz => step.is_zeroing(),
        Metric::Dtc => step.is_capture() || step.is_promotion(),
        _ => false,
    }
}

/// Whether so many more plies can be played with no reset of the clock.
pub fn clock_allows(position: &Chess, plies: u32) -> bool {
    position.halfmoves().saturating_add(plies) <= FIFTY_MOVES
}

/// The outcome that a result for the side to move stands for.
pub fn outcome_for(turn: Color, wdl: Wdl) -> Outcome {
    match wdl {
        Wdl::Win => Outcome::win_for(turn.is_white()),
        Wdl::Draw => Outcome::Draw,
        Wdl::Loss => Outcome::win_for(turn.is_black()),
    }
}

/// The position after a legal move.
pub fn after(position: &Chess, step: Move) -> Chess {
    let mut after = position.clone();
    after.play_unchecked(step);
    after
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mover_hurries_a_win_and_puts_off_a_loss() {
        let in_plies = |plies| Metric::Dtz.mark(plies);
        let spoilt = 1;

        let worst_first = [
            (Wdl::Loss, in_plies(2)),
            (Wdl::Loss, in_plies(100)),
            (Wdl::Loss, spoilt),
            (Wdl::Draw, 0),
            (Wdl::Win, spoilt),
            (Wdl::Win, in_plies(99)),
            (Wdl::Win, in_plies(1)),
        ];
        let appeals = worst_first.map(|(wdl, mark)| appeal(Value { wdl, mark }, Metric::Dtz));

        assert!(appeals.is_sorted_by(|worse, better| worse < better));
    }
}
