//! Rows as a list of positions, in the form that they came in and without their answers.

use std::ops::Range;

use arrow_schema::Schema;

use super::cell_text::{CellTexts, Printable};
use super::csv_text;
use crate::error::ExchangeError;
use crate::text::{FEN, Form, Layout};

/// The columns that a list holds, and their form. Of a table, that is the FEN alone.
pub fn columns_and_form(schema: &Schema, form: &Form) -> Option<(Range<usize>, Form)> {
    let is_table = form.layout == Layout::Lines
        || matches!(form.layout, Layout::Separated(_)) && !form.header.is_empty();
    if !is_table {
        return Some((0..form.own_columns, form.clone()));
    }

    let fen = form.fen_column.or_else(|| schema.index_of(FEN).ok())?;
    let has_crlf = form.has_crlf && form.layout == Layout::Lines;
    Some((
        fen..fen + 1,
        Form {
            has_crlf,
            ..Form::default()
        },
    ))
}

pub fn header(form: &Form) -> Vec<u8> {
    let names: Vec<_> = form.header.iter().map(Vec::as_slice).collect();
    if names.is_empty() {
        Vec::new()
    } else {
        record(&names, form)
    }
}

pub fn lines(columns: &[Printable], form: &Form) -> Result<Vec<u8>, ExchangeError> {
    if let Layout::Separated(_) = form.layout {
        return Ok(csv_text::lines(columns, form)?.concat());
    }

    let mut texts: Vec<_> = columns
        .iter()
        .map(CellTexts::new)
        .collect::<Result<_, _>>()?;
    let mut text = Vec::new();
    for row in 0..columns[0].array.len() {
        let cells: Vec<_> = texts
            .iter_mut()
            .map(|column| column.get(row))
            .collect::<Result<_, _>>()?;
        text.extend(record(&cells, form));
    }
    Ok(text)
}

/// The text of one row, with its line end.
fn record(cells: &[&[u8]], form: &Form) -> Vec<u8> {
    let line_end: &[u8] = if form.has_crlf { b"\r\n" } else { b"\n" };
    let mut text = Vec::new();

    match &form.layout {
        Layout::Keyed(keys) => {
            for (key, cell) in keys.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
                text.extend([key, &b" "[..], cell, line_end].concat());
            }
            text.push(b'e');
        }
        Layout::Words { bracketed, .. } => {
            text.extend(cells[0]);
            for (&is_bracketed, cell) in bracketed
                .iter()
                .zip(&cells[1..])
                .filter(|(_, cell)| !cell.is_empty())
            {
                let (open, close): (&[u8], &[u8]) = if is_bracketed {
                    (b" [", b"]")
                } else {
                    (b" ", b"")
                };
                text.extend([open, cell, close].concat());
            }
        }
        _ => text = cells.join(&b" | "[..]),
    }
    text.extend(line_end);
    text
}
