//! The rows, weighed and summed by which ideas hold in them.

use std::hash::Hash;

use endlab_table::{Monitor, RecordBatch, arrays};
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::closeness::Closeness;
use crate::error::SearchError;
use crate::list::class::PerClass;
use crate::list::term::TermId;
use crate::random::below;
use crate::row_set::RowSet;
use crate::rows::all_rows::{AllRows, term_columns, term_program};

/// The weight of the rows that a card gets right, less what it pays.
pub type Value = i64;

/// Each takes about 100 bytes, and the search slows with their number.
const MAX_KINDS: usize = 1 << 22;
/// The batches that are counted side by side before the limit is looked at.
const BATCHES_AT_ONCE: usize = 16;

/// A bit for each idea, by its term's number.
pub type Ideas = u128;

/// Rows that no card can tell apart.
#[derive(Clone, Copy)]
pub struct Kind {
    pub ideas: Ideas,
    /// The weight of its rows of each class.
    pub rows: PerClass<Value>,
}

pub struct Kinds {
    pub all: Vec<Kind>,
    /// For each idea, the kinds in which it holds.
    pub holding: Vec<RowSet>,
    /// The weight of all the rows.
    pub rows: Value,
}

/// The rows of a search, with their weights.
pub struct WeighedRows<'a> {
    pub rows: AllRows<'a>,
    /// Without it, all rows weigh the same.
    pub closeness: Option<&'a Closeness>,
    /// The odds with which a row is drawn to stand for the others.
    pub one_row_in: u64,
    pub monitor: &'a dyn Monitor,
}

impl WeighedRows<'_> {
    /// Sums the rows that agree in some ideas, and in the detail that each row of a batch is given.
    pub fn sum_by<Detail: Copy + Ord + Hash + Send>(
        &self,
        ideas: &[TermId],
        details: impl Fn(&RecordBatch) -> Vec<Detail> + Sync,
    ) -> Result<Vec<(Kind, Detail)>, SearchError> {
        let program = term_program(self.rows.vocabulary, ideas.iter().copied());
        let sum_batch = |&index: &usize| {
            let batch = self.drawn_from(index);
            let holding = ideas_of_rows(ideas, &term_columns(&program, &batch), batch.num_rows());
            let details = details(&batch);
            let weights = self.closeness.map(|it| it.weights(&batch));

            let mut sums = FxHashMap::<_, PerClass<Value>>::default();
            for (class, members) in self.rows.by_class(&batch).iter().enumerate() {
                members.for_each(|row| {
                    let sum = &mut sums.entry((holding[row], details[row])).or_default()[class];
                    *sum += weights.as_ref().map_or(1, |weights| weights[row]);
                });
            }
            sums
        };

        let mut all = FxHashMap::<_, PerClass<Value>>::default();
        for batches in Vec::from_iter(0..self.rows.batches.count()).chunks(BATCHES_AT_ONCE) {
            self.monitor.checkpoint();
            let summed: Vec<_> = batches.par_iter().map(sum_batch).collect();

            for (key, more) in summed.into_iter().flatten() {
                let sums = all.entry(key).or_default().iter_mut();
                sums.zip(more).for_each(|(sum, more)| *sum += more);
            }
            if all.len() > MAX_KINDS {
                return Err(SearchError::TooManyKinds { limit: MAX_KINDS });
            }
        }

        let kinds = all
            .into_iter()
            .map(|((ideas, detail), rows)| (Kind { ideas, rows }, detail));
        let mut kinds = Vec::from_iter(kinds);
        kinds.sort_unstable_by_key(|&(kind, detail)| (kind.ideas, detail));
        Ok(kinds)
    }

    fn drawn_from(&self, index: usize) -> RecordBatch {
        let batch = self.rows.batches.batch(index);
        if self.one_row_in == 1 {
            return batch;
        }

        // Each batch has its own seed, so it does not matter which thread gets it.
        let mut random = Rng::with_seed(index as u64);
        let runs = (0..batch.num_rows()).step_by(self.one_row_in as usize);
        let drawn = runs.map(|first| first + below(&mut random, self.one_row_in as usize));
        let drawn = Vec::from_iter(drawn.filter(|&row| row < batch.num_rows()));
        arrays::take(&batch, &drawn)
    }

    /// The kinds that all the ideas tell apart.
    pub fn kinds(&self) -> Result<Kinds, SearchError> {
        let ideas = Vec::from_iter(0..self.rows.vocabulary.terms.len());
        let kinds = self.sum_by(&ideas, |batch| vec![(); batch.num_rows()])?;
        Ok(Kinds::of(
            kinds.into_iter().map(|(kind, ())| kind).collect(),
            ideas.len(),
        ))
    }
}

/// The ideas that hold in each row, given a column for each.
fn ideas_of_rows(ideas: &[TermId], columns: &[Vec<i8>], rows: usize) -> Vec<Ideas> {
    // Loops over bytes are vectorised, and so the bits are first gathered in eights.
    let mut bytes = vec![vec![0_u8; rows]; size_of::<Ideas>()];
    for (idea, column) in ideas.iter().zip(columns) {
        for (byte, &holds) in bytes[idea / 8].iter_mut().zip(column) {
            *byte |= u8::from(holds != 0) << (idea % 8);
        }
    }

    let of_row = |row| Ideas::from_le_bytes(std::array::from_fn(|place| bytes[place][row]));
    (0..rows).map(of_row).collect()
}

impl Kinds {
    fn of(all: Vec<Kind>, idea_count: usize) -> Self {
        let holding = |idea| RowSet::from_members(all.iter().map(|it| it.ideas >> idea & 1 == 1));
        Self {
            holding: (0..idea_count).map(holding).collect(),
            rows: all.iter().flat_map(|kind| kind.rows).sum(),
            all,
        }
    }

    /// At most so many kinds, taken at even steps of weight, which stand for all.
    pub fn thinned(&self, most: usize) -> Self {
        let step = if self.all.len() > most {
            self.rows / most as Value + 1
        } else {
            1
        };
        let mut carried = [step / 2; size_of::<PerClass<u8>>()];

        let thin = |kind: &Kind| {
            let rows = std::array::from_fn(|class| {
                let weight = carried[class] + kind.rows[class];
                carried[class] = weight % step;
                weight - carried[class]
            });
            (rows != PerClass::<Value>::default()).then_some(Kind { rows, ..*kind })
        };
        Self::of(
            self.all.iter().filter_map(thin).collect(),
            self.holding.len(),
        )
    }
}
