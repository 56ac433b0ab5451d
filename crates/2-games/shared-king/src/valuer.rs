//! The values of positions as combinatorial games: canonical forms, with White as Left.

use endlab_cgt::{Game, Games, Heat, OutcomeClass};
use endlab_table::{Outcome, Side};
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::position::Position;

/// Works out the values of one model's positions, and remembers them.
pub struct Valuer {
    model: Model,
    games: Games,
    known: FxHashMap<Position, Game>,
}

/// All that the columns say of a value.
pub struct ValueFacts {
    /// The value in CGSuite's notation.
    pub text: String,
    pub outcome: Outcome,
    pub heat: Heat,
}

impl Valuer {
    pub fn new(model: Model) -> Self {
        Self {
            model,
            games: Games::default(),
            known: FxHashMap::default(),
        }
    }

    /// The value of the whole game, which must not be loopy.
    pub fn value(&mut self, position: Position) -> Game {
        let position = position.simplified(self.model);
        if let Some(&known) = self.known.get(&position) {
            return known;
        }

        let left = self.options(position, Side::White);
        let right = self.options(position, Side::Black);
        let value = self.games.game(left, right);

        self.known.insert(position, value);
        value
    }

    /// The values after a side's moves.
    fn options(&mut self, position: Position, side: Side) -> Vec<Game> {
        let moves = position.moves(self.model, side);
        moves.map(|after| self.value(after)).collect()
    }

    /// The files of a starting position, valued one by one with the kings frozen, and added. A file
    /// with no king is then worth nothing.
    pub fn sum_of_files(&mut self, start: Position) -> Game {
        let white_file = start.king(Side::White);
        let black_file = start.king(Side::Black);
        let white_gap = i64::from(start.gap(white_file));
        let black_gap = i64::from(start.gap(black_file));

        if white_file == black_file {
            // Whoever advances first has the rest of the gap as free moves.
            let left = self.games.integer(white_gap - 1);
            let right = self.games.integer(1 - black_gap);
            return self.games.game(vec![left], vec![right]);
        }

        let white_moves = self.games.integer(white_gap);
        let black_moves = self.games.integer(-black_gap);
        self.games.sum(white_moves, black_moves)
    }

    pub fn facts(&mut self, value: Game) -> ValueFacts {
        ValueFacts {
            text: self.games.text(value),
            outcome: self.outcome_of_value(value),
            heat: self.games.heat(value),
        }
    }

    /// Who wins a position, which must not be loopy.
    pub fn outcome(&mut self, position: Position) -> Outcome {
        let value = self.value(position);
        self.outcome_of_value(value)
    }

    /// Whether a side wins if it is to move.
    pub fn mover_wins(&mut self, position: Position, mover: Side) -> bool {
        let outcome = self.outcome(position);
        outcome == Outcome::FirstWins || outcome == mover.win()
    }

    fn outcome_of_value(&mut self, value: Game) -> Outcome {
        match self.games.outcome(value) {
            OutcomeClass::Left => Outcome::WhiteWins,
            OutcomeClass::Right => Outcome::BlackWins,
            OutcomeClass::First => Outcome::FirstWins,
            OutcomeClass::Second => Outcome::SecondWins,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings;

    /// Plays every line to its end, with no values and no symmetry.
    fn wins_by_search(model: Model, position: Position, mover: Side) -> bool {
        let mut moves = position.moves(model, mover);
        moves.any(|after| !wins_by_search(model, after, mover.other()))
    }

    #[test]
    fn values_name_the_winner_that_a_plain_search_finds() {
        for text in ["files=3,gap=2,spare=2", "files=4,gap=2,spare=1,walk=step"] {
            let model = settings::parse(text).unwrap();
            let mut valuer = Valuer::new(model);

            for start in (0..model.rows()).map(|row| Position::of_row(model, row)) {
                for mover in Side::ALL {
                    assert_eq!(
                        valuer.mover_wins(start, mover),
                        wins_by_search(model, start, mover)
                    );
                }
            }
        }
    }

    #[test]
    fn with_no_spare_move_the_game_is_the_sum_of_its_files() {
        let model = settings::parse("files=3,gap=4,spare=0").unwrap();
        let mut valuer = Valuer::new(model);

        for start in (0..model.rows()).map(|row| Position::of_row(model, row)) {
            assert_eq!(valuer.value(start), valuer.sum_of_files(start));
        }
    }
}
