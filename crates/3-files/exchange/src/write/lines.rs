//! Rows as lines of text, in the form that they came in: CSV, or a list without its answers.

use std::ops::Range;

use arrow_array::ArrayRef;
use arrow_schema::{FieldRef, Schema};
use csv::ByteRecord;
use rayon::prelude::*;

use super::cell_text::{CellTexts, Printable};
use crate::error::ExchangeError;
use crate::input::BYTE_ORDER_MARK;
use crate::text::{FEN, Form, Layout};

const ROWS_PER_TASK: usize = 4096;

/// Which columns are written, and how.
pub struct Lines {
    columns: Range<usize>,
    form: Form,
}

impl Lines {
    /// All the columns, as CSV.
    pub fn csv(schema: &Schema, mut form: Form) -> Self {
        // Lists and the formats of engine tuning are no dialects of CSV, so they get the usual one.
        if !matches!(form.layout, Layout::Separated(_)) {
            form.layout = Layout::Separated(b',');
            form.has_crlf = false;
            form.has_byte_order_mark = false;
        }

        for field in schema.fields().iter().skip(form.header.len()) {
            form.header.push(field.name().clone().into_bytes());
        }
        let columns = 0..schema.fields().len();
        Self { columns, form }
    }

    /// The columns that a list has. Of a table, that is the FEN alone.
    pub fn list(schema: &Schema, mut form: Form) -> Option<Self> {
        let is_table = matches!(form.layout, Layout::Separated(_)) && !form.header.is_empty();
        let mut columns = 0..form.own_columns;

        if is_table || form.layout == Layout::Lines {
            let fen = form.fen_column.or_else(|| schema.index_of(FEN).ok())?;
            columns = fen..fen + 1;
            form.layout = Layout::Lines;
            form.has_crlf &= !is_table;
            form.header.clear();
        }
        form.has_byte_order_mark = false;
        Some(Self { columns, form })
    }

    /// What comes before the rows.
    pub fn header(&self) -> Vec<u8> {
        let mut text = Vec::new();
        if self.form.has_byte_order_mark {
            text.extend(BYTE_ORDER_MARK);
        }
        if !self.form.header.is_empty() {
            self.push_record(&mut text, &self.form.header.iter().collect());
        }
        text
    }

    /// The text of some rows, in pieces that are made side by side.
    pub fn pieces(
        &self,
        fields: &[FieldRef],
        arrays: &[ArrayRef],
    ) -> Result<Vec<Vec<u8>>, ExchangeError> {
        let columns = Printable::all(&fields[self.columns.clone()], &arrays[self.columns.clone()])?;
        let row_count = arrays[0].len();

        let piece_at = |start| self.piece(&columns, start..row_count.min(start + ROWS_PER_TASK));
        let starts = (0..row_count).into_par_iter().step_by(ROWS_PER_TASK);
        starts.map(piece_at).collect()
    }

    fn piece(&self, columns: &[Printable], rows: Range<usize>) -> Result<Vec<u8>, ExchangeError> {
        let mut texts = Vec::new();
        for column in columns {
            let data_type = column.field.data_type();
            let has_fractions = data_type.is_numeric() && !data_type.is_integer();
            let takes_comma = has_fractions && self.form.has_decimal_comma;
            texts.push((CellTexts::new(column)?, takes_comma));
        }

        let mut text = Vec::new();
        let mut record = ByteRecord::new();
        for row in rows {
            record.clear();
            for (column, takes_comma) in &mut texts {
                match column.get(row)? {
                    number if *takes_comma => {
                        let number = String::from_utf8_lossy(number).replace('.', ",");
                        record.push_field(number.as_bytes())
                    }
                    cell => record.push_field(cell),
                }
            }
            self.push_record(&mut text, &record);
        }
        Ok(text)
    }

    /// Appends one row, with its line end.
    fn push_record(&self, text: &mut Vec<u8>, cells: &ByteRecord) {
        let line_end: &[u8] = if self.form.has_crlf { b"\r\n" } else { b"\n" };

        match &self.form.layout {
            // A blank line would be no row.
            Layout::Separated(_) if cells.len() == 1 && cells[0].is_empty() => text.extend(b"\"\""),
            &Layout::Separated(separator) => {
                for cell in cells {
                    push_csv_cell(text, cell, separator);
                    text.push(separator);
                }
                text.pop();
            }
            Layout::Keyed(keys) => {
                for (key, cell) in keys.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
                    text.extend([key, &b" "[..], cell, line_end].concat());
                }
                text.push(b'e');
            }
            Layout::Words { bracketed, .. } => {
                text.extend(&cells[0]);
                for (is_bracketed, cell) in bracketed.iter().zip(cells.iter().skip(1)) {
                    match is_bracketed {
                        _ if cell.is_empty() => {}
                        true => text.extend([b" [", cell, b"]"].concat()),
                        false => text.extend([b" ", cell].concat()),
                    }
                }
            }
            Layout::Lines | Layout::Bars => text.extend(Vec::from_iter(cells).join(&b" | "[..])),
        }
        text.extend(line_end);
    }
}

/// Appends a cell of CSV, in quotes if it needs them.
fn push_csv_cell(text: &mut Vec<u8>, cell: &[u8], separator: u8) {
    // Every byte is looked at, with no early end, so that the loop is vectorised.
    let needs_quotes =
        |&byte: &u8| (byte == separator) | (byte == b'"') | (byte == b'\r') | (byte == b'\n');
    if !cell
        .iter()
        .fold(false, |any, byte| any | needs_quotes(byte))
    {
        return text.extend_from_slice(cell);
    }

    for between_quotes in cell.split(|&byte| byte == b'"') {
        text.push(b'"');
        text.extend_from_slice(between_quotes);
        text.push(b'"');
    }
}
