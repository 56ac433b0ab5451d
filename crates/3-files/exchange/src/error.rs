//! What can go wrong with a user's file.

use endlab_table::{Cause, Fault};
use zip::result::ZipError;

/// A file cannot be read, or rows cannot be written.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[allow(missing_docs)]
pub enum ExchangeError {
    // Packing and encoding.
    #[error("cannot read {file}: the archive is cut off")]
    CutOff { file: String },

    #[error("cannot read {file}: the archive is cut off or damaged: {reason}")]
    DamagedZip { file: String, reason: ZipError },

    /// A member is encrypted, or packed by a rare method.
    #[error("cannot read {file}: {reason}")]
    #[diagnostic(help("unpack the archive, and name the files in it"))]
    UnreadableMember { file: String, reason: ZipError },

    #[error("{file} is larger than the limit of {} MiB", limit >> 20)]
    TooLarge { file: String, limit: usize },

    #[error("{file}:{line} is not UTF-8")]
    #[diagnostic(help("save the file as UTF-8"))]
    NotUtf8 { file: String, line: usize },

    // The kind of file.
    #[error("no file was named")]
    NoFile,

    #[error("{file} holds no position")]
    Empty { file: String },

    #[error("{file} is a spreadsheet's own format")]
    #[diagnostic(help("save it as CSV"))]
    Spreadsheet { file: String },

    #[error("{file} is not a list of FENs, CSV, JSON Lines, Parquet or PGN")]
    #[diagnostic(help("text must be UTF-8, or UTF-16 with a byte-order mark"))]
    OtherFormat { file: String },

    #[error("{file} is {format} with games in its cells, not PGN")]
    #[diagnostic(help("write the games to a file of their own, one after another"))]
    GamesInCells { file: String, format: &'static str },

    #[error("{file} is a JSON array, not JSON Lines")]
    #[diagnostic(help("write an object on each line, as `jq -c '.[]'` does"))]
    JsonArray { file: String },

    // Columns and rows.
    #[error("{file} has no column `{wanted}`; {found}")]
    NoFenColumn {
        file: String,
        wanted: String,
        found: String,
    },

    #[error("{file} has more than one column named `{wanted}`")]
    SeveralFenColumns { file: String, wanted: String },

    #[error("the column `{column}` of {file} holds {found}, not text")]
    FenIsNoText {
        file: String,
        column: String,
        found: String,
    },

    #[error("{file} has {found}, but {first} has {expected}")]
    #[diagnostic(help("files that are read together must have the same columns"))]
    ColumnsDiffer {
        file: String,
        first: String,
        found: String,
        expected: String,
    },

    #[error("the row at line {line} of {file} is longer than the limit of {} MiB", limit >> 20)]
    #[diagnostic(help("perhaps a quotation mark in it is never closed"))]
    RowTooLong {
        file: String,
        line: u64,
        limit: usize,
    },

    #[error("line {line} of {file} is not a JSON object like the others: {reason}")]
    BadJson {
        file: String,
        line: u64,
        reason: String,
    },

    // Writing.
    #[error("cannot write the column `{column}` as text: {reason}")]
    #[diagnostic(help("write Parquet, which keeps every type"))]
    NoTextForColumn { column: String, reason: String },

    #[error("cannot write {destination} as a list of positions, since these rows have no FEN")]
    #[diagnostic(help("write .csv, .jsonl or .parquet"))]
    NoPositionsToList { destination: String },

    #[error("cannot write {destination}: {reason}")]
    Unwritable { destination: String, reason: String },
}

impl Cause for ExchangeError {
    fn fault(&self) -> Fault {
        match self {
            Self::Unwritable { .. } => Fault::Failure,
            _ => Fault::BadInput,
        }
    }
}
