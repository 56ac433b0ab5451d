//! Reading what a Parquet file of endlab's says about itself.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::Page;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;
use parquet::schema::types::ColumnDescPtr;

use crate::bounds::plain_texts;
use crate::parquet_file::MEANINGS;
use crate::run_length::count_indices;
use crate::{ClaimEntry, ColumnEntry};

/// A Parquet file, with its footer read.
pub struct StoredFile(SerializedFileReader<File>);

impl StoredFile {
    /// `None` if it is no Parquet file.
    pub fn open(path: &Path) -> Option<Self> {
        SerializedFileReader::new(File::open(path).ok()?)
            .ok()
            .map(Self)
    }

    pub fn rows(&self) -> Option<u64> {
        self.0.metadata().file_metadata().num_rows().try_into().ok()
    }

    /// Its columns as the manifest would list them, but for their SQL, which it does not record.
    pub fn columns(&self) -> Vec<ColumnEntry> {
        let about = self.0.metadata().file_metadata();
        let meanings = about
            .key_value_metadata()
            .into_iter()
            .flatten()
            .find(|pair| pair.key == MEANINGS);
        let meanings: BTreeMap<String, String> = meanings
            .and_then(|pair| serde_json::from_str(pair.value.as_deref()?).ok())
            .unwrap_or_default();

        let entry = |column: &ColumnDescPtr| ColumnEntry {
            name: column.name().to_owned(),
            sql_type: sql_type(column.physical_type()).to_owned(),
            nullable: column.max_def_level() > 0,
            meaning: meanings.get(column.name()).cloned().unwrap_or_default(),
            sql: None,
        };
        about.schema_descr().columns().iter().map(entry).collect()
    }

    /// How many rows have each label of a column that is never NULL; `None` if it has no such column.
    pub fn count_labels(&self, name: &str) -> Option<BTreeMap<String, u64>> {
        let columns = self.0.metadata().file_metadata().schema_descr().columns();
        let column = columns
            .iter()
            .position(|column| column.name() == name && column.max_def_level() == 0)?;
        let mut counts = BTreeMap::new();

        for group in 0..self.0.num_row_groups() {
            let mut pages = self
                .0
                .get_row_group(group)
                .ok()?
                .get_column_page_reader(column)
                .ok()?;
            let Page::DictionaryPage { buf: labels, .. } = pages.next()?.ok()? else {
                return None;
            };

            for page in pages {
                let Page::DataPage {
                    buf,
                    num_values,
                    encoding: Encoding::RLE_DICTIONARY,
                    ..
                } = page.ok()?
                else {
                    return None;
                };
                let by_index = count_indices(&buf, num_values as usize)?;
                for (label, rows) in plain_texts(&labels)
                    .zip(by_index)
                    .filter(|&(_, rows)| rows > 0)
                {
                    *counts
                        .entry(String::from_utf8_lossy(label).into_owned())
                        .or_default() += rows;
                }
            }
        }

        Some(counts)
    }

    /// The claims in a study's figures, whose first columns are the statement and the verdict.
    pub fn claims(&self) -> Option<Vec<ClaimEntry>> {
        let mut claims = Vec::new();

        for row in self.0.get_row_iter(None).ok()? {
            let row = row.ok().filter(|row| row.len() >= 2)?;
            let statement = row.get_string(0).ok()?.clone();
            let verdict = row.get_string(1).ok()?.clone();
            claims.push(ClaimEntry { statement, verdict });
        }

        claims.dedup();
        Some(claims)
    }
}

fn sql_type(physical: Physical) -> &'static str {
    match physical {
        Physical::BOOLEAN => "BOOLEAN",
        Physical::INT32 => "INTEGER",
        Physical::INT64 => "BIGINT",
        Physical::DOUBLE => "DOUBLE",
        _ => "VARCHAR",
    }
}
