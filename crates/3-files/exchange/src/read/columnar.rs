//! Reading rows that have types: Parquet, or Arrow batches from a program.

use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_schema::{ArrowError, DataType, Schema, SchemaRef};
use base64::prelude::{BASE64_STANDARD, Engine};
use endlab_table::{Error, Result};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{FileMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::SchemaDescriptor;

use super::fen_column::find_fen_column;
use super::rows::{BATCH_BYTES, BATCH_ROWS, Part, RowReader, Rows};
use crate::input::{SharedFile, Stream};
use crate::parquet_types::{map_leaves, marked, with_plain_bytes};
use crate::text::Form;

/// The rows that show how wide a row is once its dictionaries are looked up.
const SAMPLED_ROWS: usize = 32;

/// Arrow batches that have a column of positions.
pub struct ArrowReader {
    name: String,
    batches: Box<dyn RecordBatchReader + Send>,
    /// What is left of a batch that was too large to take at once.
    rest: Option<RecordBatch>,
    fen_column: Option<usize>,
    rows: u64,
}

impl ArrowReader {
    /// `name` is what messages call the rows.
    pub fn new(
        name: &str,
        batches: impl RecordBatchReader + Send + 'static,
        fen_column: Option<&str>,
    ) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            fen_column: find_fen_column(name, batches.schema().fields(), fen_column)?,
            batches: Box::new(batches),
            rest: None,
            rows: 0,
        })
    }

    pub(super) fn of_parquet(stream: &mut Stream, fen_column: Option<&str>) -> Result<Self> {
        let file = ParquetFile::open(stream.seekable()?);
        let file = file.map_err(Error::unreadable(Path::new(&stream.name)))?;
        let schema = file.metadata.schema().clone();

        let batches = file.runs().into_iter().flat_map(move |row_groups| {
            let (batches, error) = match file.read(row_groups) {
                Ok(batches) => (Some(batches), None),
                Err(error) => (None, Some(Err(ArrowError::from(error)))),
            };
            batches.into_iter().flatten().chain(error)
        });
        Self::new(
            &stream.name,
            RecordBatchIterator::new(batches, schema),
            fen_column,
        )
    }
}

impl RowReader for ArrowReader {
    fn schema(&self) -> SchemaRef {
        self.batches.schema()
    }

    fn form(&self) -> Form {
        Form {
            own_columns: self.schema().fields().len(),
            fen_column: self.fen_column,
            ..Form::default()
        }
    }

    fn read(&mut self, most: usize) -> Result<Option<Rows>> {
        let is_empty =
            |batch: &Result<RecordBatch, _>| batch.as_ref().is_ok_and(|it| it.num_rows() == 0);
        let next = self
            .rest
            .take()
            .map(Ok)
            .or_else(|| self.batches.find(|batch| !is_empty(batch)));
        let Some(batch) = next
            .transpose()
            .map_err(Error::unreadable(Path::new(&self.name)))?
        else {
            return Ok(None);
        };

        let taken = most.min(batch.num_rows());
        let left = batch.num_rows() - taken;
        self.rest = (left > 0).then(|| batch.slice(taken, left));

        let first_row = self.rows + 1;
        self.rows += taken as u64;
        Ok(Some(Rows {
            file: self.name.clone(),
            first_row,
            ..batch.slice(0, taken).into()
        }))
    }
}

impl Part for ArrowReader {
    fn next_rows(&mut self, most: usize) -> Result<Option<Rows>> {
        self.read(most)
    }
}

struct ParquetFile {
    file: SharedFile,
    metadata: ArrowReaderMetadata,
}

impl ParquetFile {
    /// Reads the footer, and marks the fields that have one of [`crate::parquet_types`].
    fn open(file: SharedFile) -> ParquetResult<Self> {
        let stored = ParquetMetaDataReader::new().parse_and_finish(&*file.0)?;
        let footer = stored.file_metadata().clone();

        let in_bytes = with_plain_bytes(&footer.schema_descr().root_schema_ptr())?;
        let in_bytes = FileMetaData::new(
            footer.version(),
            footer.num_rows(),
            footer.created_by().map(str::to_owned),
            footer.key_value_metadata().cloned(),
            Arc::new(SchemaDescriptor::new(in_bytes)),
            None,
        );
        let in_bytes = Arc::new(ParquetMetaData::new(
            in_bytes,
            stored.into_builder().take_row_groups(),
        ));

        let inferred = ArrowReaderMetadata::try_new(in_bytes.clone(), ArrowReaderOptions::new())?;
        let options =
            ArrowReaderOptions::new().with_schema(marked_schema(inferred.schema(), &footer));
        let metadata = ArrowReaderMetadata::try_new(in_bytes, options)?;
        Ok(Self { file, metadata })
    }

    /// The row groups that are read together. A categorical keeps the order of its categories only
    /// in batches that stay within one.
    fn runs(&self) -> Vec<Vec<usize>> {
        let row_groups = 0..self.metadata.metadata().num_row_groups();
        let mut fields = self.metadata.schema().fields().iter();

        match fields.any(|field| matches!(field.data_type(), DataType::Dictionary(..))) {
            true => row_groups.map(|place| vec![place]).collect(),
            false => vec![row_groups.collect()],
        }
    }

    /// Reads some row groups, in batches of about [`BATCH_BYTES`].
    fn read(&self, row_groups: Vec<usize>) -> ParquetResult<ParquetRecordBatchReader> {
        let reader = |rows| {
            ParquetRecordBatchReaderBuilder::new_with_metadata(
                self.file.0.try_clone()?,
                self.metadata.clone(),
            )
            .with_row_groups(row_groups.clone())
            .with_batch_size(rows)
            .build()
        };

        let mut row_bytes = 1;
        if let Some(sample) = reader(SAMPLED_ROWS)?.next().transpose()? {
            // A categorical's values are shared by all its rows.
            let columns = sample
                .columns()
                .iter()
                .filter(|it| !matches!(it.data_type(), DataType::Dictionary(..)));
            let sizes = columns.map(|column| column.to_data().get_slice_memory_size().unwrap_or(0));
            row_bytes += sizes.sum::<usize>() / SAMPLED_ROWS;
        }
        for &place in &row_groups {
            let group = self.metadata.metadata().row_group(place);
            let sizes = group.columns().iter().map(|column| {
                column
                    .uncompressed_size()
                    .max(column.unencoded_byte_array_data_bytes().unwrap_or(0))
            });
            row_bytes = row_bytes.max((sizes.sum::<i64>() / group.num_rows().max(1)) as usize);
        }
        reader((BATCH_BYTES / row_bytes).clamp(1, BATCH_ROWS))
    }
}

fn marked_schema(inferred: &Schema, footer: &FileMetaData) -> SchemaRef {
    let mut columns = footer.schema_descr().columns().iter();
    let mut zones = noted_zones(footer).unwrap_or_default().into_iter();

    let mut mark = |leaf: &_| match columns.next() {
        Some(column) => marked(leaf, column, zones.next().flatten()),
        None => leaf.clone(),
    };
    let fields: Vec<_> = inferred
        .fields()
        .iter()
        .map(|field| map_leaves(field, &mut mark))
        .collect();
    Arc::new(Schema::new_with_metadata(
        fields,
        inferred.metadata().clone(),
    ))
}

/// The time zone that an Arrow program noted for each column. The `parquet` crate drops it if the
/// column is stored in another unit than the program's.
fn noted_zones(footer: &FileMetaData) -> Option<Vec<Option<Arc<str>>>> {
    let note = footer
        .key_value_metadata()?
        .iter()
        .find(|pair| pair.key == ARROW_SCHEMA_META_KEY)?;
    let bytes = BASE64_STANDARD.decode(note.value.as_ref()?).ok()?;
    let schema = arrow_ipc::convert::try_schema_from_ipc_buffer(&bytes).ok()?;

    let mut zones = Vec::new();
    schema.fields().filter_leaves(|_, leaf| {
        zones.push(match leaf.data_type() {
            DataType::Timestamp(_, zone) => zone.clone(),
            _ => None,
        });
        false
    });
    Some(zones)
}
