//! Best play: the order of a position's moves, and the line that follows from it.
//!
//! The tables hold the distance to mate with no fifty-move rule, and the distance to the next reset of the clock. Best
//! play under a clock takes the fastest mate where that stays in time, and until then heads for a reset.

use std::cmp::Reverse;

use endlab_solver::{Metric, Wdl};
use endlab_table::{Analysis, AssessedMove, Assessment, Outcome};
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, Color, Move, Position};

use crate::probe::{FIFTY_MOVES, Prober, after};

/// What the winner hurries towards, and the loser puts off.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Mate,
    /// A capture or a pawn move, because the fastest mate would be too late.
    Reset,
}

/// A legal move, and what is known of it.
struct Candidate {
    step: Move,
    probed: AssessedMove,
}

impl Candidate {
    /// A key that is least for the best move.
    fn rank(&self, mover: Color, aim: Aim) -> impl Ord + use<> {
        let Assessment {
            outcome,
            outcome50,
            dtm,
            dtz,
        } = self.probed.after;
        let own_win = Outcome::win_for(mover.is_white());
        let harm = |outcome| (outcome != own_win, outcome != Outcome::Draw);
        let delay = |plies: Option<u32>| {
            let plies = i64::from(plies.unwrap_or(0));
            if outcome == own_win { plies } else { -plies }
        };

        // After a reset, `dtz` already counts towards the next one.
        let counts_dtz = aim == Aim::Reset && outcome50 != Outcome::Draw && !self.step.is_zeroing();
        let to_reset = dtz.filter(|_| counts_dtz);

        (
            harm(outcome50),
            harm(outcome),
            delay(to_reset),
            delay(dtm),
            self.probed.san.clone(),
        )
    }
}

impl Prober {
    /// A position's result, moves and best line.
    pub fn probe(&self, position: &Chess) -> Analysis {
        let verdict = self.verdict(position);

        let (aim, line) = if verdict.outcome == Outcome::Draw {
            (Aim::Mate, Vec::new())
        } else if verdict.outcome50 == Outcome::Draw {
            (Aim::Mate, self.line_until_the_clock_runs_out(position))
        } else if let Some(line) = self.fastest_mate_in_time(position) {
            (Aim::Mate, line)
        } else {
            (Aim::Reset, self.mate_by_way_of_resets(position))
        };

        let moves = self
            .ranked_moves(position, aim)
            .into_iter()
            .map(|candidate| candidate.probed)
            .collect();
        Analysis {
            assessment: verdict,
            has_clock: true,
            moves,
            line: in_writing(position, &line),
        }
    }

    /// The fastest mate against the longest defence, with no fifty-move rule; empty in a draw.
    pub fn best_line(&self, position: &Chess) -> Vec<String> {
        if self.value(position, Metric::Dtz).wdl == Wdl::Draw {
            return Vec::new();
        }
        in_writing(
            position,
            &self.fastest_mate(position, |_| true).unwrap_or_default(),
        )
    }

    /// The fastest mate against the longest defence, unless it must pass through a position that is not allowed.
    fn fastest_mate(
        &self,
        position: &Chess,
        is_allowed: impl Fn(&Chess) -> bool,
    ) -> Option<Vec<Move>> {
        let mut position = position.clone();
        let mut line = Vec::new();

        while !position.is_checkmate() {
            let value = self.value(&position, Metric::Dtm);

            // A move within the table is tried first, so that a line opens no table that it need not.
            let mut moves = position.legal_moves();
            moves.sort_by_key(|step| {
                (
                    step.is_capture(),
                    step.promotion().map(Reverse),
                    step.from(),
                    step.to(),
                )
            });
            let best = moves.into_iter().find(|&step| {
                self.value_of_move(&position, step, Metric::Dtm) == value
                    && is_allowed(&after(&position, step))
            })?;

            position.play_unchecked(best);
            line.push(best);
        }
        Some(line)
    }

    fn fastest_mate_in_time(&self, position: &Chess) -> Option<Vec<Move>> {
        self.fastest_mate(position, |position| {
            // A mate that is near enough needs no table of `dtz`.
            let dtm = self.value(position, Metric::Dtm).mark;
            position.halfmoves().saturating_add(dtm) <= FIFTY_MOVES || self.is_won_in_time(position)
        })
    }

    /// For a position that is won in time. Every move brings a reset nearer, so the line cannot go round in circles.
    fn mate_by_way_of_resets(&self, position: &Chess) -> Vec<Move> {
        let mut position = position.clone();
        let mut line = Vec::new();

        while let Some(best) = self.best_move(&position, Aim::Reset) {
            position.play_unchecked(best);
            line.push(best);

            if let Some(rest) = self.fastest_mate_in_time(&position) {
                line.extend(rest);
                break;
            }
        }
        line
    }

    /// For a win that the rule turns into a draw: one side goes for mate, and the other holds out.
    fn line_until_the_clock_runs_out(&self, position: &Chess) -> Vec<Move> {
        let mut position = position.clone();
        let mut line = Vec::new();

        while position.halfmoves() < FIFTY_MOVES
            && let Some(best) = self.best_move(&position, Aim::Mate)
        {
            position.play_unchecked(best);
            line.push(best);
        }
        line
    }

    fn best_move(&self, position: &Chess, aim: Aim) -> Option<Move> {
        self.ranked_moves(position, aim)
            .first()
            .map(|candidate| candidate.step)
    }

    fn ranked_moves(&self, position: &Chess, aim: Aim) -> Vec<Candidate> {
        let candidate = |step: Move| {
            let probed = AssessedMove {
                san: SanPlus::from_move(position.clone(), step).to_string(),
                uci: Some(step.to_uci(CastlingMode::Standard).to_string()),
                after: self.verdict(&after(position, step)),
            };
            Candidate { step, probed }
        };

        let mut candidates: Vec<_> = position.legal_moves().into_iter().map(candidate).collect();
        candidates.sort_by_cached_key(|candidate| candidate.rank(position.turn(), aim));
        candidates
    }
}

fn in_writing(start: &Chess, line: &[Move]) -> Vec<String> {
    let mut position = start.clone();
    line.iter()
        .map(|&step| SanPlus::from_move_and_play_unchecked(&mut position, step).to_string())
        .collect()
}
