//! The files of one unit of a dataset: one in each Hive partition that its rows fall in.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use endlab_table::{ArrayRef, Column, Error, Result, Scalar};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::ParquetFile;

/// Everything that could mean something in a path. Hive readers undo the escapes.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
const MAX_FOLDER_NAME: usize = 200;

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
    keys: &'a [String],
    files: BTreeMap<String, ParquetFile<'a>>,
}

impl<'a> PartitionedUnit<'a> {
    /// `columns` go in the files, and `keys` name the folders.
    pub fn new(number: usize, columns: &'a [Column], keys: &'a [String]) -> Self {
        Self { number, columns, keys, files: BTreeMap::new() }
    }

    /// Adds some stretches of rows, which have these values of the keys.
    pub fn append(&mut self, values: &[Scalar], arrays: &[ArrayRef], stretches: &[Range<usize>]) -> Result<()> {
        let folders =
            self.keys.iter().zip(values).map(|(key, value)| folder(key, value)).collect::<Result<String>>()?;
        let file = match self.files.entry(format!("{folders}part-{}.parquet", self.number)) {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(place) => place.insert(ParquetFile::new(self.columns)?),
        };
        file.append(arrays, stretches)
    }

    /// The files, by path.
    pub fn finish(self) -> Result<Vec<EncodedFile>> {
        self.files
            .into_iter()
            .map(|(path, file)| file.finish().map(|(bytes, rows)| EncodedFile { path, bytes, rows }))
            .collect()
    }
}

fn folder(key: &str, value: &Scalar) -> Result<String> {
    let text = value.to_string();
    let name = format!("{key}={}/", utf8_percent_encode(&text, ESCAPED));
    if text.is_empty() || text.eq_ignore_ascii_case("null") {
        return Err(Error::bad_input(format!("the partition key `{key}` is NULL or empty in some rows"))
            .help("give it a value in every row"));
    }
    if name.len() > MAX_FOLDER_NAME {
        return Err(Error::bad_input(format!(
            "a value of the partition key `{key}` is longer than the limit of {MAX_FOLDER_NAME} bytes"
        )));
    }
    Ok(name)
}
