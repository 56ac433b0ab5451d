//! Rows as CSV, in the dialect that they came in.

use std::ops::Range;

use arrow_schema::Schema;
use rayon::prelude::*;

use super::cell_text::{CellTexts, Printable};
use crate::error::ExchangeError;
use crate::input::BYTE_ORDER_MARK;
use crate::text::{Form, Layout};

const ROWS_PER_TASK: usize = 4096;
const IN_MEMORY: &str = "writing whole records to memory cannot fail";

/// The formats of lists and of engine tuning are no dialects of CSV, so their rows get the usual one.
fn writer(form: &Form) -> csv::Writer<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    if let Layout::Separated(separator) = form.layout {
        builder.delimiter(separator);
        builder.terminator(if form.has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        });
    }
    builder.from_writer(Vec::new())
}

pub fn header(schema: &Schema, form: &Form) -> Vec<u8> {
    let mut names: Vec<_> = schema
        .fields()
        .iter()
        .map(|field| field.name().as_bytes())
        .collect();
    for (name, written) in names.iter_mut().zip(&form.header) {
        *name = written;
    }

    let mut writer = writer(form);
    writer.write_record(names).expect(IN_MEMORY);
    let has_mark = form.has_byte_order_mark && matches!(form.layout, Layout::Separated(_));
    let mark = if has_mark { BYTE_ORDER_MARK } else { &[] };
    [mark, &writer.into_inner().expect(IN_MEMORY)].concat()
}

/// The text of some rows, in pieces that are made side by side.
pub fn lines(columns: &[Printable], form: &Form) -> Result<Vec<Vec<u8>>, ExchangeError> {
    let row_count = columns[0].array.len();
    let starts = (0..row_count).into_par_iter().step_by(ROWS_PER_TASK);
    starts
        .map(|start| piece(columns, form, start..row_count.min(start + ROWS_PER_TASK)))
        .collect()
}

fn piece(columns: &[Printable], form: &Form, rows: Range<usize>) -> Result<Vec<u8>, ExchangeError> {
    let mut texts = Vec::new();
    for column in columns {
        let data_type = column.field.data_type();
        let takes_comma =
            form.has_decimal_comma && data_type.is_numeric() && !data_type.is_integer();
        texts.push((CellTexts::new(column)?, takes_comma));
    }

    let mut writer = writer(form);
    let mut record = csv::ByteRecord::new();
    for row in rows {
        record.clear();
        for (column, takes_comma) in &mut texts {
            match column.get(row)? {
                number if *takes_comma => {
                    record.push_field(String::from_utf8_lossy(number).replace('.', ",").as_bytes())
                }
                text => record.push_field(text),
            }
        }
        writer.write_byte_record(&record).expect(IN_MEMORY);
    }
    Ok(writer.into_inner().expect(IN_MEMORY))
}
