//! Whole batches.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{BooleanArray, RecordBatchOptions, UInt64Array};
use arrow_buffer::BooleanBufferBuilder;
use arrow_schema::{Field, Schema};
use arrow_select::filter::filter_record_batch;
use arrow_select::take::take_record_batch;

use crate::{ArrayRef, BooleanBuffer, RecordBatch};

/// A batch of named arrays, each of `rows` values.
pub fn batch<'a>(
    rows: usize,
    columns: impl IntoIterator<Item = (&'a str, ArrayRef)>,
) -> RecordBatch {
    let mut fields = Vec::new();
    let mut arrays = Vec::new();
    for (name, array) in columns {
        fields.push(Field::new(name, array.data_type().clone(), true));
        arrays.push(array);
    }

    // A batch may have rows and no column, when only their number is wanted.
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    RecordBatch::try_new_with_options(Arc::new(Schema::new(fields)), arrays, &options)
        .expect("the arrays are of one length")
}

/// The named arrays of a batch.
pub fn columns(batch: &RecordBatch) -> impl Iterator<Item = (&str, ArrayRef)> {
    let fields = batch.schema_ref().fields().iter();
    let names = fields.map(|field| field.name().as_str());
    names.zip(batch.columns().iter().cloned())
}

/// A batch with one more column, at its end.
pub fn with_column(rows: &RecordBatch, name: &str, array: ArrayRef) -> RecordBatch {
    batch(rows.num_rows(), columns(rows).chain([(name, array)]))
}

/// The rows in some ranges, which rise and do not overlap.
pub fn filter(batch: &RecordBatch, ranges: &[Range<usize>]) -> RecordBatch {
    let mut is_kept = BooleanBufferBuilder::new(batch.num_rows());
    for range in ranges {
        is_kept.append_n(range.start - is_kept.len(), false);
        is_kept.append_n(range.len(), true);
    }
    is_kept.append_n(batch.num_rows() - is_kept.len(), false);

    only(batch, &is_kept.finish())
}

/// The rows whose bit is set.
pub fn only(batch: &RecordBatch, is_kept: &BooleanBuffer) -> RecordBatch {
    filter_record_batch(batch, &BooleanArray::new(is_kept.clone(), None))
        .expect("the mask is as long as the batch")
}

/// Some rows of a batch that has a column, in any order and any number of times.
pub fn take(batch: &RecordBatch, rows: &[usize]) -> RecordBatch {
    let rows = UInt64Array::from_iter_values(rows.iter().map(|&row| row as u64));
    take_record_batch(batch, &rows).expect("the rows are within the batch")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;
    use crate::arrays::of_ints;

    fn numbers(values: &[i32]) -> RecordBatch {
        let array = of_ints(&Kind::Int(0, 9), values.iter().copied().map(Some));
        batch(values.len(), [("n", array)])
    }

    #[test]
    fn rows_are_kept_by_range_or_taken_by_number() {
        let all = numbers(&[0, 1, 2, 3, 4, 5]);

        assert_eq!(filter(&all, &[1..3, 4..5]), numbers(&[1, 2, 4]));
        assert_eq!(filter(&all, &[]), numbers(&[]));
        assert_eq!(take(&all, &[5, 0, 5]), numbers(&[5, 0, 5]));
    }
}
