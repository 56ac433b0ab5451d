//! A categorical as a column of Parquet.
//!
//! Readers take the categories and their order from the column's dictionary page. The `parquet` crate
//! would write there only the values that it meets, in the order in which it meets them.

use std::io::Write;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BinaryArray};
use arrow_schema::DataType;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, SerializedRowGroupWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

/// Parquet packs values in groups of so many.
const GROUP: usize = 8;

/// The rows of one row group, which share their categories.
#[derive(Default)]
pub struct Categories {
    categories: Option<ArrayRef>,
    keys: Vec<u32>,
    is_valid: Vec<bool>,
}

impl Categories {
    /// Whether a column's rows can join those that are held.
    pub fn accepts(&self, column: &ArrayRef) -> bool {
        let categories = column.as_any_dictionary().values();
        self.categories
            .as_ref()
            .is_none_or(|held| held.to_data().ptr_eq(&categories.to_data()) || held == categories)
    }

    pub fn add(&mut self, column: &ArrayRef) {
        let dictionary = column.as_any_dictionary();
        self.categories = Some(dictionary.values().clone());

        let nulls = column.logical_nulls();
        let is_valid = |row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        self.is_valid.extend((0..column.len()).map(is_valid));

        if !dictionary.values().is_empty() {
            let keys = dictionary.normalized_keys().into_iter().enumerate();
            self.keys.extend(
                keys.filter(|&(row, _)| is_valid(row))
                    .map(|(_, key)| key as u32),
            );
        }
    }

    /// Writes the rows as the next column of a row group.
    pub fn append_to<W: Write + Send>(
        self,
        row_group: &mut SerializedRowGroupWriter<W>,
        column: ColumnDescPtr,
    ) -> Result<()> {
        let categories = self.categories.as_ref().expect("a row group has rows");
        let categories = arrow_cast::cast(categories, &DataType::Binary)?;
        let dictionary = dictionary_page(categories.as_binary());
        let data = self.data_page(categories.len(), column.max_def_level() > 0);

        let mut chunk = TrackedWrite::new(Vec::new());
        let mut pages = SerializedPageWriter::new(&mut chunk);
        let first = Page::DictionaryPage {
            buf: zstd::bulk::compress(&dictionary, 0)?.into(),
            num_values: categories.len() as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        let first = pages.write_page(CompressedPage::new(first, dictionary.len()))?;
        let second = Page::DataPage {
            buf: zstd::bulk::compress(&data, 0)?.into(),
            num_values: self.is_valid.len() as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let second = pages.write_page(CompressedPage::new(second, data.len()))?;

        let chunk = Bytes::from(chunk.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(column)
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_encodings(vec![
                Encoding::PLAIN,
                Encoding::RLE,
                Encoding::RLE_DICTIONARY,
            ])
            .set_num_values(self.is_valid.len() as i64)
            .set_total_compressed_size(chunk.len() as i64)
            .set_total_uncompressed_size(
                (first.uncompressed_size + second.uncompressed_size) as i64,
            )
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(second.offset as i64);
        let closed = ColumnCloseResult {
            bytes_written: chunk.len() as u64,
            rows_written: self.is_valid.len() as u64,
            metadata: metadata.build()?,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        row_group.append_column(&chunk, closed)
    }

    /// A bit for each row that says whether it has a value, and then the keys in whole bytes.
    fn data_page(&self, categories: usize, is_nullable: bool) -> Vec<u8> {
        let mut page = Vec::new();
        if is_nullable {
            let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
            let mut levels = run_header(self.is_valid.len());
            levels.extend(self.is_valid.chunks(GROUP).map(byte));

            page.extend((levels.len() as u32).to_le_bytes());
            page.extend(levels);
        }

        let key_bytes = categories.max(1).ilog2() as usize / 8 + 1;
        page.push(8 * key_bytes as u8);
        page.extend(run_header(self.keys.len()));
        for place in 0..self.keys.len().next_multiple_of(GROUP) {
            page.extend(&self.keys.get(place).unwrap_or(&0).to_le_bytes()[..key_bytes]);
        }
        page
    }
}

/// Each category, after its length.
fn dictionary_page(categories: &BinaryArray) -> Vec<u8> {
    let mut page = Vec::new();
    for category in categories.iter().map(Option::unwrap_or_default) {
        page.extend((category.len() as u32).to_le_bytes());
        page.extend(category);
    }
    page
}

/// What stands before a run of packed values: their groups and a set bit, seven bits to a byte.
fn run_header(values: usize) -> Vec<u8> {
    let mut rest = values.div_ceil(GROUP) << 1 | 1;
    let mut header = Vec::new();
    while rest >= 0x80 {
        header.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    header.push(rest as u8);
    header
}
