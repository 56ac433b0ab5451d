//! What the columns say of positions that need not be rows, such as those after a move.

use endlab_cgt::Game;
use endlab_table::{ArrayRef, Kind, Outcome, arrays};

use crate::columns::Field;
use crate::loopy::LoopySolution;
use crate::model::Model;
use crate::play;
use crate::position::Position;
use crate::valuer::Valuer;

/// Answers for some positions, and for all that play leads to from them.
pub struct Judge<'a> {
    model: Model,
    valuer: &'a mut Valuer,
    loopy: Option<LoopySolution>,
}

impl<'a> Judge<'a> {
    pub fn new(model: Model, valuer: &'a mut Valuer, starts: &[Position]) -> Self {
        let solve = || LoopySolution::of(model, starts.iter().copied());
        Self {
            model,
            valuer,
            loopy: model.is_loopy().then(solve),
        }
    }

    /// One column. Its `kind` must allow a gap of 0.
    pub fn array(&mut self, field: Field, kind: &Kind, positions: &[Position]) -> ArrayRef {
        let each = positions.iter().copied();

        match field {
            Field::Value | Field::SumValue => arrays::of_texts(each.map(|position| {
                let game = self.game(field, position)?;
                Some(self.valuer.facts(game).text)
            })),
            Field::Temperature | Field::Mean => arrays::of_reals(each.map(|position| {
                let game = self.game(Field::Value, position)?;
                let heat = self.valuer.facts(game).heat;
                Some(match field {
                    Field::Mean => heat.mean,
                    _ => heat.temperature,
                })
            })),
            _ => arrays::of_ints(kind, each.map(|position| self.int(field, position))),
        }
    }

    /// The sum of the files, or else the value of the whole, which a loopy game does not have.
    fn game(&mut self, field: Field, position: Position) -> Option<Game> {
        match field {
            Field::SumValue => Some(self.valuer.value(position.frozen())),
            _ => self.loopy.is_none().then(|| self.valuer.value(position)),
        }
    }

    fn int(&mut self, field: Field, position: Position) -> Option<i32> {
        match field {
            Field::Gap(file) => Some(position.gap(file).into()),
            Field::King(side) => Some(position.king(side).number()),
            Field::Outcome => Some(self.outcome(position) as i32),
            Field::SumOutcome => Some(self.valuer.outcome(position.frozen()) as i32),
            Field::Exact => {
                let value = self.game(Field::Value, position)?;
                Some((value == self.game(Field::SumValue, position)?).into())
            }
            Field::LegalMoves => Some(play::plies(self.model, position).count() as i32),
            Field::GoodMoves => {
                let outcome = self.outcome(position);
                let plies = play::plies(self.model, position);
                Some(
                    plies
                        .filter(|ply| self.outcome(ply.after) == outcome)
                        .count() as i32,
                )
            }
            Field::Parameter(parameter) => parameter.value(self.model).map(i32::from),
            Field::Weight => Some(1),
            Field::Value | Field::SumValue | Field::Temperature | Field::Mean => None,
        }
    }

    fn outcome(&mut self, position: Position) -> Outcome {
        match &self.loopy {
            Some(loopy) => loopy.outcome(position),
            None => self.valuer.outcome(position),
        }
    }
}
