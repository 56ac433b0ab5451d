//! All the rows of a search: drawing from them, and checking a list on every one.

use endlab_rules::{Outputs, Program, Sampling};
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{Outcome, RecordBatch};
use fastrand::Rng;
use rayon::prelude::*;

use crate::bits::Bits;
use crate::goal::{CLASSES, Goal};
use crate::list::{Class, Condition, Form, List, Test};
use crate::random::{pick, shuffled};
use crate::sample::Row;
use crate::vocabulary::Vocabulary;

/// The rows whose terms are worked out together, few enough to stay in cache.
const PIECE: usize = 1 << 14;
/// A check visits this many batches side by side, and then stops if it has found enough.
const WINDOW: usize = 8;
const ENOUGH: usize = 96;

/// The rows to search on.
pub trait Batches: Sync {
    /// How many batches there are.
    fn count(&self) -> usize;
    /// A batch with `outcome` and the [`Vocabulary::inputs`].
    fn batch(&self, index: usize) -> RecordBatch;
}

pub struct Positions<'a> {
    batches: &'a dyn Batches,
    vocabulary: &'a Vocabulary,
    /// By outcome.
    classes: [Class; CLASSES],
    every_term: Program,
}

/// Rows that a list gets wrong, and the work that it took to find them.
pub struct Counterexamples {
    pub rows: Vec<Row>,
    pub work: u64,
}

fn program(vocabulary: &Vocabulary, terms: impl Iterator<Item = usize>) -> Program {
    let columns = terms
        .map(|term| vocabulary.terms[term].expression.clone())
        .collect();
    vocabulary.scope.program(Outputs {
        columns,
        ..Outputs::default()
    })
}

/// The program's columns as bytes, padded to a multiple of 64.
fn evaluate(program: &Program, batch: &RecordBatch) -> Vec<Vec<i8>> {
    let arrays = program
        .evaluate(
            batch,
            Sampling {
                batch: 0,
                scan_rows: 0,
            },
        )
        .columns;
    arrays
        .iter()
        .map(|array| bytes(ArrayView::of(array), batch.num_rows()))
        .collect()
}

fn bytes(values: ArrayView, rows: usize) -> Vec<i8> {
    let mut bytes = match values {
        ArrayView::I8(values) => values.to_vec(),
        _ => (0..rows).map(|row| values.int(row) as i8).collect(),
    };
    bytes.resize(rows.next_multiple_of(64), 0);
    bytes
}

impl<'a> Positions<'a> {
    pub fn new(batches: &'a dyn Batches, vocabulary: &'a Vocabulary, goal: &Goal) -> Self {
        let classes = Outcome::ALL.map(|outcome| goal.class_of(outcome));
        Self {
            batches,
            vocabulary,
            classes,
            every_term: program(vocabulary, 0..vocabulary.terms.len()),
        }
    }

    fn classes_of(&self, batch: &RecordBatch) -> [Bits; CLASSES] {
        let outcomes = [
            bytes(ArrayView::of(&batch["outcome"]), batch.num_rows()),
            vec![0; batch.num_rows().next_multiple_of(64)],
        ];
        let all = Bits::full(batch.num_rows());
        let mut classes: [_; CLASSES] = std::array::from_fn(|_| all.without(&all));
        for (code, &class) in (0..).zip(&self.classes) {
            let is_outcome = Condition {
                form: Form([0, 2, 2]),
                test: Test::Equal,
                bound: code,
            };
            classes[usize::from(class)] =
                classes[usize::from(class)].or(&is_outcome.truths(&outcomes).and(&all));
        }
        classes
    }

    fn take(&self, batch: &RecordBatch, rows: &[usize]) -> Vec<Row> {
        let columns = self.vocabulary.columns.iter().filter_map(|column| {
            let array = batch.column_by_name(&column.name)?;
            Some((
                column.name.as_str(),
                arrays::take(array, &column.kind, rows.iter().copied().map(Some)),
            ))
        });
        let taken = arrays::batch(rows.len(), columns);
        let (terms, outcomes) = (
            evaluate(&self.every_term, &taken),
            ArrayView::of(&taken["outcome"]),
        );
        let row = |row| Row {
            terms: terms.iter().map(|term| term[row]).collect(),
            class: self.classes[outcomes.int(row) as usize],
        };
        (0..rows.len()).map(row).collect()
    }

    /// The rows of each class.
    pub fn count(&self) -> [u64; CLASSES] {
        let count = |index| {
            self.classes_of(&self.batches.batch(index))
                .map(|rows| rows.count() as u64)
        };
        let add =
            |a: [u64; CLASSES], b: [u64; CLASSES]| std::array::from_fn(|class| a[class] + b[class]);
        (0..self.batches.count())
            .into_par_iter()
            .map(count)
            .reduce(Default::default, add)
    }

    /// Each row with the chance that its class has.
    pub fn draw(&self, chances: [f64; CLASSES]) -> Vec<Row> {
        let draw = |index| {
            let (batch, mut random, mut drawn) = (
                self.batches.batch(index),
                Rng::with_seed(index as u64),
                Vec::new(),
            );
            for (rows, chance) in self.classes_of(&batch).iter().zip(chances) {
                rows.each(|row| drawn.extend((random.f64() < chance).then_some(row)));
            }
            self.take(&batch, &drawn)
        };
        (0..self.batches.count())
            .into_par_iter()
            .flat_map_iter(draw)
            .collect()
    }

    /// Some of the rows, of the classes that matter, that a list gets wrong. None means that there are none.
    pub fn check(
        &self,
        list: &List,
        matters: impl Fn(Class) -> bool + Sync,
        random: &mut Rng,
    ) -> Counterexamples {
        let used: Vec<_> = [0].into_iter().chain(list.terms()).collect();
        let program = program(self.vocabulary, used.iter().copied());
        let wrong_in = |piece: &RecordBatch| {
            let mut columns = vec![Vec::new(); self.vocabulary.terms.len()];
            used.iter()
                .zip(evaluate(&program, piece))
                .for_each(|(&term, values)| columns[term] = values);
            let (all, classes) = (Bits::full(piece.num_rows()), self.classes_of(piece));
            let mut right = classes[usize::from(list.otherwise)].clone();
            for rule in list.rules.iter().rev() {
                let fires = rule
                    .conditions
                    .iter()
                    .fold(all.clone(), |fires, condition| {
                        fires.and(&condition.truths(&columns))
                    });
                right = fires.select(&classes[usize::from(rule.class)], &right);
            }
            (0..)
                .zip(&classes)
                .filter(|&(class, _)| !matters(class))
                .fold(all.without(&right), |wrong, (_, rows)| wrong.without(rows))
        };
        let (seed, quota) = (
            random.u64(..),
            ENOUGH.div_ceil(self.batches.count().min(WINDOW / 2)),
        );
        let check = |&index: &usize| {
            let (batch, mut wrong) = (self.batches.batch(index), Vec::new());
            for start in (0..batch.num_rows()).step_by(PIECE) {
                wrong_in(&batch.slice(start, PIECE.min(batch.num_rows() - start)))
                    .each(|row| wrong.push(start + row));
            }
            let mut random = Rng::with_seed(seed ^ index as u64);
            let chosen: Vec<_> = (0..quota.min(wrong.len()))
                .map(|_| wrong.swap_remove(pick(&mut random, wrong.len())))
                .collect();
            (
                batch.num_rows(),
                if chosen.is_empty() {
                    Vec::new()
                } else {
                    self.take(&batch, &chosen)
                },
            )
        };
        let mut found = Counterexamples {
            rows: Vec::new(),
            work: 0,
        };
        for window in shuffled(random, self.batches.count()).chunks(WINDOW) {
            for (visited, rows) in window.par_iter().map(check).collect::<Vec<_>>() {
                found.work += (visited * (8 + 2 * used.len() + list.conditions().count())) as u64
                    / 10
                    + 100_000;
                found.rows.extend(rows);
            }
            if found.rows.len() >= ENOUGH / 2 {
                break;
            }
        }
        found
    }
}
