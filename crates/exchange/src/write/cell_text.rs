//! The values of any column as text.

use std::fmt::Write;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, StringArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, Field};

use crate::error::ExchangeError;
use crate::text_kind::TextKind;

/// With one of these first, a spreadsheet takes a cell for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// One column. NULL is no text.
pub struct CellTexts<'a> {
    name: &'a str,
    values: Values<'a>,
    buffer: String,
}

enum Values<'a> {
    Bytes(&'a BinaryArray),
    Texts(&'a StringArray),
    Untrusted(&'a StringArray),
    Other(ArrayFormatter<'a>),
}

/// The same values with any time in UTC, since a zone's name takes a database to read.
pub fn in_utc(field: &Field, array: &ArrayRef) -> Result<ArrayRef, ExchangeError> {
    let &DataType::Timestamp(unit, Some(_)) = array.data_type() else {
        return Ok(array.clone());
    };

    let in_utc = DataType::Timestamp(unit, Some("+00:00".into()));
    arrow_cast::cast(array, &in_utc).map_err(no_text(field.name()))
}

impl<'a> CellTexts<'a> {
    /// `array` is as [`in_utc`] gives it.
    pub fn new(field: &'a Field, array: &'a ArrayRef) -> Result<Self, ExchangeError> {
        let values = match (TextKind::of(field), array.data_type()) {
            (Some(TextKind::Cells), _) => Values::Bytes(array.as_binary()),
            (Some(TextKind::Untrusted), _) => Values::Untrusted(array.as_string()),
            (None, DataType::Utf8) => Values::Texts(array.as_string()),
            (None, _) => {
                let formatter = ArrayFormatter::try_new(array, &FormatOptions::new());
                Values::Other(formatter.map_err(no_text(field.name()))?)
            }
        };

        Ok(Self {
            name: field.name(),
            values,
            buffer: String::new(),
        })
    }

    #[inline]
    pub fn get(&mut self, row: usize) -> Result<&[u8], ExchangeError> {
        let text_in = |texts: &'a StringArray| match texts.is_valid(row) {
            true => texts.value(row),
            false => "",
        };

        self.buffer.clear();
        match &self.values {
            Values::Bytes(cells) => return Ok(cells.value(row)),
            Values::Texts(texts) => return Ok(text_in(texts).as_bytes()),
            Values::Untrusted(texts) => {
                let text = text_in(texts);
                let is_formula = text.trim_start_matches(' ').starts_with(FORMULA_STARTS);
                let guard = if is_formula { "'" } else { "" };
                _ = write!(self.buffer, "{guard}{text}");
            }
            Values::Other(formatter) => {
                let written = formatter.value(row).write(&mut self.buffer);
                written.map_err(no_text(self.name))?;
            }
        }
        Ok(self.buffer.as_bytes())
    }
}

fn no_text(column: &str) -> impl FnOnce(ArrowError) -> ExchangeError + '_ {
    move |reason| ExchangeError::NoTextForColumn {
        column: column.to_owned(),
        reason: reason.to_string(),
    }
}
