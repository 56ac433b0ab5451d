//! The truth about one position and its moves.
//!
//! Each module builds on the one below it:
//!
//! | Module | Gives |
//! |---|---|
//! | [`mod@line`] | Best play to the end of the game |
//! | [`ranking`] | A position's moves, best first |
//! | [`traps`] | The drawing moves after which an opponent is likeliest to lose |
//! | [`player`], [`habits`], [`fitted_odds`] | The chance that a master plays each move |
//! | [`prober`] | The value of any legal position, with en passant and the clock |
//! | [`open_tables`] | The tables, and the values that they store |

mod fitted_odds;
mod habits;
mod line;
mod open_tables;
mod player;
mod prober;
mod ranking;
mod traps;

use endlab_solver::{Demand, Metric, Value, Wdl};
use endlab_table::{Analysis, Plan, Result, Verdict};
use shakmaty::{Chess, EnPassantMode, Position};

pub use self::habits::{Habit, Habits};
pub use self::line::in_writing;
use self::open_tables::demand_for;
pub use self::player::{Choice, blunder_share, difficulty};
use self::prober::verdict_of;
pub use self::prober::{FIFTY_MOVES, Prober, after, outcome_for, result_in_time};

/// With fewer men, the depths follow the outcome within a second.
const FEWEST_SLOW_MEN: usize = 5;

impl Prober {
    /// A position's result, moves and best line, all under its own clock. If those will take long,
    /// `early` hears the outcome as soon as it is known.
    pub fn probe(&self, position: &Chess, early: impl FnOnce(Verdict)) -> Result<Analysis> {
        if self.will_take_long(position) {
            self.tablebase().require_room(&demands_of(position, true))?;
            let by_dtz = self.value(position, Metric::Dtz)?;
            early(verdict_of(position, by_dtz));
        }

        let assessment = self.assess(position)?;
        let best_play = line::best_play(self, position, assessment)?;
        let mut moves = ranking::best_first(self, position, best_play.aim)?;
        ranking::put_traps_first(&mut moves, &best_play.traps);

        Ok(Analysis {
            assessment,
            moves: moves.into_iter().map(|it| it.assessed).collect(),
            line: line::in_writing(position, &best_play.moves),
            has_clock: true,
            has_depths: true,
        })
    }

    /// What must be solved for a position's verdict, or for all that [`Prober::probe`] gives. A
    /// position that turns out to be drawn needs less.
    pub fn plan(&self, position: &Chess, in_full: bool) -> Plan {
        self.tablebase().plan(&demands_of(position, in_full))
    }

    fn will_take_long(&self, position: &Chess) -> bool {
        position.board().occupied().count() >= FEWEST_SLOW_MEN
            && !self.tables.is_ready(position, Metric::Dtm)
    }

    /// Whether a position's outcome, or all that [`Prober::probe`] gives, is likely to need nothing
    /// solved.
    pub fn is_at_hand(&self, position: &Chess, in_full: bool) -> bool {
        let is_ready = |metric| self.tables.is_ready(position, metric);
        if !in_full {
            return is_ready(metric_of_verdict(position));
        }

        let is_drawn = || {
            self.value(position, Metric::Dtz)
                .is_ok_and(|it| it.wdl == Wdl::Draw)
        };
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

    /// The fastest mate against the longest defence, with no fifty-move rule; empty in a draw.
    pub fn best_line(&self, position: &Chess) -> Result<Vec<String>> {
        if self.value(position, Metric::Outcome)?.wdl == Wdl::Draw {
            return Ok(Vec::new());
        }

        let moves = line::fastest_mate(self, position, |_| Ok(true))?;
        Ok(line::in_writing(position, &moves.unwrap_or_default()))
    }

    /// What [`Prober::verdicts`] gives for one position, if that takes only a read or two.
    pub fn held_verdict(&self, position: &Chess) -> Option<Verdict> {
        if position.ep_square(EnPassantMode::Legal).is_some() {
            return None;
        }
        let mut value = self.tables.held_value(position, Metric::Outcome)?;
        if needs_depth(position, value) {
            value = self.tables.held_value(position, Metric::Dtz)?;
        }
        Some(verdict_of(position, value))
    }

    /// The outcomes of many positions, with and without the fifty-move rule. A depth is solved
    /// only for a position that one side wins, and whose clock runs.
    pub fn verdicts(&self, positions: &[&Chess]) -> Result<Vec<Verdict>> {
        let mut values = self.values(positions, Metric::Outcome)?;

        let may_be_late = |&place: &usize| needs_depth(positions[place], values[place]);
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
}

/// Whether the clock may spoil a position's outcome.
fn needs_depth(position: &Chess, outcome: Value) -> bool {
    metric_of_verdict(position) == Metric::Dtz && outcome.wdl != Wdl::Draw
}

fn metric_of_verdict(position: &Chess) -> Metric {
    match position.halfmoves() {
        0 => Metric::Outcome,
        _ => Metric::Dtz,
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
