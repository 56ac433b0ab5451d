//! Canonical forms, with White as Left.

use endlab_cgt::{Game, Games, OutcomeClass};
use endlab_table::Outcome;
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::position::{BLACK, Position, WHITE};

pub struct Values {
    model: Model,
    pub games: Games,
    known: FxHashMap<Position, Game>,
}

impl Values {
    pub fn new(model: Model) -> Self {
        Self {
            model,
            games: Games::default(),
            known: FxHashMap::default(),
        }
    }

    /// The value of the whole game, which must have a limit on spare moves.
    pub fn of(&mut self, position: Position) -> Game {
        let (model, position) = (self.model, position.simplified(self.model));
        if let Some(&known) = self.known.get(&position) {
            return known;
        }
        let [left, right] = [WHITE, BLACK].map(|side| {
            position
                .moves(model, side)
                .map(|after| self.of(after))
                .collect()
        });
        let value = self.games.game(left, right);
        self.known.insert(position, value);
        value
    }

    /// The files of a starting position, priced one by one with the kings frozen, and added.
    pub fn sum_of(&mut self, position: Position) -> Game {
        let [white, black] = position
            .kings
            .map(|king| i64::from(position.files[usize::from(king)].gap()));
        if position.kings[WHITE] != position.kings[BLACK] {
            let prices = [white, -black].map(|moves| self.games.integer(moves));
            return self.games.sum(prices[0], prices[1]);
        }
        let [left, right] = [white - 1, 1 - black].map(|moves| vec![self.games.integer(moves)]);
        self.games.game(left, right)
    }

    pub fn outcome(&mut self, value: Game) -> Outcome {
        match self.games.outcome(value) {
            OutcomeClass::Left => Outcome::WhiteWins,
            OutcomeClass::Right => Outcome::BlackWins,
            OutcomeClass::First => Outcome::FirstWins,
            OutcomeClass::Second => Outcome::SecondWins,
        }
    }

    /// Whether a side wins if it is to move.
    pub fn mover_wins(&mut self, position: Position, side: usize) -> bool {
        let value = self.of(position);
        [Outcome::FirstWins, Outcome::win_for(side == WHITE)].contains(&self.outcome(value))
    }
}
