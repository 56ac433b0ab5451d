//! Reading JSON Lines: an object on each line.

use std::fmt::Display;

use arrow_json::reader::{Decoder, ReaderBuilder, infer_json_schema_from_iterator};
use arrow_schema::{Schema, SchemaRef};
use endlab_table::{Error, Result};
use serde_json::Value;

use super::rows::{BATCH_BYTES, BATCH_ROWS, Part, Rows};
use crate::error::ExchangeError;
use crate::input::{CodePage, Reader, Stream};
use crate::text::{Layout, Records};

/// The lines of a text that are not blank.
struct Lines(Records<Reader>);

impl Lines {
    fn of(stream: Stream) -> Self {
        Self(Records::new(&stream.name, stream.reader, Layout::Lines))
    }

    fn next(&mut self) -> Result<Option<String>> {
        while self.0.advance()? {
            if let Some(line) = self.0.cells.get(0) {
                return Ok(Some(CodePage::of(line).decode(line).into_owned()));
            }
        }
        Ok(None)
    }

    /// An error of the line last read.
    fn fault(&self, reason: impl Display) -> Error {
        Error::from(ExchangeError::BadJson {
            file: self.0.name.clone(),
            line: self.0.line_number,
            reason: reason.to_string(),
        })
    }
}

/// The columns that fit every object of some texts.
pub fn infer_schema(mut streams: impl Iterator<Item = Result<Stream>>) -> Result<Schema> {
    let mut lines = Lines::of(streams.next().ok_or(ExchangeError::NoFile)??);

    let mut next_object = || -> Result<Option<Value>> {
        loop {
            if let Some(line) = lines.next()? {
                let mut object = parse(&line).map_err(|reason| lines.fault(reason))?;
                make_long_numbers_text(&mut object);
                return Ok(Some(object));
            }
            match streams.next() {
                Some(stream) => lines = Lines::of(stream?),
                None => return Ok(None),
            }
        }
    };

    let mut failure = None;
    let objects =
        std::iter::from_fn(|| next_object().map_err(|error| failure = Some(error)).ok()?);
    let schema = infer_json_schema_from_iterator(objects.map(Ok));
    failure.map_or_else(|| schema.map_err(|reason| lines.fault(reason)), Err)
}

/// A line as values of the right types. Python writes `NaN` and `Infinity`, which JSON lacks.
fn parse(line: &str) -> serde_json::Result<Value> {
    serde_json::from_str(line).or_else(|_| {
        let mut finite = line.to_owned();
        for end in [',', '}', ']'] {
            for word in ["NaN", "Infinity"] {
                finite = finite.replace(&format!("{word}{end}"), &format!("0.5{end}"));
            }
        }
        serde_json::from_str(&finite)
    })
}

/// A hash of 64 bits would be taken for a fraction, and lose its last digits.
fn make_long_numbers_text(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_u64() && !number.is_i64() => *value = Value::from(""),
        Value::Array(items) => items.iter_mut().for_each(make_long_numbers_text),
        Value::Object(fields) => fields.values_mut().for_each(make_long_numbers_text),
        _ => {}
    }
}

pub struct JsonReader {
    lines: Lines,
    decoder: Decoder,
}

impl JsonReader {
    /// `schema` is from [`infer_schema`].
    pub fn new(stream: Stream, schema: SchemaRef) -> Result<Self> {
        let lines = Lines::of(stream);
        let builder = ReaderBuilder::new(schema)
            .with_batch_size(BATCH_ROWS)
            .with_coerce_primitive(true)
            .with_allow_non_finite_floats(true);

        let decoder = builder
            .build_decoder()
            .map_err(|reason| lines.fault(reason))?;
        Ok(Self { lines, decoder })
    }
}

impl Part for JsonReader {
    fn next_rows(&mut self, most: usize) -> Result<Option<Rows>> {
        let mut lines = Vec::new();
        let mut bytes = 0;

        while lines.len() < most.min(BATCH_ROWS)
            && bytes < BATCH_BYTES
            && let Some(line) = self.lines.next()?
        {
            bytes += self
                .decoder
                .decode(line.as_bytes())
                .map_err(|reason| self.lines.fault(reason))?;
            lines.push(self.lines.0.line_number);
        }

        let batch = self
            .decoder
            .flush()
            .map_err(Error::unreadable(self.lines.0.name.as_ref()))?;
        Ok(batch.map(|batch| Rows {
            lines,
            ..batch.into()
        }))
    }
}
