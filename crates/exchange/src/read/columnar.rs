//! Reading rows that have types: Parquet, or Arrow batches from a program.

use std::path::Path;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{DataType, SchemaRef};
use endlab_games::PackedFile;
use endlab_table::{Error, Result};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::{FEN, RowReader, Rows, find_fen_column};
use crate::error::ExchangeError;

const BATCH_ROWS: usize = 1 << 16;

/// Arrow batches that have a column of positions.
pub struct ArrowReader {
    name: String,
    batches: Box<dyn RecordBatchReader + Send>,
    /// What is left of a batch that was too large to take at once.
    rest: Option<RecordBatch>,
    schema: SchemaRef,
    fen_column: usize,
}

impl ArrowReader {
    /// `name` is what messages call the rows.
    pub fn new(
        name: &str,
        batches: impl RecordBatchReader + Send + 'static,
        fen_column: Option<&str>,
    ) -> Result<Self> {
        let name = name.to_owned();
        let schema = batches.schema();

        let fen_column = find_fen_column(&name, schema.fields(), fen_column.unwrap_or(FEN))?;
        let field = schema.field(fen_column);
        if !holds_text(field.data_type()) {
            return Err(Error::from(ExchangeError::FenIsNoText {
                file: name,
                column: field.name().clone(),
                found: field.data_type().to_string(),
            }));
        }

        Ok(Self {
            name,
            batches: Box::new(batches),
            rest: None,
            schema,
            fen_column,
        })
    }

    pub(super) fn of_parquet(file: PackedFile, fen_column: Option<&str>) -> Result<Self> {
        let name = file.name().to_owned();
        let unreadable = || Error::unreadable(Path::new(&name));

        let builder = ParquetRecordBatchReaderBuilder::try_new(file.into_seekable()?);
        let builder = builder.map_err(unreadable())?;
        // It has the file's metadata, which the batches lack.
        let schema = builder.schema().clone();
        let batches = builder.with_batch_size(BATCH_ROWS).build();

        let reader = Self::new(&name, batches.map_err(unreadable())?, fen_column)?;
        Ok(Self { schema, ..reader })
    }
}

fn holds_text(data_type: &DataType) -> bool {
    match data_type {
        DataType::Dictionary(_, values) => holds_text(values),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::Null => true,
        other => other.is_string(),
    }
}

impl RowReader for ArrowReader {
    fn name(&self) -> &str {
        &self.name
    }

    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn fen_column(&self) -> usize {
        self.fen_column
    }

    fn read(&mut self, most: usize) -> Result<Option<Rows>> {
        let Some(batch) = self.rest.take().map(Ok).or_else(|| self.batches.next()) else {
            return Ok(None);
        };
        let batch = batch.map_err(Error::unreadable(Path::new(&self.name)))?;

        let taken = most.min(batch.num_rows());
        let left = batch.num_rows() - taken;
        self.rest = (left > 0).then(|| batch.slice(taken, left));
        Ok(Some(Rows {
            batch: batch.slice(0, taken),
            bad: Vec::new(),
        }))
    }
}
