//! The values of any column as text.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, StringArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};

use crate::error::ExchangeError;
use crate::parquet_types::{Use, plain_column};
use crate::text::TextKind;

/// With one of these first, a spreadsheet takes a cell for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
static JSON_OPTIONS: LazyLock<EncoderOptions> =
    LazyLock::new(|| EncoderOptions::default().with_explicit_nulls(true));

/// A column in a type that has a text.
pub struct Printable {
    pub field: FieldRef,
    pub array: ArrayRef,
}

impl Printable {
    pub fn all(fields: &[FieldRef], arrays: &[ArrayRef]) -> Result<Vec<Self>, ExchangeError> {
        let printable = |(field, array): (&FieldRef, _)| {
            let (plain, mut pieces) =
                plain_column(field, &[array], Use::Text).map_err(no_text(field))?;
            Ok(Self {
                field: Arc::new(plain),
                array: pieces.remove(0),
            })
        };
        fields.iter().zip(arrays).map(printable).collect()
    }
}

/// The texts of one column. NULL is no text.
pub struct CellTexts<'a> {
    field: &'a Field,
    values: Values<'a>,
    text: String,
    json: Vec<u8>,
}

enum Values<'a> {
    Bytes(&'a BinaryArray),
    Texts(&'a StringArray),
    Untrusted(&'a StringArray),
    /// Lists and structs, as JSON.
    Nested(NullableEncoder<'a>),
    Other(ArrayFormatter<'a>),
}

impl<'a> CellTexts<'a> {
    pub fn new(Printable { field, array }: &'a Printable) -> Result<Self, ExchangeError> {
        // JSON has no form for a map whose keys are not text.
        let is_nested = array.data_type().is_nested();
        let encoder = is_nested.then(|| make_encoder(field, array, &JSON_OPTIONS));

        let values = match (TextKind::of(field), encoder) {
            (Some(TextKind::Cells), _) => Values::Bytes(array.as_binary()),
            (Some(TextKind::Untrusted), _) => Values::Untrusted(array.as_string()),
            (_, Some(Ok(encoder))) => Values::Nested(encoder),
            _ if *array.data_type() == DataType::Utf8 => Values::Texts(array.as_string()),
            _ => {
                let formatter = ArrayFormatter::try_new(array, &FormatOptions::new());
                Values::Other(formatter.map_err(no_text(field))?)
            }
        };

        Ok(Self {
            field,
            values,
            text: String::new(),
            json: Vec::new(),
        })
    }

    /// Whether the texts are JSON.
    pub fn are_json(&self) -> bool {
        matches!(self.values, Values::Nested(_))
    }

    #[inline]
    pub fn get(&mut self, row: usize) -> Result<&[u8], ExchangeError> {
        let text_in = |texts: &'a StringArray| match texts.is_valid(row) {
            true => texts.value(row),
            false => "",
        };

        self.text.clear();
        match &mut self.values {
            Values::Bytes(cells) => return Ok(cells.value(row)),
            Values::Texts(texts) => return Ok(text_in(texts).as_bytes()),
            Values::Untrusted(texts) => {
                let text = text_in(texts);
                let is_formula = text.trim_start_matches(' ').starts_with(FORMULA_STARTS);
                if !is_formula {
                    return Ok(text.as_bytes());
                }
                _ = write!(self.text, "'{text}");
            }
            Values::Nested(encoder) if encoder.is_null(row) => {}
            Values::Nested(encoder) => {
                self.json.clear();
                encoder.encode(row, &mut self.json);
                return Ok(&self.json);
            }
            Values::Other(formatter) => {
                let written = formatter.value(row).write(&mut self.text);
                written.map_err(no_text(self.field))?;
            }
        }
        Ok(self.text.as_bytes())
    }
}

fn no_text(field: &Field) -> impl FnOnce(ArrowError) -> ExchangeError + '_ {
    move |reason| ExchangeError::NoTextForColumn {
        column: field.name().clone(),
        reason: reason.to_string(),
    }
}
