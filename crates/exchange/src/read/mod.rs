//! Reading a file that a user names, whatever it is called.
//!
//! [`shape`] tells from a text's first lines what it holds, and [`cells`] reads it unless that is
//! games. [`columnar`] reads Parquet.

mod cells;
mod columnar;
mod shape;

use std::path::Path;

use arrow_schema::{Fields, SchemaRef};
use endlab_games::PackedFile;
use endlab_table::{Monitor, RecordBatch, Result};

use self::cells::CellReader;
pub use self::columnar::ArrowReader;
use self::shape::Shape;
pub use self::shape::is_heading;
use crate::error::ExchangeError;

/// The column of positions, unless the user names another.
const FEN: &str = "fen";
const PARQUET_MAGIC: &[u8] = b"PAR1";
const SPREADSHEET_ENDINGS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];

/// An open file.
pub enum Source<'a> {
    /// PGN, or an archive that should hold some.
    Games(PackedFile<'a>),
    /// Rows that each have a position.
    Rows(Box<dyn RowReader>),
}

/// Reads a file's rows in their order.
pub trait RowReader: Send {
    /// What messages call the file.
    fn name(&self) -> &str;

    /// Its columns.
    fn schema(&self) -> SchemaRef;

    /// The place of the column of positions.
    fn fen_column(&self) -> usize;

    /// The next rows, about `most` of them; none at the end.
    fn read(&mut self, most: usize) -> Result<Option<Rows>>;

    /// Says what was passed over so far.
    fn note_omissions(&self, _monitor: &dyn Monitor) {}
}

/// Some rows of a file.
pub struct Rows {
    /// The rows.
    pub batch: RecordBatch,
    /// Those whose cells cannot be trusted, in order.
    pub bad: Vec<BadRow>,
}

/// A row that does not fit its file's header.
pub struct BadRow {
    /// Its place in its batch.
    pub row: usize,
    /// What is wrong. It quotes any cells that no column holds.
    pub reason: String,
}

impl<'a> Source<'a> {
    /// Opens a file, which may be compressed, or standard input for `-`.
    pub fn open(path: &'a Path, fen_column: Option<&str>) -> Result<Self> {
        let file = PackedFile::open(path)?;
        let ending = path.extension().unwrap_or_default();

        if SPREADSHEET_ENDINGS
            .iter()
            .any(|it| ending.eq_ignore_ascii_case(it))
        {
            let file = file.name().to_owned();
            return Err(ExchangeError::Spreadsheet { file }.into());
        }
        if file.head().starts_with(PARQUET_MAGIC) {
            return Ok(Self::Rows(Box::new(ArrowReader::of_parquet(
                file, fen_column,
            )?)));
        }
        if file.is_archive() {
            return Ok(Self::Games(file));
        }

        let text = file.unpacked()?;
        Ok(match Shape::of(text.name(), text.head(), fen_column)? {
            Shape::Games => Self::Games(text),
            Shape::Cells(dialect) => {
                Self::Rows(Box::new(CellReader::new(text, dialect, fen_column)?))
            }
        })
    }
}

/// The place of the column of positions. Letter case counts only if it must.
fn find_fen_column(file: &str, fields: &Fields, wanted: &str) -> Result<usize, ExchangeError> {
    let places_of = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<_> {
        let places = 0..fields.len();
        places
            .filter(|&place| is_wanted(fields[place].name()))
            .collect()
    };
    let alike = places_of(&|name| is_named(name, wanted));
    let exact = places_of(&|name| name == wanted);

    let file = file.to_owned();
    let wanted = wanted.to_owned();
    match (alike.as_slice(), exact.as_slice()) {
        (&[only], _) | (_, &[only]) => Ok(only),
        ([], _) => {
            let names: Vec<_> = fields.iter().map(|field| field.name().as_str()).collect();
            let found = format!("its columns are {}", names.join(", "));
            Err(ExchangeError::NoFenColumn {
                file,
                wanted,
                found,
            })
        }
        _ => Err(ExchangeError::SeveralFenColumns { file, wanted }),
    }
}

fn is_named(cell: &str, name: &str) -> bool {
    cell.trim().to_lowercase() == name.trim().to_lowercase()
}
