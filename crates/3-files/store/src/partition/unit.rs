//! The files of one unit of a dataset: one in each partition that its rows fall in.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use endlab_table::{ArrayRef, Column, Result, Scalar};

use crate::encoding::file::{ParquetBytes, ParquetFile};
use crate::partition::key::PartitionKey;

/// A file that is ready to be written.
pub struct EncodedFile {
    /// The file's path within its dataset, as yet without a digest.
    pub path: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// How many rows the file has.
    pub rows: u64,
}

/// Gathers the rows of one unit.
pub struct PartitionedUnit<'a> {
    number: usize,
    columns: &'a [Column],
    keys: &'a [PartitionKey],
    files_by_path: BTreeMap<String, ParquetFile<'a>>,
}

impl<'a> PartitionedUnit<'a> {
    /// The unit with this number. `columns` go in the files, and `keys` name the folders.
    pub fn new(number: usize, columns: &'a [Column], keys: &'a [PartitionKey]) -> Self {
        Self {
            number,
            columns,
            keys,
            files_by_path: BTreeMap::new(),
        }
    }

    /// Adds some ranges of rows, all of which have these values of the partition keys.
    pub fn append(
        &mut self,
        values: &[Scalar],
        arrays: &[ArrayRef],
        ranges: &[Range<usize>],
    ) -> Result<()> {
        let mut folders = String::new();
        for (key, value) in self.keys.iter().zip(values) {
            folders += &key.folder(value)?;
        }
        let path = format!("{folders}part-{}.parquet", self.number);

        let file = match self.files_by_path.entry(path) {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(vacancy) => vacancy.insert(ParquetFile::new(self.columns)?),
        };
        file.append(arrays, ranges)
    }

    /// The files, in the order of their paths.
    pub fn finish(self) -> Result<Vec<EncodedFile>> {
        let mut files = Vec::new();
        for (path, file) in self.files_by_path {
            let ParquetBytes { bytes, rows } = file.finish()?;
            files.push(EncodedFile { path, bytes, rows });
        }
        Ok(files)
    }
}
