//! The answers for every row of a model. Of the rows that are symmetric to each other, only the
//! first is solved.

use endlab_cgt::Game;
use endlab_table::Outcome;
use rustc_hash::FxHashMap;

use crate::loopy::LoopySolution;
use crate::model::Model;
use crate::position::Position;
use crate::valuer::{ValueFacts, Valuer};

/// One row of the table.
pub struct Row {
    pub start: Position,
    pub answers: Answers,
    /// How many rows are symmetric to this row, itself included.
    pub class_size: i32,
}

/// What solving tells of a starting position.
#[derive(Clone, Copy)]
pub struct Answers {
    pub outcome: Outcome,
    /// The value of the whole game, unless it is loopy.
    pub value: Option<Game>,
    /// The sum of the position's files, with the kings frozen.
    pub sum: Game,
}

/// Every row of one model, solved.
pub struct Solution {
    model: Model,
    symmetry: SymmetryClasses,
    /// One for each class.
    answers: Vec<Answers>,
    /// Facts about each value and sum among the answers. Few values differ, so the facts are not
    /// kept by class.
    facts: FxHashMap<Game, ValueFacts>,
}

impl Solution {
    pub fn of(model: Model) -> Self {
        let symmetry = SymmetryClasses::of(model);
        let starts = symmetry.classes.iter().map(|class| class.start);
        let loopy = model
            .is_loopy()
            .then(|| LoopySolution::of(model, starts.clone()));

        let mut valuer = Valuer::new(model);
        let mut answers = Vec::new();
        let mut facts = FxHashMap::default();

        for start in starts {
            let value = loopy.is_none().then(|| valuer.value(start));
            let sum = valuer.sum_of_files(start);
            for game in [value, Some(sum)].into_iter().flatten() {
                facts.entry(game).or_insert_with(|| valuer.facts(game));
            }

            let outcome = match &loopy {
                Some(loopy) => loopy.outcome(start),
                None => valuer.outcome(start),
            };
            answers.push(Answers {
                outcome,
                value,
                sum,
            });
        }

        Self {
            model,
            symmetry,
            answers,
            facts,
        }
    }

    /// The row with a number.
    pub fn row(&self, row: usize) -> Row {
        let class = self.symmetry.class_of(row);

        Row {
            start: Position::of_row(self.model, row),
            answers: self.answers[class],
            class_size: self.symmetry.classes[class].size,
        }
    }

    /// Whether a row is the first of its class.
    pub fn is_canonical(&self, row: usize) -> bool {
        let class = self.symmetry.class_of(row);
        self.symmetry.classes[class].first_row == row
    }

    /// What is known of a value or a sum from this solution's rows.
    pub fn facts(&self, value: Game) -> &ValueFacts {
        &self.facts[&value]
    }
}

/// The rows of a model, grouped by symmetry.
struct SymmetryClasses {
    classes: Vec<Class>,
    /// An index into `classes` for each row.
    class_of_row: Vec<u32>,
}

/// Rows that are symmetric to each other.
struct Class {
    first_row: usize,
    /// The position of the first row.
    start: Position,
    size: i32,
}

impl SymmetryClasses {
    fn of(model: Model) -> Self {
        let mut classes = Vec::new();
        let mut class_of_row = Vec::with_capacity(model.rows());
        let mut class_of_canonical = FxHashMap::default();

        for row in 0..model.rows() {
            let start = Position::of_row(model, row);

            let class = *class_of_canonical
                .entry(start.canonical(model))
                .or_insert(classes.len());
            if class == classes.len() {
                classes.push(Class {
                    first_row: row,
                    start,
                    size: 0,
                });
            }

            classes[class].size += 1;
            class_of_row.push(class as u32);
        }
        Self {
            classes,
            class_of_row,
        }
    }

    fn class_of(&self, row: usize) -> usize {
        self.class_of_row[row] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings;

    #[test]
    fn the_canonical_rows_stand_for_all_rows() {
        let model = settings::parse("files=3,gap=3,spare=1").unwrap();
        let solution = Solution::of(model);

        let canonical = (0..model.rows()).filter(|&row| solution.is_canonical(row));
        let sizes: Vec<_> = canonical.map(|row| solution.row(row).class_size).collect();

        // With the kings apart, three gaps in order. With them together, one gap and any pair.
        assert_eq!(sizes.len(), 3 * 3 * 3 + 3 * 6);
        assert_eq!(sizes.iter().sum::<i32>(), 3 * 3 * 3 * 9);
    }
}
