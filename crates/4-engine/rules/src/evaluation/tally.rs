//! Counts of rows by group, with a sample of the rows.

use std::collections::BTreeMap;

use endlab_table::{Key, Scalar};
use serde::{Deserialize, Serialize};

/// A row of a group.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Example {
    /// A hash of the row's place, by which examples are ordered. A group keeps its lowest, which is
    /// a fair sample whatever the order of merging.
    draw: u64,
    /// The batch that the row is in.
    pub batch: usize,
    pub(crate) row: usize,
    /// The row's key columns.
    pub key: Key,
}

impl Example {
    /// An example without its key, which is read only for the examples that are kept.
    pub(crate) fn at(batch: usize, row: usize) -> Self {
        Self {
            draw: hash_of_place(batch, row),
            batch,
            row,
            key: Key::new(),
        }
    }
}

/// A number that looks random, and is the same on every run.
pub fn hash_of_place(batch: usize, row: usize) -> u64 {
    // Two odd numbers whose bits are well mixed.
    const FIRST_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    const SECOND_FACTOR: u64 = 0xd6e8_feb8_6659_fd93;

    let place = (batch as u64) << 32 | row as u64;
    let mixed = place.wrapping_add(1).wrapping_mul(FIRST_FACTOR);
    (mixed ^ mixed >> 32).wrapping_mul(SECOND_FACTOR)
}

/// One group.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Cell {
    /// How many rows the cell has.
    pub rows: u64,
    /// Some of the cell's rows.
    pub examples: Vec<Example>,
}

impl Cell {
    pub(crate) fn add(&mut self, more: Self) {
        self.rows += more.rows;
        self.examples.extend(more.examples);
    }

    pub(crate) fn keep_examples(&mut self, most: usize) {
        self.examples.sort_unstable();
        self.examples.truncate(most);
    }
}

/// Rows counted by group. It is stored as a list of pairs, since JSON has only texts for keys.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<(Vec<Scalar>, Cell)>", into = "Vec<(Vec<Scalar>, Cell)>")]
pub struct Tally {
    /// The groups that have rows, by the values of their keys.
    pub cells: BTreeMap<Vec<Scalar>, Cell>,
}

impl Tally {
    /// The rows of all groups.
    pub fn rows(&self) -> u64 {
        self.cells.values().map(|cell| cell.rows).sum()
    }

    /// Adds another tally, keeping at most `examples` of each group.
    pub fn merge(&mut self, other: Self, examples: usize) {
        for (key, more) in other.cells {
            let cell = self.cells.entry(key).or_default();
            cell.add(more);
            cell.keep_examples(examples);
        }
    }
}

impl From<Vec<(Vec<Scalar>, Cell)>> for Tally {
    fn from(cells: Vec<(Vec<Scalar>, Cell)>) -> Self {
        Self {
            cells: cells.into_iter().collect(),
        }
    }
}

impl From<Tally> for Vec<(Vec<Scalar>, Cell)> {
    fn from(tally: Tally) -> Self {
        tally.cells.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_row_of(batch: usize) -> Tally {
        let cell = Cell {
            rows: 1,
            examples: vec![Example::at(batch, 0)],
        };
        Tally::from(vec![(vec![Scalar::Null], cell)])
    }

    #[test]
    fn the_order_of_merging_leaves_no_trace() {
        let merged = |batches: [usize; 5]| {
            let mut all = Tally::default();
            for batch in batches {
                all.merge(one_row_of(batch), 2);
            }
            all
        };

        let all = merged([0, 1, 2, 3, 4]);

        assert_eq!(all, merged([3, 4, 1, 0, 2]));
        assert_eq!(all.rows(), 5);
        assert_eq!(all.cells[&vec![Scalar::Null]].examples.len(), 2);
    }

    #[test]
    fn a_tally_is_stored_as_a_list_of_pairs() {
        let stored =
            r#"[[[1,"a"],{"rows":2,"examples":[{"draw":3,"batch":4,"row":5,"key":[6]}]}]]"#;

        let tally: Tally = serde_json::from_str(stored).unwrap();

        assert_eq!(tally.rows(), 2);
        assert_eq!(serde_json::to_string(&tally).unwrap(), stored);
    }
}
