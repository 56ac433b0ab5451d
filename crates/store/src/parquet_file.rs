//! One Parquet file, built in memory a row group at a time.

use std::ops::Range;
use std::sync::Arc;

use endlab_table::{ArrayRef, Column, Error, Kind, Result};
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, KeyValue};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type};

use serde_json::json;

use crate::FORMAT;
use crate::column_chunk::{ColumnChunk, Pages};

/// A row group ends with the first batch that brings it to this many rows.
const ROW_GROUP: usize = 1_000_000;
const ZSTD_LEVEL: i32 = 3;

/// A Parquet file whose bytes depend only on its columns and on the batches that it is given.
pub struct ParquetFile<'a> {
    writer: SerializedFileWriter<Vec<u8>>,
    chunks: Vec<ColumnChunk<'a>>,
    rows_in_group: usize,
    rows: u64,
}

fn failed(error: ParquetError) -> Error {
    Error::failure(format!("cannot encode Parquet: {error}"))
}

fn field(column: &Column) -> parquet::errors::Result<Arc<Type>> {
    let (physical, logical) = match column.kind {
        Kind::Int(..) => (Physical::INT32, None),
        Kind::Bool => (Physical::BOOLEAN, None),
        Kind::Real => (Physical::DOUBLE, None),
        Kind::Outcome(_) | Kind::Label(_) | Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let repetition = if column.nullable { Repetition::OPTIONAL } else { Repetition::REQUIRED };
    Type::primitive_type_builder(&column.name, physical)
        .with_logical_type(logical)
        .with_repetition(repetition)
        .build()
        .map(Arc::new)
}

/// Unless it is told, pandas reads whole numbers with NULLs as floats, and truths with NULLs as objects.
fn pandas_types(columns: &[Column]) -> Option<String> {
    let entry = |Column { name, kind, .. }: &Column| {
        let (stored, read) = match kind {
            Kind::Int(..) => ("int32", "Int32"),
            Kind::Bool => ("bool", "boolean"),
            _ => return None,
        };
        Some(json!({ "name": name, "field_name": name, "pandas_type": stored, "numpy_type": read, "metadata": null }))
    };
    let entries: Vec<_> = columns.iter().filter(|column| column.nullable).filter_map(entry).collect();
    (!entries.is_empty()).then(|| json!({ "index_columns": [], "column_indexes": [], "columns": entries }).to_string())
}

impl<'a> ParquetFile<'a> {
    /// An empty file. Its metadata gives the format's version and each column's meaning.
    pub fn new(columns: &'a [Column]) -> Result<Self> {
        let fields = columns.iter().map(field).collect::<Result<_, _>>().map_err(failed)?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build().map_err(failed)?;
        let meanings: serde_json::Map<_, _> =
            columns.iter().map(|column| (column.name.clone(), column.meaning.clone().into())).collect();
        let metadata =
            [("endlab:format", FORMAT.to_string()), ("endlab:columns", serde_json::Value::from(meanings).to_string())];
        let metadata = metadata.into_iter().chain(pandas_types(columns).map(|types| ("pandas", types)));
        let properties = WriterProperties::builder()
            .set_created_by("endlab".to_owned())
            .set_key_value_metadata(Some(metadata.map(|(key, value)| KeyValue::new(key.to_owned(), value)).collect()));
        let writer =
            SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build())).map_err(failed)?;
        Ok(Self { writer, chunks: columns.iter().map(ColumnChunk::new).collect(), rows_in_group: 0, rows: 0 })
    }

    /// Adds some stretches of rows, from one array for each column.
    pub fn append(&mut self, arrays: &[ArrayRef], stretches: &[Range<usize>]) -> Result<()> {
        self.chunks.iter_mut().zip(arrays).for_each(|(chunk, array)| chunk.append(array, stretches));
        self.rows_in_group += stretches.iter().map(Range::len).sum::<usize>();
        if self.rows_in_group >= ROW_GROUP { self.end_row_group().map_err(failed) } else { Ok(()) }
    }

    /// The file's bytes, and its number of rows.
    pub fn finish(mut self) -> Result<(Vec<u8>, u64)> {
        if self.rows_in_group > 0 {
            self.end_row_group().map_err(failed)?;
        }
        Ok((self.writer.into_inner().map_err(failed)?, self.rows))
    }

    fn end_row_group(&mut self) -> parquet::errors::Result<()> {
        let rows = std::mem::take(&mut self.rows_in_group);
        let descriptions = self.writer.schema_descr().columns().to_vec();
        let mut zstd = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
        let mut group = self.writer.next_row_group()?;
        for (chunk, description) in self.chunks.iter_mut().zip(descriptions) {
            let (bytes, closed) = compress(&mut zstd, chunk.take_pages(), description, rows)?;
            group.append_column(&bytes::Bytes::from(bytes), closed)?;
        }
        self.rows += rows as u64;
        group.close().map(drop)
    }
}

fn compress(
    zstd: &mut zstd::bulk::Compressor,
    Pages { dictionary, data, encoding, statistics }: Pages,
    description: ColumnDescPtr,
    rows: usize,
) -> parquet::errors::Result<(Vec<u8>, ColumnCloseResult)> {
    let mut out = TrackedWrite::new(Vec::new());
    let mut pages = SerializedPageWriter::new(&mut out);
    let mut encodings = vec![Encoding::PLAIN, Encoding::RLE, encoding];
    encodings.truncate(if dictionary.is_some() { 3 } else { 2 });
    let dictionary = dictionary.map(|(entries, count)| {
        let page = Page::DictionaryPage {
            buf: zstd.compress(&entries)?.into(),
            num_values: count as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        pages.write_page(CompressedPage::new(page, entries.len()))
    });
    let dictionary = dictionary.transpose()?;
    let page = Page::DataPage {
        buf: zstd.compress(&data)?.into(),
        num_values: rows as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    let data = pages.write_page(CompressedPage::new(page, data.len()))?;
    let bytes = out.into_inner()?;
    let metadata = ColumnChunkMetaData::builder(description)
        .set_compression(Compression::ZSTD(Default::default()))
        .set_encodings(encodings)
        .set_num_values(rows as i64)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(dictionary.iter().chain([&data]).map(|page| page.uncompressed_size as i64).sum())
        .set_dictionary_page_offset(dictionary.map(|page| page.offset as i64))
        .set_data_page_offset(data.offset as i64)
        .set_statistics(statistics)
        .build()?;
    let (bytes_written, rows_written) = (bytes.len() as u64, rows as u64);
    Ok((
        bytes,
        ColumnCloseResult {
            bytes_written,
            rows_written,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        },
    ))
}
