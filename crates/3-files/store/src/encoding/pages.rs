//! A column chunk's pages: compressing them, and describing them for the footer.

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriteSpec, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};
use zstd::bulk::Compressor;

use crate::encoding::dictionary::Dictionary;
use crate::error::StoreError;

/// A column chunk's pages, not yet compressed.
pub struct Pages {
    /// With a dictionary, `data` holds indices into it. Without, it holds the values themselves.
    pub dictionary: Option<Dictionary>,
    /// One page for the whole chunk, in which zstd can find repeats that lie far apart.
    pub data: Vec<u8>,
    pub statistics: Statistics,
}

/// A column chunk as its file holds it.
pub struct CompressedChunk {
    pub bytes: Bytes,
    pub for_footer: ColumnCloseResult,
}

impl Pages {
    /// Compresses each page, and puts it after its header.
    pub fn compress(
        self,
        zstd: &mut Compressor,
        column: ColumnDescPtr,
        rows: usize,
    ) -> Result<CompressedChunk, StoreError> {
        let mut out = TrackedWrite::new(Vec::new());
        let mut writer = SerializedPageWriter::new(&mut out);

        let mut dictionary_page = None;
        if let Some(dictionary) = &self.dictionary {
            let page = compress_dictionary(zstd, dictionary, &column)?;
            dictionary_page = Some(writer.write_page(page)?);
        }
        let data_page = writer.write_page(self.compress_data(zstd, &column, rows)?)?;
        let bytes = Bytes::from(out.into_inner()?);

        let metadata = self.describe(column, rows, dictionary_page, data_page)?;
        let for_footer = ColumnCloseResult {
            bytes_written: bytes.len() as u64,
            rows_written: rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok(CompressedChunk { bytes, for_footer })
    }

    fn compress_data(
        &self,
        zstd: &mut Compressor,
        column: &ColumnDescriptor,
        rows: usize,
    ) -> Result<CompressedPage, StoreError> {
        let encoding = match self.dictionary {
            Some(_) => Encoding::RLE_DICTIONARY,
            None => Encoding::PLAIN,
        };
        let page = Page::DataPage {
            buf: compress_bytes(zstd, &self.data, column)?,
            num_values: size_for_header(rows, column)?,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        Ok(CompressedPage::new(page, self.data.len()))
    }

    /// What the footer says of these pages, once they are written.
    fn describe(
        self,
        column: ColumnDescPtr,
        rows: usize,
        dictionary_page: Option<PageWriteSpec>,
        data_page: PageWriteSpec,
    ) -> Result<ColumnChunkMetaData, ParquetError> {
        let mut encodings = vec![Encoding::PLAIN, Encoding::RLE];
        let mut compressed_size = data_page.bytes_written;
        let mut uncompressed_size = data_page.uncompressed_size;

        if let Some(page) = &dictionary_page {
            encodings.push(Encoding::RLE_DICTIONARY);
            compressed_size += page.bytes_written;
            uncompressed_size += page.uncompressed_size;
        }

        ColumnChunkMetaData::builder(column)
            .set_compression(Compression::ZSTD(Default::default()))
            .set_encodings(encodings)
            .set_num_values(rows as i64)
            .set_total_compressed_size(compressed_size as i64)
            .set_total_uncompressed_size(uncompressed_size as i64)
            .set_dictionary_page_offset(dictionary_page.map(|page| page.offset as i64))
            .set_data_page_offset(data_page.offset as i64)
            .set_statistics(self.statistics)
            .build()
    }
}

fn compress_dictionary(
    zstd: &mut Compressor,
    dictionary: &Dictionary,
    column: &ColumnDescriptor,
) -> Result<CompressedPage, StoreError> {
    let page = Page::DictionaryPage {
        buf: compress_bytes(zstd, &dictionary.entries, column)?,
        num_values: dictionary.count,
        encoding: Encoding::PLAIN,
        is_sorted: false,
    };
    Ok(CompressedPage::new(page, dictionary.entries.len()))
}

fn compress_bytes(
    zstd: &mut Compressor,
    page: &[u8],
    column: &ColumnDescriptor,
) -> Result<Bytes, StoreError> {
    // The header records both sizes.
    size_for_header(page.len(), column)?;
    let compressed = zstd.compress(page).map_err(ParquetError::from)?;
    size_for_header(compressed.len(), column)?;

    Ok(compressed.into())
}

/// A page's header holds its sizes in 31 bits.
fn size_for_header(size: usize, column: &ColumnDescriptor) -> Result<u32, StoreError> {
    match i32::try_from(size) {
        Ok(size) => Ok(size.cast_unsigned()),
        Err(_) => Err(StoreError::PageTooLarge {
            column: column.name().to_owned(),
        }),
    }
}
