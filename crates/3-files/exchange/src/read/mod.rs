//! Reading the files that a user names as one input, whatever they are called.
//!
//! [`files`] looks at every file first, and [`merge`] finds the columns that they share. Then
//! [`cells`], [`json_lines`] or [`columnar`] reads one file after another.

mod cells;
mod columnar;
mod fen_column;
mod files;
mod folder;
mod json_lines;
mod merge;
mod rows;

use std::path::{Path, PathBuf};

use endlab_table::Result;

pub use self::columnar::ArrowReader;
use self::files::Purpose;
pub use self::rows::{BadRow, RowReader, Rows, Source};

impl Source {
    /// Opens files, which may be packed, and folders of files. `-` is standard input. Files that
    /// cannot be one input are refused before any row is read.
    pub fn open_all(paths: &[PathBuf], fen_column: Option<&str>) -> Result<Self> {
        files::open(paths, fen_column, Purpose::RowsOrGames)
    }
}

/// Opens a file for its positions. Each line of a pipe is given as soon as it has come.
pub fn read_positions(path: &Path) -> Result<Box<dyn RowReader>> {
    match files::open(&[path.to_owned()], None, Purpose::Positions)? {
        Source::Rows(reader) => Ok(reader),
        Source::Games(_) => unreachable!("any text is a list of positions"),
    }
}
