//! The keys of the rows of a batch.

use std::borrow::Cow;

use crate::arrays::{ArrayView, batch, of_ints};
use crate::{Column, Key, RecordBatch, Table};

/// The key columns of a batch.
pub struct Keys<'a> {
    columns: Vec<ArrayView<'a>>,
    row_count: usize,
}

impl<'a> Keys<'a> {
    /// The batch must have all the key columns of the table.
    pub fn of(table: &dyn Table, batch: &'a RecordBatch) -> Self {
        let columns = table.key_columns().into_iter();
        let views = columns.map(|column| ArrayView::of(&batch[column.name.as_str()]));
        Self {
            columns: views.collect(),
            row_count: batch.num_rows(),
        }
    }

    /// The key of one row.
    pub fn at(&self, row: usize) -> Key {
        let columns = self.columns.iter();
        columns.map(|column| column.int(row) as i32).collect()
    }

    /// The key of each row.
    pub fn iter(&self) -> impl Iterator<Item = Key> {
        (0..self.row_count).map(|row| self.at(row))
    }

    /// The column at a place in the key, whose values must each fit a byte.
    pub fn bytes(&self, place: usize) -> Cow<'a, [u8]> {
        match self.columns[place] {
            ArrayView::I8(values) => Cow::Borrowed(bytemuck::cast_slice(values)),
            ArrayView::Bool(truths) => truths.iter().map(u8::from).collect(),
            other => (0..self.row_count)
                .map(|row| other.int(row) as u8)
                .collect(),
        }
    }
}

/// Some keys of a table, as a batch of its key columns.
pub fn key_batch(table: &dyn Table, keys: &[Key]) -> RecordBatch {
    let array = |place: usize, column: &Column| {
        of_ints(&column.kind, keys.iter().map(|key| Some(key[place])))
    };
    let columns = table.key_columns().into_iter().enumerate();
    let named = columns.map(|(place, column)| (column.name.as_str(), array(place, column)));
    batch(keys.len(), named)
}
