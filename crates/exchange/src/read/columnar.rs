//! Reading Parquet.

use std::path::Path;

use arrow_array::RecordBatchReader;
use arrow_schema::{DataType, SchemaRef};
use endlab_games::PackedFile;
use endlab_table::{Error, Result};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};

use super::{FEN, RowReader, Rows, find_fen_column};
use crate::error::ExchangeError;

const BATCH_ROWS: usize = 1 << 16;

pub struct ParquetReader {
    name: String,
    batches: ParquetRecordBatchReader,
    /// With the file's metadata, which its batches lack.
    schema: SchemaRef,
    fen_column: usize,
}

impl ParquetReader {
    pub fn new(file: PackedFile, fen_column: Option<&str>) -> Result<Self> {
        let name = file.name().to_owned();
        let unreadable = || Error::unreadable(Path::new(&name));

        let builder = ParquetRecordBatchReaderBuilder::try_new(file.into_seekable()?);
        let builder = builder.map_err(unreadable())?;
        let schema = builder.schema().clone();
        let batches = builder
            .with_batch_size(BATCH_ROWS)
            .build()
            .map_err(unreadable())?;

        let fen_column =
            find_fen_column(&name, batches.schema().fields(), fen_column.unwrap_or(FEN))?;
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
            batches,
            schema,
            fen_column,
        })
    }
}

fn holds_text(data_type: &DataType) -> bool {
    match data_type {
        DataType::Dictionary(_, values) => holds_text(values),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::Null => true,
        other => other.is_string(),
    }
}

impl RowReader for ParquetReader {
    fn name(&self) -> &str {
        &self.name
    }

    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn fen_column(&self) -> usize {
        self.fen_column
    }

    fn read(&mut self, _most: usize) -> Result<Option<Rows>> {
        let batch = self.batches.next().transpose();
        let batch = batch.map_err(Error::unreadable(Path::new(&self.name)))?;
        Ok(batch.map(|batch| Rows {
            batch,
            bad: Vec::new(),
        }))
    }
}
