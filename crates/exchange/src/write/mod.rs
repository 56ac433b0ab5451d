//! Writing batches as they come.

mod cell_text;
mod csv_text;
mod json;

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BinaryArray, StringArray};
use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use endlab_table::{RecordBatch, Result};
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;

pub use self::json::json_rows;
use crate::error::ExchangeError;
use crate::text_kind::TextKind;

/// A row group is held in memory until it is whole.
const ROW_GROUP_ROWS: usize = 1 << 17;

/// A form for rows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RowFormat {
    /// With commas and a header. NULL is an empty cell.
    Csv,
    /// With the types of the batches.
    Parquet,
    /// An array with an object for each row.
    Json,
}

impl RowFormat {
    /// The format that the ending of a file's name stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Some(Self::Csv),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }
}

type Out<'a> = &'a mut (dyn Write + Send);

enum Encoder<'a> {
    Csv(Out<'a>),
    Parquet(Box<ArrowWriter<Out<'a>>>),
    Json(Out<'a>),
    Held(&'a mut HeldRows),
}

/// Rows that are kept in memory.
#[derive(Clone)]
pub struct HeldRows {
    /// Their columns.
    pub schema: SchemaRef,
    /// The rows, in order.
    pub batches: Vec<RecordBatch>,
}

/// With no column.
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
    /// What messages call where it writes.
    destination: String,
    rows: u64,
}

impl<'a> RowWriter<'a> {
    /// Writes what comes before the rows.
    pub fn new(
        out: Out<'a>,
        destination: &str,
        format: RowFormat,
        schema: SchemaRef,
    ) -> Result<Self> {
        let encoder = match format {
            RowFormat::Csv => {
                out.write_all(&csv_text::header(&schema))
                    .map_err(unwritable(destination))?;
                Encoder::Csv(out)
            }
            RowFormat::Json => {
                out.write_all(b"[").map_err(unwritable(destination))?;
                Encoder::Json(out)
            }
            RowFormat::Parquet => {
                let properties = WriterProperties::builder()
                    .set_compression(Compression::ZSTD(ZstdLevel::default()))
                    .set_max_row_group_row_count(Some(ROW_GROUP_ROWS))
                    .set_created_by("endlab".to_owned());
                let writer =
                    ArrowWriter::try_new(out, with_plain_texts(&schema), Some(properties.build()));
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

    /// Keeps the rows in memory, with the types that Parquet would give them.
    pub fn holding(rows: &'a mut HeldRows, schema: SchemaRef) -> Self {
        rows.schema = with_plain_texts(&schema);
        Self {
            encoder: Encoder::Held(rows),
            schema,
            destination: "memory".to_owned(),
            rows: 0,
        }
    }

    /// Writes some rows, given an array for each column.
    pub fn write(&mut self, columns: &[ArrayRef]) -> Result<()> {
        let destination = &self.destination;
        let in_utf8 = |format| as_plain_batch(&self.schema, columns, self.rows, format);

        match &mut self.encoder {
            Encoder::Csv(out) => {
                for text in csv_text::lines(&self.schema, columns)? {
                    out.write_all(&text).map_err(unwritable(destination))?;
                }
            }
            Encoder::Parquet(writer) => {
                writer
                    .write(&in_utf8("Parquet")?)
                    .map_err(unwritable(destination))?;
            }
            Encoder::Json(out) => {
                let text = json::elements(&in_utf8("JSON")?, self.rows == 0)?;
                out.write_all(text.as_bytes())
                    .map_err(unwritable(destination))?;
            }
            Encoder::Held(rows) => rows.batches.push(in_utf8("Arrow")?),
        }
        self.rows += columns[0].len() as u64;
        Ok(())
    }

    /// Writes what comes after the rows, and gives their number.
    pub fn finish(self) -> Result<u64> {
        let destination = &self.destination;
        let out = match self.encoder {
            Encoder::Held(_) => return Ok(self.rows),
            Encoder::Csv(out) => out,
            Encoder::Parquet(writer) => writer.into_inner().map_err(unwritable(destination))?,
            Encoder::Json(out) => {
                out.write_all(b"\n]\n").map_err(unwritable(destination))?;
                out
            }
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

/// The same schema with ordinary text for every [`TextKind`].
fn with_plain_texts(schema: &Schema) -> SchemaRef {
    let plain = |field: &FieldRef| match TextKind::of(field) {
        Some(_) => Arc::new(Field::new(field.name(), DataType::Utf8, true)),
        None => field.clone(),
    };
    let fields: Vec<_> = schema.fields().iter().map(plain).collect();
    Arc::new(Schema::new_with_metadata(fields, schema.metadata().clone()))
}

fn as_plain_batch(
    schema: &Schema,
    columns: &[ArrayRef],
    rows_before: u64,
    format: &'static str,
) -> Result<RecordBatch> {
    let mut plain = columns.to_vec();

    for (field, array) in schema.fields().iter().zip(&mut plain) {
        if TextKind::of(field) == Some(TextKind::Cells) {
            let texts = as_texts(array.as_binary()).map_err(|row| ExchangeError::NotUtf8 {
                column: field.name().clone(),
                row: rows_before + row as u64 + 1,
                format,
            })?;
            *array = Arc::new(texts);
        }
    }
    Ok(RecordBatch::try_new(with_plain_texts(schema), plain).expect("the arrays fit the schema"))
}

/// It fails with the first row that is not UTF-8.
fn as_texts(cells: &BinaryArray) -> Result<StringArray, usize> {
    let text = |(row, cell): (usize, Option<_>)| cell.map(str::from_utf8).transpose().or(Err(row));
    cells.iter().enumerate().map(text).collect()
}

#[cfg(test)]
mod tests {
    use arrow_array::Int32Array;

    use super::*;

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
        let mut writer = RowWriter::new(&mut out, "out", format, Arc::new(schema))?;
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
    fn json_has_types_and_needs_utf8() {
        let json = written(RowFormat::Json, b"007").unwrap();
        let rows: serde_json::Value = serde_json::from_slice(&json).unwrap();
        assert_eq!(rows[0].to_string(), r#"{"own":"007","tag":"a, b","n":-3}"#);

        let error = written(RowFormat::Json, b"\xe9").unwrap_err();
        assert!(matches!(
            error.cause(),
            Some(ExchangeError::NotUtf8 { row: 1, .. })
        ));
    }
}
