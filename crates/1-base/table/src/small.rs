//! The scan of any table that is small enough to be solved whole and listed row by row.

use std::ops::Range;
use std::sync::Arc;

use crate::{ArrayRef, Column, RecordBatch, Request, Result, Scan, Table, arrays};

/// A table that numbers the placements of its men, some of which are rows.
pub trait SmallTable: Table + 'static {
    /// What the table knows of one row.
    type Row;

    /// The placements of one batch.
    const BATCH: usize;

    /// How many placements the table has, legal or not.
    fn placements(&self) -> usize;

    /// Solves the whole table, unless that is done.
    fn solve(&self);

    /// The rows among some placements.
    fn rows(&self, placements: Range<usize>, canonical: bool) -> Vec<Self::Row>;

    /// The values of one column in some rows.
    fn array(&self, column: &Column, rows: &[Self::Row], canonical: bool) -> ArrayRef;
}

/// What [`Table::scan`] gives for a small table.
pub fn scan<T: SmallTable>(table: Arc<T>, request: &Request) -> Result<Box<dyn Scan>> {
    let mut columns = Vec::new();
    for name in request.columns {
        columns.push(table.require_column(name)?.clone());
    }

    Ok(Box::new(SmallScan {
        table,
        columns,
        canonical: request.canonical,
    }))
}

struct SmallScan<T> {
    table: Arc<T>,
    columns: Vec<Column>,
    canonical: bool,
}

impl<T: SmallTable> SmallScan<T> {
    fn placements_of(&self, batch: usize) -> Range<usize> {
        let start = batch * T::BATCH;
        start..self.table.placements().min(start + T::BATCH)
    }
}

impl<T: SmallTable> Scan for SmallScan<T> {
    fn sizes(&self) -> Vec<usize> {
        let batches = 0..self.table.placements().div_ceil(T::BATCH);
        batches
            .map(|batch| self.placements_of(batch).len())
            .collect()
    }

    fn solve(&mut self, _batches: &[usize]) -> Result<()> {
        self.table.solve();
        Ok(())
    }

    fn batch(&self, index: usize) -> Result<RecordBatch> {
        let rows = self.table.rows(self.placements_of(index), self.canonical);

        let columns = self.columns.iter().map(|column| {
            let array = self.table.array(column, &rows, self.canonical);
            (column.name.as_str(), array)
        });
        Ok(arrays::batch(rows.len(), columns))
    }
}
