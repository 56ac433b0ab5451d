//! The answers for every row of a model.

use endlab_cgt::{Game, Heat};
use endlab_table::Outcome;
use rustc_hash::FxHashMap;

use crate::loopy::Graph;
use crate::model::Model;
use crate::position::Position;
use crate::values::Values;

/// A value, and what follows from it.
pub struct Described {
    pub text: String,
    pub outcome: Outcome,
    pub heat: Heat,
}

/// The rows that are symmetric to each other.
pub struct Class {
    pub first_row: usize,
    pub rows: i32,
    pub outcome: Outcome,
    /// None with unlimited spare moves.
    pub value: Option<Game>,
    pub sum: Game,
}

pub struct Solution {
    class_of_row: Vec<u32>,
    classes: Vec<Class>,
    pub described: FxHashMap<Game, Described>,
}

impl Solution {
    pub fn of(model: Model) -> Self {
        let (mut numbers, mut firsts) = (FxHashMap::default(), Vec::new());
        let classify = |row| {
            let position = Position::start(model, &Position::key_of_row(model, row));
            let number = *numbers
                .entry(position.symmetry_class(model))
                .or_insert_with(|| {
                    firsts.push((position, row, 0));
                    firsts.len() - 1
                });
            firsts[number].2 += 1;
            number as u32
        };
        let class_of_row = (0..model.rows()).map(classify).collect();
        let graph = model
            .spare
            .is_none()
            .then(|| Graph::solve(model, firsts.iter().map(|first| first.0)));
        let (mut values, mut described) = (Values::new(model), FxHashMap::default());
        let solve = |(position, first_row, rows)| {
            let (value, sum) = (
                model.spare.map(|_| values.of(position)),
                values.sum_of(position),
            );
            for game in value.into_iter().chain([sum]) {
                described.entry(game).or_insert_with(|| Described {
                    text: values.games.text(game),
                    outcome: values.outcome(game),
                    heat: values.games.heat(game),
                });
            }
            let outcome = graph.as_ref().map_or_else(
                || described[&value.unwrap_or(sum)].outcome,
                |graph| graph.outcome(position),
            );
            Class {
                first_row,
                rows,
                outcome,
                value,
                sum,
            }
        };
        let classes = firsts.into_iter().map(solve).collect();
        Self {
            class_of_row,
            classes,
            described,
        }
    }

    pub fn class(&self, row: usize) -> &Class {
        &self.classes[self.class_of_row[row] as usize]
    }
}
