//! Reading the files that a user names as one input, whatever they are called.
//!
//! [`files`] looks at every file first, and [`merge`] finds the columns that they share. Then
//! [`cells`], [`json_lines`] or [`columnar`] reads one file after another.

mod cells;
mod columnar;
mod files;
mod folder;
mod json_lines;
mod merge;

use std::path::{Path, PathBuf};

use arrow_schema::{DataType, Fields, SchemaRef};
use endlab_table::{Monitor, RecordBatch, Result};

pub use self::columnar::ArrowReader;
use self::files::Purpose;
use crate::error::ExchangeError;
use crate::input::PackedFile;
use crate::text::{FEN, Form, has_squares, is_heading, is_named};

/// A batch ends early when it has about so many bytes.
const BATCH_BYTES: usize = 16 << 20;
const BATCH_ROWS: usize = 1 << 16;

/// What some files hold.
pub enum Source {
    /// PGN.
    Games(Vec<PackedFile>),
    /// Rows that each have a position.
    Rows(Box<dyn RowReader>),
}

/// Reads rows in their order.
pub trait RowReader: Send {
    /// The columns of every row.
    fn schema(&self) -> SchemaRef;

    /// The place of the column of FENs. There is none if the rows have `wk`, `bk` and
    /// `white_to_move` instead.
    fn fen_column(&self) -> Option<usize> {
        self.form().fen_column
    }

    /// How the rows were written.
    fn form(&self) -> Form;

    /// The next rows, all of one file: at most `most`, and about 16 MiB. None at the end.
    fn read(&mut self, most: usize) -> Result<Option<Rows>>;

    /// Says what was passed over so far.
    fn note_omissions(&self, _monitor: &dyn Monitor) {}
}

/// Some rows of a file.
pub struct Rows {
    /// The rows.
    pub batch: RecordBatch,
    /// The rows whose cells cannot be trusted, in order.
    pub bad: Vec<BadRow>,
    /// What messages call the file.
    pub file: String,
    /// The number of the first row in that file, from 1.
    pub first_row: u64,
    /// The line on which each row starts. Empty if the file is no text.
    pub lines: Vec<u64>,
}

/// A row that does not fit its file's header.
pub struct BadRow {
    /// The row's place in its batch.
    pub row: usize,
    /// What is wrong, with any cells that no column holds.
    pub reason: String,
}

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

/// Reads one file, with the columns that it has.
trait Part: Send {
    /// The next rows. Their `file` and `first_row` are for the caller to fill in.
    fn next_rows(&mut self, most: usize) -> Result<Option<Rows>>;

    /// How many lines were no rows.
    fn lines_left_out(&self) -> u64 {
        0
    }
}

impl From<RecordBatch> for Rows {
    fn from(batch: RecordBatch) -> Self {
        Self {
            batch,
            bad: Vec::new(),
            file: String::new(),
            first_row: 1,
            lines: Vec::new(),
        }
    }
}

/// The place of the column of FENs. Letter case counts only if it must.
fn find_fen_column(
    file: &str,
    fields: &Fields,
    named: Option<&str>,
) -> Result<Option<usize>, ExchangeError> {
    let places_of = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<_> {
        let places = 0..fields.len();
        places
            .filter(|&place| is_wanted(fields[place].name()))
            .collect()
    };
    let wanted = named.unwrap_or(FEN);
    let alike = places_of(&|name| is_named(name, wanted));
    let exact = places_of(&|name| name == wanted);
    let headings = places_of(&|name| named.is_none() && is_heading(name));

    let names = fields.iter().map(|field| field.name());
    let (file, wanted) = (file.to_owned(), wanted.to_owned());
    let place = match (alike.as_slice(), exact.as_slice(), headings.as_slice()) {
        (&[only], _, _) | (_, &[only], _) => only,
        ([], _, _) if named.is_none() && has_squares(names.clone()) => return Ok(None),
        ([], _, &[only]) => only,
        ([], _, _) => {
            let names: Vec<_> = names.map(String::as_str).collect();
            let found = format!("its columns are {}", names.join(", "));
            return Err(ExchangeError::NoFenColumn {
                file,
                wanted,
                found,
            });
        }
        _ => return Err(ExchangeError::SeveralFenColumns { file, wanted }),
    };

    let field = &fields[place];
    if !holds_text(field.data_type()) {
        return Err(ExchangeError::FenIsNoText {
            file,
            column: field.name().clone(),
            found: field.data_type().to_string(),
        });
    }
    Ok(Some(place))
}

fn holds_text(data_type: &DataType) -> bool {
    match data_type {
        DataType::Dictionary(_, values) => holds_text(values),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::Null => true,
        other => other.is_string(),
    }
}
