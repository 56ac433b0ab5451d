//! Columns that are joined to a table's rows.

use endlab_table::{ArrayRef, BooleanBuffer, Column, RecordBatch, Result};

/// A column that no table has, and that is worked out from a row's others.
pub trait Attachment: Send + Sync {
    /// The column.
    fn column(&self) -> &Column;

    /// The columns that it needs.
    fn inputs(&self) -> Vec<String>;

    /// Does whatever takes long, before any batch is made.
    fn prepare(&self) -> Result<()> {
        Ok(())
    }

    /// What it can tell of rows that lack some of its inputs. That lets a filter on it spare the
    /// solver some slices.
    fn foresee(&self, _partial: &RecordBatch) -> Option<Foreseen> {
        None
    }

    /// Its values in these rows.
    fn array(&self, batch: &RecordBatch) -> ArrayRef;
}

/// What an [`Attachment`] knows of rows that lack some of its inputs.
pub struct Foreseen {
    /// The rows that it knows of.
    pub known: BooleanBuffer,
    /// Its values, which are arbitrary in the other rows.
    pub array: ArrayRef,
}
