//! The keys of the rows of a batch.

use crate::arrays::ArrayView;
use crate::{Key, RecordBatch, Table};

/// The key columns of a batch.
pub struct Keys<'a>(Vec<ArrayView<'a>>);

impl<'a> Keys<'a> {
    /// The batch must have all the key columns of the table.
    pub fn of(table: &dyn Table, batch: &'a RecordBatch) -> Self {
        let columns = table.key_columns().into_iter();
        let views = columns.map(|column| ArrayView::of(&batch[column.name.as_str()]));
        Self(views.collect())
    }

    /// The key of one row.
    pub fn at(&self, row: usize) -> Key {
        self.0.iter().map(|column| column.int(row) as i32).collect()
    }
}
