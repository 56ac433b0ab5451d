//! How often games reached each row, as a column.

use std::iter::repeat_n;
use std::sync::Arc;

use endlab_games::{Occurrences, PackedKey};
use endlab_table::arrays::{self, ArrayView};
use endlab_table::{ArrayRef, Column, Kind, RecordBatch, Role};
use rustc_hash::FxHashSet;

use super::attachment::{Attachment, Foreseen};

pub const OCCURRENCES: &str = "occurrences";
const MEANING: &str = "How often games reached this position, its mirror images or its \
    colour-swapped twin; 0 unless the row is canonical";

pub struct OccurrenceColumn {
    column: Column,
    key_names: Vec<String>,
    occurrences: Arc<Occurrences>,
}

impl OccurrenceColumn {
    pub fn new(key_names: Vec<String>, occurrences: Arc<Occurrences>) -> Self {
        let most = occurrences.counts.values().copied().max().unwrap_or(1);
        let kind = Kind::Int(0, i64::try_from(most).unwrap_or(i64::MAX));

        Self {
            column: Column::new(OCCURRENCES, kind, Role::Detail, MEANING),
            key_names,
            occurrences,
        }
    }

    /// Each row's key. A column that the batch lacks counts as zero.
    fn packed_keys(&self, batch: &RecordBatch) -> Vec<PackedKey> {
        let mut keys = vec![PackedKey::default(); batch.num_rows()];

        for name in &self.key_names {
            let values = batch.column_by_name(name).map(|array| ArrayView::of(array));
            for (row, key) in keys.iter_mut().enumerate() {
                *key = key.push(values.map_or(0, |values| values.int(row) as i32));
            }
        }
        keys
    }
}

impl Attachment for OccurrenceColumn {
    fn column(&self) -> &Column {
        &self.column
    }

    fn inputs(&self) -> Vec<String> {
        self.key_names.clone()
    }

    /// A row has none if no row that occurred agrees with it in the columns at hand.
    fn foresee(&self, partial: &RecordBatch) -> Option<Foreseen> {
        let is_at_hand = |name: &String| partial.column_by_name(name).is_some();
        let at_hand: Vec<_> = self.key_names.iter().map(is_at_hand).collect();

        let occurred = self.occurrences.counts.keys();
        let occurred: FxHashSet<_> = occurred.map(|key| key.only(&at_hand)).collect();

        let keys = self.packed_keys(partial);
        Some(Foreseen {
            known: keys.iter().map(|key| !occurred.contains(key)).collect(),
            array: arrays::of_ints(&self.column.kind, repeat_n(Some(0), keys.len())),
        })
    }

    fn array(&self, batch: &RecordBatch) -> ArrayRef {
        let count_of = |key| {
            self.occurrences
                .counts
                .get(&key)
                .map_or(0, |&count| count as i64)
        };
        let counts = self.packed_keys(batch).into_iter().map(count_of);
        arrays::of_ints(&self.column.kind, counts.map(Some))
    }
}
