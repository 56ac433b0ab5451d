//! All the rows of a search: counting them, drawing from them, and working out their terms.

use bytemuck::cast;
use endlab_rules::{Outputs, Program, Sampling};
use endlab_simd::{Isa, Simd, Vector, dispatch};
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{ArrayRef, OUTCOME, Outcome, RecordBatch};
use fastrand::Rng;
use rayon::prelude::*;

use crate::goal::Goal;
use crate::list::class::{Class, PerClass};
use crate::list::condition::TermColumn;
use crate::list::term::TermId;
use crate::row_set::{RowIndex, RowSet, WORD};
use crate::rows::sample::SampleRow;
use crate::vocabulary::admission::Vocabulary;

/// The rows to search on. A search reads each batch many times, from several threads.
pub trait Batches: Sync {
    /// How many batches there are.
    fn count(&self) -> usize;
    /// A batch with `outcome` and the [`Vocabulary::inputs`].
    fn batch(&self, index: usize) -> RecordBatch;
}

/// The program that works out some terms.
pub fn term_program(vocabulary: &Vocabulary, terms: impl Iterator<Item = TermId>) -> Program {
    let expressions = terms.map(|term| vocabulary.terms[term].expression.clone());
    vocabulary.scope.program(Outputs {
        columns: expressions.collect(),
        ..Outputs::default()
    })
}

/// A column for each term of a [`term_program`].
pub fn term_columns(program: &Program, batch: &RecordBatch) -> Vec<TermColumn> {
    let arrays = program.evaluate(batch, Sampling::NONE).columns;
    arrays.iter().map(padded_bytes).collect()
}

fn padded_bytes(array: &ArrayRef) -> Vec<i8> {
    let rows = array.len();
    let mut bytes = match ArrayView::of(array) {
        ArrayView::I8(values) => values.to_vec(),
        wider => (0..rows).map(|row| wider.int(row) as i8).collect(),
    };
    bytes.resize(rows.next_multiple_of(WORD), 0);
    bytes
}

/// The rows whose byte is `value`. Rows of padding may be among them.
#[inline(always)]
fn rows_equal_to<V: Vector>(_: Simd<V>, bytes: &[i8], value: i8) -> RowSet {
    let negative = V::load(&cast([-value; WORD]));
    let chunks = bytes.as_chunks::<WORD>().0;

    let mut words = vec![0; chunks.len()];
    for (word, &chunk) in words.iter_mut().zip(chunks) {
        *word = V::load(&cast(chunk)).add_bytes(negative).zero_bytes();
    }
    RowSet::from_words(words)
}

/// The batches, seen as terms and classes.
pub struct AllRows<'a> {
    pub batches: &'a dyn Batches,
    pub vocabulary: &'a Vocabulary,
    /// The class of each outcome, by the outcome's code.
    class_of_outcome: [Class; Outcome::ALL.len()],
    every_term: Program,
}

impl<'a> AllRows<'a> {
    pub fn new(batches: &'a dyn Batches, vocabulary: &'a Vocabulary, goal: &Goal) -> Self {
        Self {
            batches,
            vocabulary,
            class_of_outcome: Outcome::ALL.map(|outcome| goal.class_of(outcome)),
            every_term: term_program(vocabulary, 0..vocabulary.terms.len()),
        }
    }

    /// How many rows each class has.
    pub fn count(&self) -> PerClass<u64> {
        let count_in = |index| {
            let by_class = self.by_class(&self.batches.batch(index));
            by_class.map(|rows| rows.count() as u64)
        };
        let add = |a: PerClass<u64>, b: PerClass<u64>| std::array::from_fn(|i| a[i] + b[i]);

        let indices = (0..self.batches.count()).into_par_iter();
        indices.map(count_in).reduce(PerClass::default, add)
    }

    /// Draws each row with the chance that its class has.
    pub fn draw(&self, chances: PerClass<f64>) -> Vec<SampleRow> {
        let draw_from = |index| {
            let batch = self.batches.batch(index);
            // Each batch has its own seed, so it does not matter which thread gets it.
            let mut random = Rng::with_seed(index as u64);

            let mut drawn = Vec::new();
            for (rows, chance) in self.by_class(&batch).iter().zip(chances) {
                rows.for_each(|row| {
                    if random.f64() < chance {
                        drawn.push(row);
                    }
                });
            }
            self.sample_rows(&batch, &drawn)
        };

        let indices = (0..self.batches.count()).into_par_iter();
        indices.flat_map_iter(draw_from).collect()
    }

    /// Every term of a batch.
    fn term_columns(&self, batch: &RecordBatch) -> Vec<TermColumn> {
        term_columns(&self.every_term, batch)
    }

    /// A batch's rows of each class.
    pub fn by_class(&self, batch: &RecordBatch) -> PerClass<RowSet> {
        let codes = padded_bytes(&batch[OUTCOME]);
        let all = RowSet::all(batch.num_rows());

        let mut by_class = Class::all().map(|_| RowSet::none(batch.num_rows()));
        for (code, class) in (0..).zip(self.class_of_outcome) {
            let mut with_outcome = dispatch!(Isa::current(), rows_equal_to(&codes, code));
            with_outcome.keep(&all);
            by_class[class.index()] = by_class[class.index()].or(&with_outcome);
        }
        by_class
    }

    /// Some rows of a batch, with all their terms worked out.
    pub fn sample_rows(&self, batch: &RecordBatch, rows: &[RowIndex]) -> Vec<SampleRow> {
        let taken = arrays::take(batch, rows);
        let columns = self.term_columns(&taken);
        let outcomes = ArrayView::of(&taken[OUTCOME]);

        let sample_row = |row| SampleRow {
            values: columns.iter().map(|column| column[row]).collect(),
            class: self.class_of_outcome[outcomes.int(row) as usize],
        };
        (0..rows.len()).map(sample_row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toy::{self, Toy, X, Y};

    #[test]
    fn rows_are_counted_and_drawn_by_their_class() {
        let table = Toy::white_wins_if(|row| row.x == row.y);
        let vocabulary = toy::vocabulary();
        let all_rows = AllRows::new(&table, &vocabulary, &Goal::default());

        let wins = all_rows.draw([1.0, 0.0, 0.0, 0.0, 0.0]);

        assert_eq!(all_rows.count(), [16, 112, 0, 0, 0]);
        assert_eq!(wins.len(), 16);
        assert!(wins.iter().all(|row| row.values[X] == row.values[Y]));
    }
}
