//! Rows as CSV.

use std::ops::Range;

use arrow_array::ArrayRef;
use arrow_schema::Schema;
use rayon::prelude::*;

use super::cell_text::{CellTexts, in_utc};
use crate::error::ExchangeError;

const ROWS_PER_TASK: usize = 4096;
const IN_MEMORY: &str = "writing whole records to memory cannot fail";

pub fn header(schema: &Schema) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = schema.fields().iter().map(|field| field.name());

    writer.write_record(names).expect(IN_MEMORY);
    writer.into_inner().expect(IN_MEMORY)
}

/// The text of some rows, in pieces that are made side by side.
pub fn lines(schema: &Schema, columns: &[ArrayRef]) -> Result<Vec<Vec<u8>>, ExchangeError> {
    let each = schema.fields().iter().zip(columns);
    let columns: Vec<_> = each
        .map(|(field, array)| in_utc(field, array))
        .collect::<Result<_, _>>()?;

    let row_count = columns[0].len();
    let starts = (0..row_count).into_par_iter().step_by(ROWS_PER_TASK);
    starts
        .map(|start| {
            piece(
                schema,
                &columns,
                start..row_count.min(start + ROWS_PER_TASK),
            )
        })
        .collect()
}

fn piece(
    schema: &Schema,
    columns: &[ArrayRef],
    rows: Range<usize>,
) -> Result<Vec<u8>, ExchangeError> {
    let mut texts = Vec::new();
    for (field, array) in schema.fields().iter().zip(columns) {
        texts.push(CellTexts::new(field, array)?);
    }

    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut record = csv::ByteRecord::new();
    for row in rows {
        record.clear();
        for column in &mut texts {
            record.push_field(column.get(row)?);
        }
        writer.write_byte_record(&record).expect(IN_MEMORY);
    }
    Ok(writer.into_inner().expect(IN_MEMORY))
}
