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
use crate::column_chunk::{ColumnChunk, Dictionary, Pages};

/// A row group ends with the first batch that brings it to this many rows.
const ROW_GROUP: usize = 1_000_000;
const ZSTD_LEVEL: i32 = 3;
/// The key in a file's metadata for the meanings of its columns.
pub const MEANINGS: &str = "endlab:columns";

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
        Kind::Int(..) if column.kind.is_wide() => (Physical::INT64, None),
        Kind::Int(..) => (Physical::INT32, None),
        Kind::Bool => (Physical::BOOLEAN, None),
        Kind::Real => (Physical::DOUBLE, None),
        Kind::Outcome(_) | Kind::Label(_) | Kind::Text => {
            (Physical::BYTE_ARRAY, Some(LogicalType::String))
        }
    };
    let repetition = if column.nullable {
        Repetition::OPTIONAL
    } else {
        Repetition::REQUIRED
    };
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
            Kind::Int(..) if kind.is_wide() => ("int64", "Int64"),
            Kind::Int(..) => ("int32", "Int32"),
            Kind::Bool => ("bool", "boolean"),
            _ => return None,
        };
        Some(
            json!({ "name": name, "field_name": name, "pandas_type": stored, "numpy_type": read, "metadata": null }),
        )
    };
    let entries: Vec<_> = columns
        .iter()
        .filter(|column| column.nullable)
        .filter_map(entry)
        .collect();
    (!entries.is_empty()).then(|| {
        json!({ "index_columns": [], "column_indexes": [], "columns": entries }).to_string()
    })
}

impl<'a> ParquetFile<'a> {
    /// An empty file. Its metadata gives the format's version and each column's meaning.
    pub fn new(columns: &'a [Column]) -> Result<Self> {
        let fields = columns
            .iter()
            .map(field)
            .collect::<Result<_, _>>()
            .map_err(failed)?;
        let schema = Type::group_type_builder("schema")
            .with_fields(fields)
            .build()
            .map_err(failed)?;
        let meanings: serde_json::Map<_, _> = columns
            .iter()
            .map(|column| (column.name.clone(), column.meaning.clone().into()))
            .collect();
        let metadata = [
            ("endlab:format", FORMAT.to_string()),
            (MEANINGS, serde_json::Value::from(meanings).to_string()),
        ];
        let metadata = metadata
            .into_iter()
            .chain(pandas_types(columns).map(|types| ("pandas", types)));
        let properties = WriterProperties::builder()
            .set_created_by("endlab".to_owned())
            .set_key_value_metadata(Some(
                metadata
                    .map(|(key, value)| KeyValue::new(key.to_owned(), value))
                    .collect(),
            ));
        let writer =
            SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))
                .map_err(failed)?;
        Ok(Self {
            writer,
            chunks: columns.iter().map(ColumnChunk::new).collect(),
            rows_in_group: 0,
            rows: 0,
        })
    }

    /// Adds some stretches of rows, from one array for each column.
    pub fn append(&mut self, arrays: &[ArrayRef], stretches: &[Range<usize>]) -> Result<()> {
        self.chunks
            .iter_mut()
            .zip(arrays)
            .for_each(|(chunk, array)| chunk.append(array, stretches));
        self.rows_in_group += stretches.iter().map(Range::len).sum::<usize>();
        if self.rows_in_group >= ROW_GROUP {
            self.end_row_group().map_err(failed)
        } else {
            Ok(())
        }
    }

    /// The file's bytes, and its number of rows.
    pub fn finish(mut self) -> Result<(Vec<u8>, u64)> {
        if self.rows_in_group > 0 {
            self.end_row_group().map_err(failed)?;
        }

        let mut bytes = self.writer.into_inner().map_err(failed)?;
        declare_usual_order(&mut bytes, self.chunks.len());
        Ok((bytes, self.rows))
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

/// The parquet crate declares IEEE 754's total order for floats, and has no setting for that. A reader that does not
/// know this order ignores the column's bounds, so the footer gets the order that all know, in which ours are given.
fn declare_usual_order(file: &mut [u8], columns: usize) {
    // The orders, in Thrift's compact form, are the footer's last field. Its end, its length and `PAR1` follow.
    const AFTER_ORDERS: usize = 1 + 4 + 4;
    const TYPE_DEFINED_ORDER: [u8; 3] = [0x1c, 0, 0];
    const TOTAL_ORDER: [u8; 3] = [0x2c, 0, 0];

    let end = file.len() - AFTER_ORDERS;
    let (_, orders) = file[..end].as_rchunks_mut::<3>();
    for order in orders
        .iter_mut()
        .rev()
        .take(columns)
        .filter(|order| **order == TOTAL_ORDER)
    {
        *order = TYPE_DEFINED_ORDER;
    }
}

/// A page's header holds its sizes in 31 bits.
fn page_size(size: usize, column: &ColumnDescPtr) -> parquet::errors::Result<u32> {
    let too_large = |_| {
        ParquetError::General(format!(
            "a row group of `{}` is past the limit of 2 GiB",
            column.name()
        ))
    };
    i32::try_from(size)
        .map(i32::cast_unsigned)
        .map_err(too_large)
}

fn compress(
    zstd: &mut zstd::bulk::Compressor,
    Pages {
        dictionary,
        data,
        encoding,
        statistics,
    }: Pages,
    description: ColumnDescPtr,
    rows: usize,
) -> parquet::errors::Result<(Vec<u8>, ColumnCloseResult)> {
    let mut out = TrackedWrite::new(Vec::new());
    let mut pages = SerializedPageWriter::new(&mut out);
    let mut encodings = vec![Encoding::PLAIN, Encoding::RLE, encoding];
    encodings.truncate(if dictionary.is_some() { 3 } else { 2 });

    let mut packed = |page: &[u8]| -> parquet::errors::Result<bytes::Bytes> {
        page_size(page.len(), &description)?;
        let packed = zstd.compress(page)?;
        page_size(packed.len(), &description)?;
        Ok(packed.into())
    };

    let dictionary = dictionary.map(|Dictionary { entries, count }| {
        let page = Page::DictionaryPage {
            buf: packed(&entries)?,
            num_values: count,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        pages.write_page(CompressedPage::new(page, entries.len()))
    });
    let dictionary = dictionary.transpose()?;

    let page = Page::DataPage {
        buf: packed(&data)?,
        num_values: page_size(rows, &description)?,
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
        .set_total_uncompressed_size(
            dictionary
                .iter()
                .chain([&data])
                .map(|page| page.uncompressed_size as i64)
                .sum(),
        )
        .set_dictionary_page_offset(dictionary.map(|page| page.offset as i64))
        .set_data_page_offset(data.offset as i64)
        .set_statistics(statistics)
        .build()?;

    let bytes_written = bytes.len() as u64;
    let rows_written = rows as u64;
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
