//! The files of one unit of a dataset: one in each Hive partition that its rows fall in.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use endlab_table::{ArrayRef, Column, Result, Scalar};

use crate::{ParquetFile, PartitionKey};

/// A file that is ready to be written.
pub struct EncodedFile {
    /// Its path within its dataset.
    pub path: String,
    /// What it holds.
    pub bytes: Vec<u8>,
    /// Its rows.
    pub rows: u64,
}

/// Gathers the rows of one unit.
pub struct PartitionedUnit<'a> {
    number: usize,
    columns: &'a [Column],
    keys: &'a [PartitionKey],
    files: BTreeMap<String, ParquetFile<'a>>,
}

impl<'a> PartitionedUnit<'a> {
    /// `columns` go in the files, and `keys` name the folders.
    pub fn new(number: usize, columns: &'a [Column], keys: &'a [PartitionKey]) -> Self {
        Self {
            number,
            columns,
            keys,
            files: BTreeMap::new(),
        }
    }

    /// Adds some stretches of rows, which have these values of the keys.
    pub fn append(
        &mut self,
        values: &[Scalar],
        arrays: &[ArrayRef],
        stretches: &[Range<usize>],
    ) -> Result<()> {
        let folders = self
            .keys
            .iter()
            .zip(values)
            .map(|(key, value)| key.folder(value))
            .collect::<Result<String>>()?;
        let file = match self
            .files
            .entry(format!("{folders}part-{}.parquet", self.number))
        {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(place) => place.insert(ParquetFile::new(self.columns)?),
        };
        file.append(arrays, stretches)
    }

    /// The files, by path.
    pub fn finish(self) -> Result<Vec<EncodedFile>> {
        self.files
            .into_iter()
            .map(|(path, file)| {
                file.finish()
                    .map(|(bytes, rows)| EncodedFile { path, bytes, rows })
            })
            .collect()
    }
}
