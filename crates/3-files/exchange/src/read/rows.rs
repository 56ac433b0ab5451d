//! What the readers of every format give.

use arrow_schema::SchemaRef;
use endlab_table::{Monitor, RecordBatch, Result};

use crate::input::PackedFile;
use crate::text::Form;

/// A batch ends early when it has about so many bytes.
pub const BATCH_BYTES: usize = 16 << 20;
pub const BATCH_ROWS: usize = 1 << 16;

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

/// A row that does not fit its file's header.
pub struct BadRow {
    /// The row's place in its batch.
    pub row: usize,
    /// What is wrong, with any cells that no column holds.
    pub reason: String,
}

/// Reads one file, with the columns that it has.
pub trait Part: Send {
    /// The next rows. Their `file` and `first_row` are for the caller to fill in.
    fn next_rows(&mut self, most: usize) -> Result<Option<Rows>>;

    /// How many lines were no rows.
    fn lines_left_out(&self) -> u64 {
        0
    }
}
