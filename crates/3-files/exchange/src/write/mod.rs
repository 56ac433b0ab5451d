//! Writing batches as they come.

mod categories;
mod cell_text;
mod csv_text;
mod json;
mod list;
mod parquet_file;
mod plain_text;

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{ArrowError, Schema, SchemaRef, TimeUnit};
use endlab_table::{RecordBatch, Result};

use self::cell_text::Printable;
pub use self::json::json_rows;
use self::parquet_file::{Out, ParquetWriter};
use self::plain_text::{with_decoded_cells, with_plain_texts};
use crate::error::ExchangeError;
use crate::parquet_types::{Use, plain_array, plain_field};
use crate::text::Form;

/// A format for rows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RowFormat {
    /// CSV with a header, in the dialect of the input or else with commas. NULL is an empty cell.
    Csv,
    /// Parquet, with the types of the batches.
    Parquet,
    /// An array with an object for each row.
    Json,
    /// An object on each line.
    JsonLines,
    /// The input's own lines or records, or else a FEN on each line. No answer is written.
    List,
}

impl RowFormat {
    /// The endings that [`Self::of_path`] knows, in words.
    pub const ENDINGS: &str =
        ".csv, .parquet or .jsonl, or for a list .epd, .fen, .txt, .book or .plain";

    /// The format that the ending of a file's name stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Some(Self::Csv),
            "parquet" => Some(Self::Parquet),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "epd" | "fen" | "txt" | "book" | "plain" => Some(Self::List),
            _ => None,
        }
    }
}

enum Encoder<'a> {
    Text(Out<'a>, TextFormat),
    Parquet(Box<ParquetWriter<'a>>),
    Held(&'a mut HeldRows),
}

enum TextFormat {
    Csv(Form),
    Json,
    JsonLines,
    /// The list has these columns, in this form.
    List(Range<usize>, Form),
}

/// Rows that are kept in memory.
#[derive(Clone)]
pub struct HeldRows {
    /// The rows' columns.
    pub schema: SchemaRef,
    /// The rows, in order.
    pub batches: Vec<RecordBatch>,
}

/// No rows, and no columns.
impl Default for HeldRows {
    fn default() -> Self {
        Self {
            schema: Arc::new(Schema::empty()),
            batches: Vec::new(),
        }
    }
}

/// Writes batches of one schema.
pub struct RowWriter<'a> {
    encoder: Encoder<'a>,
    schema: SchemaRef,
    /// What messages call the place that is written to.
    destination: String,
    rows: u64,
}

impl<'a> RowWriter<'a> {
    /// Writes what comes before the rows. `form` is that of the reader whose columns the schema
    /// starts with, or else the default.
    pub fn new(
        out: Out<'a>,
        destination: &str,
        format: RowFormat,
        schema: SchemaRef,
        form: &Form,
    ) -> Result<Self> {
        let text = |out: Out<'a>, start: &[u8], format| {
            out.write_all(start).map_err(unwritable(destination))?;
            Ok::<_, ExchangeError>(Encoder::Text(out, format))
        };

        let encoder = match format {
            RowFormat::Csv => text(
                out,
                &csv_text::header(&schema, form),
                TextFormat::Csv(form.clone()),
            )?,
            RowFormat::Json => text(out, b"[", TextFormat::Json)?,
            RowFormat::JsonLines => text(out, b"", TextFormat::JsonLines)?,
            RowFormat::List => {
                let Some((columns, form)) = list::columns_and_form(&schema, form) else {
                    let destination = destination.to_owned();
                    return Err(ExchangeError::NoPositionsToList { destination }.into());
                };
                text(out, &list::header(&form), TextFormat::List(columns, form))?
            }
            RowFormat::Parquet => {
                let writer = ParquetWriter::new(out, with_plain_texts(&schema), form.own_columns);
                Encoder::Parquet(Box::new(writer.map_err(unwritable(destination))?))
            }
        };

        Ok(Self {
            encoder,
            schema,
            destination: destination.to_owned(),
            rows: 0,
        })
    }

    /// Keeps the rows in memory. Once finished, they have Arrow's own types.
    pub fn holding(rows: &'a mut HeldRows, schema: SchemaRef) -> Self {
        rows.schema = with_plain_texts(&schema);
        Self {
            encoder: Encoder::Held(rows),
            schema,
            destination: "the rows to memory".to_owned(),
            rows: 0,
        }
    }

    /// Writes some rows, given an array for each column.
    pub fn write(&mut self, columns: &[ArrayRef]) -> Result<()> {
        let destination = &self.destination;
        let decoded = || with_decoded_cells(&self.schema, columns);
        let printable = || Printable::all(&self.schema, columns);

        match &mut self.encoder {
            Encoder::Text(out, format) => {
                let pieces = match format {
                    TextFormat::Csv(form) => csv_text::lines(&printable()?, form)?,
                    TextFormat::List(listed, form) => {
                        vec![list::lines(&printable()?[listed.clone()], form)?]
                    }
                    TextFormat::JsonLines => vec![json::objects(&decoded(), b"", b"\n")?],
                    TextFormat::Json => {
                        let mut elements = json::objects(&decoded(), b",\n  ", b"")?;
                        // No comma stands before the first row.
                        if self.rows == 0 && !elements.is_empty() {
                            elements.remove(0);
                        }
                        vec![elements]
                    }
                };
                for piece in pieces {
                    out.write_all(&piece).map_err(unwritable(destination))?;
                }
            }
            Encoder::Parquet(writer) => writer
                .write(decoded().columns())
                .map_err(unwritable(destination))?,
            Encoder::Held(rows) => rows.batches.push(decoded()),
        }
        self.rows += columns[0].len() as u64;
        Ok(())
    }

    /// Writes what comes after the rows, and gives their number.
    pub fn finish(self) -> Result<u64> {
        let destination = &self.destination;
        let out = match self.encoder {
            Encoder::Held(rows) => {
                // Nanoseconds reach only from 1677 to 2262.
                let plain = in_plain_types(rows, TimeUnit::Nanosecond)
                    .or_else(|_| in_plain_types(rows, TimeUnit::Microsecond));
                *rows = plain.map_err(unwritable(destination))?;
                return Ok(self.rows);
            }
            Encoder::Parquet(writer) => writer.finish().map_err(unwritable(destination))?,
            Encoder::Text(out, TextFormat::Json) => {
                out.write_all(b"\n]\n").map_err(unwritable(destination))?;
                out
            }
            Encoder::Text(out, _) => out,
        };

        out.flush().map_err(unwritable(destination))?;
        Ok(self.rows)
    }
}

fn unwritable<E: Display>(destination: &str) -> impl FnOnce(E) -> ExchangeError + '_ {
    move |reason| ExchangeError::Unwritable {
        destination: destination.to_owned(),
        reason: reason.to_string(),
    }
}

/// The rows with Arrow's own types for Parquet's, and any INT96 in `unit`.
fn in_plain_types(rows: &HeldRows, unit: TimeUnit) -> Result<HeldRows, ArrowError> {
    let fields = rows.schema.fields();
    let plain: Vec<_> = fields
        .iter()
        .map(|field| plain_field(field, Use::Arrow(unit)))
        .collect();
    let schema = Arc::new(Schema::new_with_metadata(
        plain,
        rows.schema.metadata().clone(),
    ));

    let mut batches = Vec::new();
    for batch in &rows.batches {
        let column = |place: usize| {
            plain_array(
                &fields[place],
                batch.column(place),
                schema.field(place).data_type(),
            )
        };
        let columns = (0..fields.len()).map(column).collect::<Result<_, _>>()?;
        batches.push(RecordBatch::try_new(schema.clone(), columns)?);
    }
    Ok(HeldRows { schema, batches })
}

#[cfg(test)]
mod tests {
    use arrow_array::{BinaryArray, Int32Array, StringArray};
    use arrow_schema::{DataType, Field};

    use super::*;
    use crate::text::TextKind;

    fn written(format: RowFormat, cell: &[u8]) -> Result<Vec<u8>> {
        let schema = Schema::new(vec![
            TextKind::Cells.field("own"),
            TextKind::Untrusted.field("tag"),
            Field::new("n", DataType::Int32, true),
        ]);
        let columns: [ArrayRef; 3] = [
            Arc::new(BinaryArray::from(vec![cell, b"=1"])),
            Arc::new(StringArray::from(vec!["a, b", "=1"])),
            Arc::new(Int32Array::from(vec![Some(-3), None])),
        ];

        let mut out = Vec::new();
        let mut writer =
            RowWriter::new(&mut out, "out", format, Arc::new(schema), &Form::default())?;
        writer.write(&columns)?;
        writer.finish()?;
        Ok(out)
    }

    #[test]
    fn csv_keeps_the_users_bytes_and_disarms_a_strangers_formula() {
        let csv = written(RowFormat::Csv, b"\xe9").unwrap();

        assert_eq!(csv, b"own,tag,n\n\xe9,\"a, b\",-3\n=1,'=1,\n");
    }

    #[test]
    fn json_has_types_and_decoded_text() {
        let json = written(RowFormat::Json, b"R\xe9ti").unwrap();
        let rows: serde_json::Value = serde_json::from_slice(&json).unwrap();

        assert_eq!(rows[0].to_string(), r#"{"own":"Réti","tag":"a, b","n":-3}"#);
    }
}
